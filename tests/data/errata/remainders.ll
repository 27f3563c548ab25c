; DEVICE: cedar
; STOCK: no libcall available for fma
; OURS-NOT: error
; OURS: MEM_RAT

define amdgpu_kernel void @k(ptr addrspace(1) %o, float %x, float %y) {
  %r = frem float %x, %y
  store float %r, ptr addrspace(1) %o
  ret void
}
