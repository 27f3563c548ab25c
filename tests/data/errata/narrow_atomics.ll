; DEVICE: tahiti
; STOCK: Do not know how to promote
; OURS: error: {{.*}}no atomics on less than 32 bits

define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(3) %p) {
  %old = atomicrmw add ptr addrspace(3) %p, i8 1 monotonic
  store i8 %old, ptr addrspace(1) %o
  ret void
}
