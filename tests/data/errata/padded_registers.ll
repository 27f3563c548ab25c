; DEVICE: tahiti
; STOCK: granulated_workitem_vgpr_count = 32
; OURS: granulated_workitem_vgpr_count = 0

@s = internal addrspace(3) global [2048 x i32] poison

define amdgpu_kernel void @k(i32 %i) "amdgpu-flat-work-group-size"="1,64" {
  %slot = getelementptr i32, ptr addrspace(3) @s, i32 %i
  store volatile i32 1, ptr addrspace(3) %slot
  ret void
}
