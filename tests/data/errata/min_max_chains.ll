; DEVICE: tahiti
; STOCK: Instruction Selection
; OURS-COUNT-2: v_cndmask_b32
; STAGE: break-chains
; ALONE: call float asm "", "=v,0"(float %m)

define amdgpu_kernel void @k(ptr addrspace(1) %o, float %a, float %b, float %c) {
  %a.greater = fcmp ogt float %a, %b
  %m = select i1 %a.greater, float %b, float %a
  %m.greater = fcmp ogt float %m, %c
  %least = select i1 %m.greater, float %c, float %m
  store float %least, ptr addrspace(1) %o
  ret void
}
