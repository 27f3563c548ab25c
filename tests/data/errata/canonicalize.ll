; DEVICE: cedar
; STOCK: Cannot select: {{.*}}fcanonicalize
; OURS: MEM_RAT
; STAGE: multiply-by-one
; ALONE: fmul float %x, 1.0

define amdgpu_kernel void @k(ptr addrspace(1) %o, float %x) {
  %y = call float @llvm.canonicalize.f32(float %x)
  store float %y, ptr addrspace(1) %o
  ret void
}
