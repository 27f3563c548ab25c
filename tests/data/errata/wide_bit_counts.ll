; DEVICE: bonaire
; STOCK: v_add_i32_e32 v{{[0-9]+}}, vcc, 32,
; STOCK: v_min_u32_e32 v{{[0-9]+}}, 64,
; OURS: v_cmp_eq_u64
; STAGE: count-wide-zeros
; ALONE: call i64 @llvm.ctlz.i64(i64 %{{[0-9]+}}, i1 true)

define amdgpu_kernel void @k(ptr addrspace(1) %o) {
  %x = load volatile i64, ptr addrspace(1) %o
  %zeros = call i64 @llvm.ctlz.i64(i64 %x, i1 false)
  store i64 %zeros, ptr addrspace(1) %o
  ret void
}
