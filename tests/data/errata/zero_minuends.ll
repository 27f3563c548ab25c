; DEVICE: tahiti
; STOCK: v_cvt_f64_f32_e64 {{.*}}, -s
; OURS: v_sub{{(rev)?}}_f32
; STAGE: hide-minuends
; ALONE: call float asm "", "=v,0"(float 0.0

define amdgpu_kernel void @k(ptr addrspace(1) %o, float %x) {
  %difference = fsub float 0.0, %x
  %wide = fpext float %difference to double
  store double %wide, ptr addrspace(1) %o
  ret void
}
