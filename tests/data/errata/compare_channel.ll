; DEVICE: cayman
; STOCK: ATOMIC_CMPXCHG_INT T0
; STOCK: MOV * T0.W, KC0[2].Z
; OURS-NOT: warning
; OURS: the object is fixed up

define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %expected, i32 %new) {
  %old = cmpxchg ptr addrspace(1) %p, i32 %expected, i32 %new monotonic monotonic
  ret void
}
