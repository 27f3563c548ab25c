; DEVICE: cedar
; STOCK: Cannot select: {{.*}}GlobalAddress
; OURS: error: {{.*}}the address of `f`

define void @f() {
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %o) {
  store ptr @f, ptr addrspace(1) %o
  ret void
}
