define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(3) %p) {
  %v = atomicrmw add ptr addrspace(3) %p, i8 1 monotonic
  store i8 %v, ptr addrspace(1) %o
  ret void
}
