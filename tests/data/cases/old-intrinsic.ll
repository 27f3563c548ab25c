declare void @llvm.AMDGPU.barrier.local()
define amdgpu_kernel void @k(ptr addrspace(1) %o) {
  call void @llvm.AMDGPU.barrier.local()
  store i32 1, ptr addrspace(1) %o
  ret void
}
