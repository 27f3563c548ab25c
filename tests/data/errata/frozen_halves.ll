; DEVICE: cedar
; STOCK: Do not know how to promote
; OURS: MEM_RAT
; STAGE: thaw-halves
; ALONE: store half %x

define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(1) %p) {
  %x = load half, ptr addrspace(1) %p
  %y = freeze half %x
  store half %y, ptr addrspace(1) %o
  ret void
}
