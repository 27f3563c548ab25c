; DEVICE: cedar
; STOCK: unsupported call to function abort
; OURS: error: {{.*}}no traps

define amdgpu_kernel void @k() {
  call void @llvm.trap()
  ret void
}
