define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) {
  %a = alloca i32, i32 %n, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %a
  %v = load volatile i32, ptr addrspace(5) %a
  store i32 %v, ptr addrspace(1) %p
  ret void
}
