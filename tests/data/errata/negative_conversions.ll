; DEVICE: cypress
; STOCK: LSHL {{.*}}, KC0[2].W,
; OURS-NOT: LSHL {{.*}}, KC0[2].W,
; OURS: UINT_TO_FLT
; STAGE: convert-magnitudes
; ALONE: uitofp i64

define amdgpu_kernel void @k(ptr addrspace(1) %o, i64 %x) {
  %real = sitofp i64 %x to float
  store float %real, ptr addrspace(1) %o
  ret void
}
