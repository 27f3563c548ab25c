; DEVICE: cedar
; STOCK: MAX
; OURS: SETGT
; OURS-NOT: MAX
; STAGE: choose-bits
; ALONE: select i1 %greater, i32

define amdgpu_kernel void @k(ptr addrspace(1) %o, float %a, float %b) {
  %greater = fcmp ogt float %a, %b
  %chosen = select i1 %greater, float %a, float %b
  store float %chosen, ptr addrspace(1) %o
  ret void
}
