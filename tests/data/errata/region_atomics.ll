; DEVICE: cedar
; STOCK: Cannot select: {{.*}}AtomicLoadAdd
; OURS: error: {{.*}}region memory

define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(2) %p) {
  %old = atomicrmw add ptr addrspace(2) %p, i32 1 monotonic
  store i32 %old, ptr addrspace(1) %o
  ret void
}
