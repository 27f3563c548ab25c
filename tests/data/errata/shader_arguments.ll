; DEVICE: cedar
; STOCK: unable to allocate function argument
; OURS: EXPORT
; STAGE: shader-registers
; ALONE: @k(<4 x float> inreg %v)

define amdgpu_vs void @k(<4 x float> %v) {
  call void @llvm.r600.store.swizzle(<4 x float> %v, i32 60, i32 1)
  ret void
}
