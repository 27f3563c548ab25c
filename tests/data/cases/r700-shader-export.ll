define amdgpu_vs void @m(<4 x float> inreg %a, <4 x float> inreg %b) {
  %r = fmul <4 x float> %b, %b
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 60, i32 1)
  ret void
}
