; DEVICE: cedar
; STOCK: Cannot select: {{.*}}GlobalAddress
; OURS: error: {{.*}}`counter` is in global memory

@counter = addrspace(1) global i32 0

define amdgpu_kernel void @k(i32 %n) {
  store i32 %n, ptr addrspace(1) @counter
  ret void
}
