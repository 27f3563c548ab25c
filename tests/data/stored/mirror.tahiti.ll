; ModuleID = 'mirror.cl'
source_filename = "mirror.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-mesa-mesa3d"

@weights = internal unnamed_addr addrspace(4) constant [4 x i32] [i32 3, i32 5, i32 7, i32 11], align 4
@mirror.tile = internal unnamed_addr addrspace(3) global [4 x i32] undef, align 4

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn
define protected amdgpu_kernel void @mirror(ptr addrspace(1) noalias noundef writeonly align 4 captures(none) %0, ptr addrspace(1) noalias noundef readonly align 4 captures(none) %1, i32 noundef %2) local_unnamed_addr #0 section ".text" !kernel_arg_addr_space !12 !kernel_arg_access_qual !13 !kernel_arg_type !14 !kernel_arg_base_type !14 !kernel_arg_type_qual !15 !kernel_arg_name !16 !reqd_work_group_size !17 !radeon_target.parameters !18 {
  tail call void @llvm.experimental.noalias.scope.decl(metadata !19)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !22)
  %4 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %5 = zext nneg i32 %4 to i64
  %6 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %5
  %7 = load i32, ptr addrspace(1) %6, align 4, !tbaa !8, !alias.scope !22, !noalias !19, !amdgpu.noclobber !24
  %8 = getelementptr inbounds nuw i32, ptr addrspace(3) @mirror.tile, i32 %4
  store i32 %7, ptr addrspace(3) %8, align 4, !tbaa !8, !noalias !25
  fence syncscope("workgroup") seq_cst, !noalias !25, !mmra !26
  tail call void @llvm.amdgcn.s.barrier(), !noalias !25
  %9 = sub nsw i32 3, %4
  %10 = getelementptr inbounds nuw i32, ptr addrspace(3) @mirror.tile, i32 %9
  %11 = load i32, ptr addrspace(3) %10, align 4, !tbaa !8, !noalias !25
  %12 = getelementptr inbounds nuw i32, ptr addrspace(4) @weights, i64 %5
  %13 = load i32, ptr addrspace(4) %12, align 4, !tbaa !8, !noalias !25
  %14 = mul nsw i32 %13, %11
  %15 = add nsw i32 %14, %2
  %16 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %5
  store i32 %15, ptr addrspace(1) %16, align 4, !tbaa !8, !alias.scope !19, !noalias !22
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write)
define protected amdgpu_kernel void @fill(ptr addrspace(1) noundef writeonly align 4 captures(none) %0, <2 x float> noundef %1) local_unnamed_addr #1 section ".text" !kernel_arg_addr_space !27 !kernel_arg_access_qual !28 !kernel_arg_type !29 !kernel_arg_base_type !30 !kernel_arg_type_qual !31 !kernel_arg_name !32 !radeon_target.parameters !33 {
  %3 = extractelement <2 x float> %1, i64 0
  %4 = extractelement <2 x float> %1, i64 1
  %5 = fsub float %3, %4
  %6 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %7 = tail call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %8 = getelementptr i8, ptr addrspace(4) %7, i64 4
  %9 = load i16, ptr addrspace(4) %8, align 4, !invariant.load !24
  %10 = zext i16 %9 to i32
  %11 = mul i32 %6, %10
  %12 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %13 = add i32 %11, %12
  %14 = zext i32 %13 to i64
  %15 = tail call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %16 = getelementptr i8, ptr addrspace(4) %15, i64 4
  %17 = load i32, ptr addrspace(4) %16, align 4, !invariant.load !24
  %18 = zext i32 %17 to i64
  %19 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %14
  %20 = getelementptr inbounds nuw float, ptr addrspace(1) %19, i64 %18
  store float %5, ptr addrspace(1) %20, align 4, !tbaa !34
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef nonnull align 4 ptr addrspace(4) @llvm.amdgcn.dispatch.ptr() #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #2

; Function Attrs: convergent nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata) #4

attributes #0 = { convergent mustprogress nofree norecurse nounwind willreturn "amdgpu-flat-work-group-size"="4,4" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #2 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { convergent nocallback nofree nounwind willreturn }
attributes #4 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }

!llvm.module.flags = !{!0, !1, !2, !3, !4}
!opencl.ocl.version = !{!5, !6}
!llvm.ident = !{!7}
!llvm.errno.tbaa = !{!8}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 7, !"Dwarf Version", i32 4}
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 1, !"wchar_size", i32 4}
!4 = !{i32 8, !"PIC Level", i32 2}
!5 = !{i32 1, i32 2}
!6 = !{i32 3, i32 0}
!7 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!8 = !{!9, !9, i64 0}
!9 = !{!"int", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
!12 = !{i32 1, i32 1, i32 0}
!13 = !{!"none", !"none", !"none"}
!14 = !{!"int*", !"int*", !"int"}
!15 = !{!"restrict", !"restrict const", !""}
!16 = !{!"out", !"in", !"bias"}
!17 = !{i32 4, i32 1, i32 1}
!18 = !{!"out", !"int*", i32 1, i32 8, i32 8, !"in", !"int*", i32 1, i32 8, i32 8, !"bias", !"int", i32 0, i32 4, i32 4}
!19 = !{!20}
!20 = distinct !{!20, !21, !"__clang_ocl_kern_imp_mirror: argument 0"}
!21 = distinct !{!21, !"__clang_ocl_kern_imp_mirror"}
!22 = !{!23}
!23 = distinct !{!23, !21, !"__clang_ocl_kern_imp_mirror: argument 1"}
!24 = !{}
!25 = !{!20, !23}
!26 = !{!"amdgpu-synchronize-as", !"local"}
!27 = !{i32 1, i32 0}
!28 = !{!"none", !"none"}
!29 = !{!"float*", !"float2"}
!30 = !{!"float*", !"float __attribute__((ext_vector_type(2)))"}
!31 = !{!"", !""}
!32 = !{!"out", !"pair"}
!33 = !{!"out", !"float*", i32 1, i32 8, i32 8, !"pair", !"float2", i32 0, i32 8, i32 8}
!34 = !{!35, !35, i64 0}
!35 = !{!"float", !10, i64 0}
