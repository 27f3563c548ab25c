; DEVICE: rv770
; STOCK: Cannot select
; OURS: error: {{.*}}no rotation

define amdgpu_ps void @ps(<4 x i32> inreg %in) {
  %x = extractelement <4 x i32> %in, i32 0
  %rotated = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 5)
  %float = bitcast i32 %rotated to float
  %out = insertelement <4 x float> zeroinitializer, float %float, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}
