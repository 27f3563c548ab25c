; DEVICE: cedar
; STOCK: unable to allocate function argument
; OURS: error: {{.*}}only whole registers

define amdgpu_vs void @k(float inreg %x) {
  %v = insertelement <4 x float> zeroinitializer, float %x, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %v, i32 60, i32 1)
  ret void
}
