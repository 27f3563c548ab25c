; DEVICE: cedar
; STOCK: out of time
; OURS: MEM_RAT
; STAGE: scalarize
; ALONE-COUNT-3: store i8

define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(1) %p) {
  %v = load <3 x i8>, ptr addrspace(1) %p, align 1
  %w = add <3 x i8> %v, %v
  store <3 x i8> %w, ptr addrspace(1) %o, align 2
  ret void
}
