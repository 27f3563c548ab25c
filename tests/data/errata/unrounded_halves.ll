; DEVICE: tahiti
; STOCK: v_mul_f32
; STOCK-NEXT: v_cvt_i32_f32
; OURS: v_mul_f32
; OURS: v_cvt_f16_f32
; OURS: v_cvt_i32_f32
; STAGE: round-halves
; ALONE: bitcast half %product to i16

define amdgpu_kernel void @k(ptr addrspace(1) %o, half %a, half %b) {
  %product = fmul half %a, %b
  %whole = fptosi half %product to i32
  store i32 %whole, ptr addrspace(1) %o
  ret void
}
