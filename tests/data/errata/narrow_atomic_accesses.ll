; DEVICE: cedar
; STOCK: Cannot select: {{.*}}AtomicCmpSwap
; OURS: error: {{.*}}atomic load or store of less than 32 bits

define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(3) %p) {
  %x = load atomic i8, ptr addrspace(3) %p monotonic, align 1
  store i8 %x, ptr addrspace(1) %o
  ret void
}
