define amdgpu_kernel void @k(ptr addrspace(1) %d, ptr addrspace(1) %s, i32 %n) {
  call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) %d, ptr addrspace(1) %s, i32 %n, i1 false)
  ret void
}
