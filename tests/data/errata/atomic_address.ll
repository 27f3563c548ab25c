; DEVICE: cedar
; STOCK: ATOMIC_ADD T0, T1.X
; STOCK: MOV * T1.X, KC0[2].Y
; OURS: ATOMIC_ADD
; OURS: LSHR {{.*}}KC0[2].Y
; STAGE: address-words
; ALONE: lshr i32 {{.*}}, 2
; ALONE: atomicrmw volatile add

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %old = atomicrmw add ptr addrspace(1) %p, i32 3 monotonic
  ret void
}
