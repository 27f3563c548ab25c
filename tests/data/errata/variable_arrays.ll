; DEVICE: tahiti
; STOCK: unsupported dynamic alloca
; OURS: error: {{.*}}allocated dynamically

define amdgpu_kernel void @k(i32 %n) {
  %array = alloca i32, i32 %n, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %array
  ret void
}
