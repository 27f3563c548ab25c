; DEVICE: cedar
; STOCK: Finalize ISel
; OURS: CF_END
; STAGE: use-local-reads
; ALONE-NOT: load
; ALONE: ret void

define amdgpu_kernel void @k(ptr addrspace(3) %p) {
  %unused = load volatile i32, ptr addrspace(3) %p
  ret void
}
