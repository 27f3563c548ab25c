; DEVICE: tahiti
; STOCK: s_load_dword s{{[0-9]+}}, s[{{[0-9:]+}}], 0x1
; OURS: s_load_dword s{{[0-9]+}}, s[4:5], 0x2
; STAGE: align-locals
; ALONE: @k(i32 {{.*}}, ptr addrspace(4) byref(ptr addrspace(3)) align 8

define amdgpu_kernel void @k(i32 %unused, ptr addrspace(3) %l) {
  store i32 7, ptr addrspace(3) %l
  ret void
}
