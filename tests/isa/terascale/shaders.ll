; A pixel shader and a vertex shader that reach textures, constants, exports, the trans unit,
; instructions of four slots, and a loop.

define amdgpu_ps void @pixel(<4 x float> inreg %at, <4 x float> inreg %tint) {
entry:
  %texel = call <4 x float> @llvm.r600.tex(<4 x float> %at, i32 0, i32 0, i32 0, i32 3, i32 2, i32 1, i32 1, i32 1, i32 1)
  %shadow = call <4 x float> @llvm.r600.texc(<4 x float> %texel, i32 1, i32 0, i32 0, i32 4, i32 1, i32 0, i32 0, i32 1, i32 1)
  %face = call <4 x float> @llvm.r600.cube(<4 x float> %at)
  %dot = call float @llvm.r600.dot4(<4 x float> %shadow, <4 x float> %tint)
  %x = extractelement <4 x float> %face, i32 0
  call void @llvm.r600.kill(float %x)
  br label %loop

loop:
  %sum = phi float [ %dot, %entry ], [ %next, %loop ]
  %sine = call float @llvm.sin.f32(float %sum)
  %size = call float @llvm.fabs.f32(float %sine)
  %step = fdiv float %size, %x
  %next = fsub float %sum, %step
  %more = fcmp ogt float %next, 2.5
  br i1 %more, label %loop, label %done

done:
  %colour = insertelement <4 x float> %face, float %next, i32 3
  call void @llvm.r600.store.swizzle(<4 x float> %colour, i32 0, i32 0)
  ret void
}

define amdgpu_vs void @vertex(<4 x float> inreg %ids, <4 x float> inreg %position) {
  %scale = load <4 x float>, ptr addrspace(8) inttoptr (i32 48 to ptr addrspace(8))
  %scaled = fmul <4 x float> %position, %scale
  %moved = fadd <4 x float> %scaled, <float 1.0, float 0.5, float 3.0, float -7.0>
  %floor = call <4 x float> @llvm.floor.v4f32(<4 x float> %moved)
  %whole = fptosi <4 x float> %floor to <4 x i32>
  %square = mul <4 x i32> %whole, %whole
  %mixed = xor <4 x i32> %square, <i32 1, i32 -1, i32 77, i32 5>
  %value = sitofp <4 x i32> %mixed to <4 x float>
  call void @llvm.r600.store.swizzle(<4 x float> %moved, i32 60, i32 1)
  call void @llvm.r600.store.swizzle(<4 x float> %value, i32 0, i32 2)
  ret void
}
