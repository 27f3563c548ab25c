; ModuleID = 'mirror.cl'
source_filename = "mirror.cl"
target datalayout = "e-m:e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1"
target triple = "r600--"

@weights = internal unnamed_addr addrspace(4) constant [4 x i32] [i32 3, i32 5, i32 7, i32 11], align 4
@mirror.tile = internal unnamed_addr addrspace(3) global [4 x i32] undef, align 4

; Function Attrs: convergent mustprogress norecurse nounwind willreturn
define dso_local amdgpu_kernel void @mirror(ptr addrspace(1) noalias noundef writeonly align 4 captures(none) %0, ptr addrspace(1) noalias noundef readonly align 4 captures(none) %1, i32 noundef %2) local_unnamed_addr #0 section ".text" !kernel_arg_addr_space !12 !kernel_arg_access_qual !13 !kernel_arg_type !14 !kernel_arg_base_type !14 !kernel_arg_type_qual !15 !kernel_arg_name !16 !reqd_work_group_size !17 !radeon_target.parameters !18 {
  tail call void @llvm.experimental.noalias.scope.decl(metadata !19)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !22)
  %4 = tail call i32 @llvm.r600.read.tidig.x()
  %5 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i32 %4
  %6 = load i32, ptr addrspace(1) %5, align 4, !tbaa !8, !alias.scope !22, !noalias !19, !amdgpu.noclobber !24
  %7 = getelementptr inbounds nuw i32, ptr addrspace(3) @mirror.tile, i32 %4
  store i32 %6, ptr addrspace(3) %7, align 4, !tbaa !8, !noalias !25
  tail call void @llvm.r600.group.barrier() #5, !noalias !25
  %8 = sub nsw i32 3, %4
  %9 = getelementptr inbounds nuw i32, ptr addrspace(3) @mirror.tile, i32 %8
  %10 = load i32, ptr addrspace(3) %9, align 4, !tbaa !8, !noalias !25
  %11 = getelementptr inbounds nuw i32, ptr addrspace(4) @weights, i32 %4
  %12 = load i32, ptr addrspace(4) %11, align 4, !tbaa !8, !noalias !25
  %13 = mul nsw i32 %12, %10
  %14 = add nsw i32 %13, %2
  %15 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i32 %4
  store i32 %14, ptr addrspace(1) %15, align 4, !tbaa !8, !alias.scope !19, !noalias !22
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(read, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define dso_local amdgpu_kernel void @fill(ptr addrspace(1) noundef writeonly align 4 captures(none) %0, <2 x float> noundef %1) local_unnamed_addr #1 section ".text" !kernel_arg_addr_space !26 !kernel_arg_access_qual !27 !kernel_arg_type !28 !kernel_arg_base_type !29 !kernel_arg_type_qual !30 !kernel_arg_name !31 !radeon_target.parameters !32 {
  %3 = extractelement <2 x float> %1, i64 0
  %4 = extractelement <2 x float> %1, i64 1
  %5 = fsub float %3, %4
  %6 = tail call i32 @llvm.r600.read.tgid.x()
  %7 = tail call i32 @llvm.r600.read.local.size.x()
  %8 = mul i32 %6, %7
  %9 = tail call i32 @llvm.r600.read.tidig.x()
  %10 = tail call ptr addrspace(7) @llvm.r600.implicitarg.ptr()
  %11 = getelementptr i8, ptr addrspace(7) %10, i32 4
  %12 = load i32, ptr addrspace(7) %11, align 4, !invariant.load !24
  %13 = getelementptr float, ptr addrspace(1) %0, i32 %8
  %14 = getelementptr float, ptr addrspace(1) %13, i32 %9
  %15 = getelementptr float, ptr addrspace(1) %14, i32 %12
  store float %5, ptr addrspace(1) %15, align 4, !tbaa !33
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.r600.read.tidig.x() #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.r600.read.tgid.x() #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.r600.read.local.size.x() #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef ptr addrspace(7) @llvm.r600.implicitarg.ptr() #2

; Function Attrs: convergent nounwind willreturn
declare void @llvm.r600.group.barrier() #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata) #4

attributes #0 = { convergent mustprogress norecurse nounwind willreturn "amdgpu-flat-work-group-size"="4,4" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { mustprogress nofree norecurse nosync nounwind willreturn memory(read, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) "amdgpu-flat-work-group-size"="1,256" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #2 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { convergent nounwind willreturn }
attributes #4 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }
attributes #5 = { convergent nounwind }

!llvm.module.flags = !{!0, !1, !2, !3, !4}
!opencl.ocl.version = !{!5, !6}
!llvm.ident = !{!7}
!llvm.errno.tbaa = !{!8}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 7, !"Dwarf Version", i32 4}
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 1, !"wchar_size", i32 4}
!4 = !{i32 7, !"frame-pointer", i32 2}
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
!18 = !{!"out", !"int*", i32 1, i32 4, i32 4, !"in", !"int*", i32 1, i32 4, i32 4, !"bias", !"int", i32 0, i32 4, i32 4}
!19 = !{!20}
!20 = distinct !{!20, !21, !"__clang_ocl_kern_imp_mirror: argument 0"}
!21 = distinct !{!21, !"__clang_ocl_kern_imp_mirror"}
!22 = !{!23}
!23 = distinct !{!23, !21, !"__clang_ocl_kern_imp_mirror: argument 1"}
!24 = !{}
!25 = !{!20, !23}
!26 = !{i32 1, i32 0}
!27 = !{!"none", !"none"}
!28 = !{!"float*", !"float2"}
!29 = !{!"float*", !"float __attribute__((ext_vector_type(2)))"}
!30 = !{!"", !""}
!31 = !{!"out", !"pair"}
!32 = !{!"out", !"float*", i32 1, i32 4, i32 4, !"pair", !"float2", i32 0, i32 8, i32 8}
!33 = !{!34, !34, i64 0}
!34 = !{!"float", !10, i64 0}
