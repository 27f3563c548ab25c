; DEVICE: tahiti
; STOCK: Cannot select
; OURS: s_endpgm
; STAGE: count-wide-zeros
; ALONE: add i64

define amdgpu_kernel void @k(ptr addrspace(1) %o) {
  %x = load volatile i64, ptr addrspace(1) %o
  %zeros = call i64 @llvm.cttz.i64(i64 %x, i1 true)
  %is_zero = icmp eq i64 %x, 0
  %place = select i1 %is_zero, i64 -1, i64 %zeros
  store i64 %place, ptr addrspace(1) %o
  ret void
}
