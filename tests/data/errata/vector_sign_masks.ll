; DEVICE: tahiti
; STOCK: killed by a signal
; OURS: buffer_store_dwordx4
; STAGE: split-masks
; ALONE-COUNT-2: xor i32 {{.*}}, -2147483648

define amdgpu_kernel void @k(ptr addrspace(1) %o, <2 x i32> %x) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %flipped = xor <2 x i32> %x, <i32 -2147483648, i32 -2147483648>
  %lane = extractelement <2 x i32> %flipped, i64 1
  %a = insertelement <4 x i32> zeroinitializer, i32 %lane, i32 0
  %b = insertelement <4 x i32> %a, i32 0, i32 %i
  store <4 x i32> %b, ptr addrspace(1) %o
  ret void
}
