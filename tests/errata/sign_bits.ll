; DEVICE: cedar
; STOCK: CND{{.*}} 0.0
; STOCK-NOT: -2147483648
; OURS: FLT_TO_UINT
; STAGE: compute-sign-bits
; ALONE: xor i32 %{{.*}}, -2147483648

define amdgpu_kernel void @k(ptr addrspace(1) %o, float %a, i32 %b) {
  %is_below = fcmp olt float %a, 5.0
  %chosen = select i1 %is_below, i32 -2147483648, i32 %b
  store i32 %chosen, ptr addrspace(1) %o
  ret void
}
