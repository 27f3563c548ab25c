; DEVICE: tahiti
; STOCK: v_cmp_ge_f32
; OURS-NOT: v_cmp_ge_f32
; OURS: mul_hi_u32
; STAGE: hide-divisors
; ALONE: xor i32 %divisor

define amdgpu_kernel void @k(ptr addrspace(1) %o, i32 %a, i32 %b) {
  %dividend = and i32 %a, u0xffffff
  %divisor = and i32 %b, u0xffffff
  %quotient = udiv i32 %dividend, %divisor
  store i32 %quotient, ptr addrspace(1) %o
  ret void
}

; ALONE: sdiv i32
define amdgpu_kernel void @narrow(ptr addrspace(1) %o, i24 %a, i24 %b) {
  %quotient = sdiv i24 %a, %b
  store i24 %quotient, ptr addrspace(1) %o
  ret void
}
; OURS-NOT: v_cmp_ge_f32
