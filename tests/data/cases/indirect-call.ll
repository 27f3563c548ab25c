define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %f = load ptr, ptr addrspace(1) %p
  call void %f()
  ret void
}
