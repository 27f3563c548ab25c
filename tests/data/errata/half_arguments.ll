; DEVICE: cedar
; STOCK: Cannot select: {{.*}}load
; OURS: VTX_READ_16
; STAGE: half-arguments
; ALONE: @k({{.*}}i16
; ALONE: bitcast i16 {{.*}} to half

define amdgpu_kernel void @k(ptr addrspace(1) %o, half %x) {
  store half %x, ptr addrspace(1) %o
  ret void
}
