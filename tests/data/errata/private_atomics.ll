; DEVICE: cedar
; STOCK: Cannot select: {{.*}}AtomicLoadAdd
; OURS: error: {{.*}}an atomic on private memory

define amdgpu_kernel void @k(ptr addrspace(1) %o, i32 %n) {
  %slots = alloca [4 x i32], addrspace(5)
  %at = getelementptr i32, ptr addrspace(5) %slots, i32 %n
  %old = atomicrmw add ptr addrspace(5) %at, i32 1 monotonic
  store i32 %old, ptr addrspace(1) %o
  ret void
}
