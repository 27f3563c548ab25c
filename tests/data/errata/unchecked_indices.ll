; DEVICE: tahiti
; STOCK-NOT: s_min_u32
; STOCK: v_movreld_b32
; OURS: s_min_u32 {{.*}}, 15
; OURS: v_movreld_b32
; STAGE: clamp-indices
; ALONE: call i32 @llvm.umin.i32(i32 {{.*}}, i32 15)

define amdgpu_kernel void @k(ptr addrspace(1) %o, i32 %index) {
  %old = load <16 x i32>, ptr addrspace(1) %o
  %new = insertelement <16 x i32> %old, i32 7, i32 %index
  %is_inside = icmp ult i32 %index, 16
  %result = select i1 %is_inside, <16 x i32> %new, <16 x i32> %old
  store <16 x i32> %result, ptr addrspace(1) %o
  ret void
}
