define amdgpu_kernel void @k(ptr addrspace(1) %p, double %a, double %b) {
  %r = fadd double %a, %b
  store double %r, ptr addrspace(1) %p
  ret void
}
