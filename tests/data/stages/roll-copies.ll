; DEVICE: tahiti
; STAGE: roll-copies
; ALONE: phi i32
; ALONE: call void @llvm.memcpy{{.*}}, i64 32,
; ALONE: call void @llvm.memcpy{{.*}}, i64 4,

define amdgpu_kernel void @k(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 4 %to, ptr addrspace(1) align 2 %from, i64 100, i1 false)
  ret void
}
