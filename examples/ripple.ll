; A pixel shader that bends a texture into waves. The first constant is their height.
;
;     radeon-target run examples/ripple.ll -d rv770 --texture 0=@examples/discs.png --constants 0=0.05 --save 0=ripple.png
target triple = "r600--"

define amdgpu_ps void @ripple(<4 x float> inreg %at) {
  %u = extractelement <4 x float> %at, i32 0
  %v = extractelement <4 x float> %at, i32 1
  %angle = fmul float %u, 24.0
  %sine = call float @llvm.sin.f32(float %angle)
  %height = load float, ptr addrspace(8) null
  %shift = fmul float %sine, %height
  %moved = fadd float %v, %shift
  %from = insertelement <4 x float> %at, float %moved, i32 1
  ; Three offsets, the texture, the sampler, and whether each coordinate is normalized.
  %texel = call <4 x float> @llvm.r600.tex(<4 x float> %from, i32 0, i32 0, i32 0, i32 0, i32 0, i32 1, i32 1, i32 1, i32 1)
  call void @llvm.r600.store.swizzle(<4 x float> %texel, i32 0, i32 0)
  ret void
}

declare float @llvm.sin.f32(float)
declare <4 x float> @llvm.r600.tex(<4 x float>, i32, i32, i32, i32, i32, i32, i32, i32, i32)
declare void @llvm.r600.store.swizzle(<4 x float>, i32, i32)
