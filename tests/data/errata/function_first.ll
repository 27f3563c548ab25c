; DEVICE: tahiti
; STOCK-NOT: .text.
; STOCK: {{^}}f:
; STOCK: {{^}}k:
; OURS: .section .text.functions
; OURS: {{^}}f:
; OURS: .text{{$}}
; OURS: {{^}}k:
; STAGE: place-functions
; ALONE: @f({{.*}} section ".text.functions"

define internal void @f(ptr addrspace(1) %o) noinline {
  store i32 1, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %o) {
  call void @f(ptr addrspace(1) %o)
  ret void
}
