; DEVICE: rv670
; STOCK: SIN
; STOCK: MUL{{.*}}PS
; STOCK: 3.141593e+00
; OURS-NOT: SIN
; OURS: RNDNE
; OURS-NOT: SIN
; STAGE: expand-sines
; ALONE: call float @llvm.rint.f32

define amdgpu_ps void @ps(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %r = call float @llvm.sin.f32(float %x)
  %out = insertelement <4 x float> zeroinitializer, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}
