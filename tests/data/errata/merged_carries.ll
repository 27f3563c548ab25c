; DEVICE: tahiti
; The carry that is stored comes from one addition of %x, %y and the first carry.
; STOCK: v_addc_u32_e32 {{v[0-9]+}}, vcc, v{{[0-9]+}}, v{{[0-9]+}}, vcc
; STOCK-NOT: v_cmp
; STOCK: s_endpgm
; OURS: v_addc_u32
; OURS: v_cmp_{{lt|gt}}_u32
; STAGE: expand-carries
; ALONE: icmp ult i32 {{.*}}, %sum

define amdgpu_kernel void @k(ptr addrspace(1) %o) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr <4 x i32>, ptr addrspace(1) %o, i32 %id
  %all = load <4 x i32>, ptr addrspace(1) %own
  %x = extractelement <4 x i32> %all, i64 0
  %y = extractelement <4 x i32> %all, i64 1
  %a = extractelement <4 x i32> %all, i64 2
  %b = extractelement <4 x i32> %all, i64 3
  %low = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %carry = extractvalue { i32, i1 } %low, 1
  %carry_in = zext i1 %carry to i32
  %sum = add i32 %x, %y
  %high = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %sum, i32 %carry_in)
  store { i32, i1 } %high, ptr addrspace(1) %own
  ret void
}
