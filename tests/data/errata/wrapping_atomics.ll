; DEVICE: cedar
; STOCK: Cannot select: {{.*}}AtomicCmpSwap
; OURS: ATOMIC_ADD
; STAGE: plain-increments
; ALONE: atomicrmw add ptr addrspace(1) %p, i32 1

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %old = atomicrmw uinc_wrap ptr addrspace(1) %p, i32 -1 monotonic
  ret void
}
