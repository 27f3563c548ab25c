; DEVICE: tahiti
; Word 6 of the arguments is %e.
; STOCK: s_load_dword s{{[0-9]+}}, s[{{[0-9:]+}}], 0x6
; OURS: enable_sgpr_dispatch_ptr = 1
; OURS: s_load_dword s{{[0-9]+}}, s[4:5], 0x1

declare i32 @llvm.r600.read.local.size.x()

define amdgpu_kernel void @k(ptr addrspace(1) %o, i32 %a, i32 %b, i32 %c, i32 %d, i32 %e) {
  %size = call i32 @llvm.r600.read.local.size.x()
  store i32 %size, ptr addrspace(1) %o
  ret void
}
