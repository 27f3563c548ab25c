; DEVICE: rv770
; STOCK: Cannot select
; OURS: error: {{.*}}no conversion of a half

define amdgpu_ps void @ps(<4 x i32> inreg %in) {
  %x = extractelement <4 x i32> %in, i32 0
  %bits = trunc i32 %x to i16
  %half = bitcast i16 %bits to half
  %float = fpext half %half to float
  %out = insertelement <4 x float> zeroinitializer, float %float, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}
