; DEVICE: tahiti
; STOCK: v_max_legacy_f32
; OURS: v_cndmask_b32
; STAGE: keep-zeros-apart
; ALONE: call float asm "", "=v,0"(float %a)

define amdgpu_kernel void @k(ptr addrspace(1) %o, float %a, float %b) {
  %greater = fcmp ogt float %a, %b
  %chosen = select i1 %greater, float %a, float %b
  store float %chosen, ptr addrspace(1) %o
  ret void
}
