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

; ALONE: fmul float %x, %
define amdgpu_vs void @shader(<4 x float> inreg %input) {
  %x = extractelement <4 x float> %input, i32 1
  %zero = fmul float %x, -0.0
  %output = insertelement <4 x float> %input, float %zero, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %output, i32 60, i32 1)
  call void @llvm.r600.store.swizzle(<4 x float> %output, i32 0, i32 2)
  ret void
}
