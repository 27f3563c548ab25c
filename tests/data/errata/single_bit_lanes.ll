; DEVICE: tahiti
; STOCK: s_add_i32 [[SUM:s[0-9]+]], [[SUM]], [[SUM]]
; OURS: v_cvt_u32_f32
; STAGE: hide-single-bits
; ALONE: xor i32 %lane

define amdgpu_kernel void @k(ptr addrspace(1) %o, i32 %x) {
  %lane = and i32 %x, 1
  %pair = insertelement <2 x i64> zeroinitializer, i64 63, i32 %lane
  %first = extractelement <2 x i64> %pair, i64 0
  %second = extractelement <2 x i64> %pair, i64 1
  %sum = add i64 %first, %second
  store i64 %sum, ptr addrspace(1) %o
  ret void
}
