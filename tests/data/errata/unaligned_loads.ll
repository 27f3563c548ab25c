; DEVICE: tahiti
; STOCK: buffer_load_dwordx4
; OURS-NOT: buffer_load_dword
; OURS: buffer_load_ubyte
; OURS-NOT: buffer_load_dword
; STAGE: split-loads
; ALONE-COUNT-4: load volatile i32, ptr addrspace(1) {{.*}}, align 1

define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(1) %bytes) {
  %words = load volatile <4 x i32>, ptr addrspace(1) %bytes, align 1
  store <4 x i32> %words, ptr addrspace(1) %o
  ret void
}
