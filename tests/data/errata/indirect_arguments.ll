; DEVICE: cedar
; STOCK: VTX_READ_32 T0.X, T0.X
; STOCK: MOV * T0.X, KC0[2].Z
; OURS-NOT: VTX_READ
; OURS: KC0[2].Z
; STAGE: structs-by-value
; ALONE: @k({{.*}}[2 x i32]

define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(4) byref({ i32, i32 }) align 4 %s) {
  %x = load i32, ptr addrspace(4) %s
  store i32 %x, ptr addrspace(1) %o
  ret void
}
