; DEVICE: cedar
; STOCK: Cannot select: {{.*}}AtomicFence
; OURS: MEM_RAT
; STAGE: order-accesses
; ALONE: store volatile
; ALONE-NEXT: ret void

define amdgpu_kernel void @k(ptr addrspace(1) %o) {
  store i32 1, ptr addrspace(1) %o
  fence acq_rel
  ret void
}
