; DEVICE: bonaire
; STOCK: v_fract_f32
; OURS-NOT: v_fract_f32
; OURS: v_min_f32
; STAGE: hide-fractions
; ALONE: call float asm "", "=v,0"(float %fraction)

define amdgpu_kernel void @k(ptr addrspace(1) %o, float %x) {
  %whole = call float @llvm.floor.f32(float %x)
  %fraction = fsub float %x, %whole
  %below_one = call float @llvm.minnum.f32(float %fraction, float 0x3FEFFFFFE0000000)
  %is_nan = fcmp uno float %x, 0.0
  %result = select i1 %is_nan, float %x, float %below_one
  store float %result, ptr addrspace(1) %o
  ret void
}
