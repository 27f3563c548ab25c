; DEVICE: tahiti
; Words 7 and 8 of the arguments are not the group's size.
; STOCK: s_load_dwordx2 s[{{[0-9:]+}}], s[{{[0-9:]+}}], 0x7
; STOCK: ds_write
; OURS: workgroup_group_segment_byte_size = 0
; OURS-NOT: ds_write
; STAGE: private-arrays
; ALONE: "target-features"="{{.*}}-promote-alloca"

define amdgpu_kernel void @k(ptr addrspace(1) %o, i32 %i, i32 %j) "amdgpu-flat-work-group-size"="1,256" {
  %t = alloca [2 x { i8, i16 }], addrspace(5)
  %to = getelementptr inbounds [2 x { i8, i16 }], ptr addrspace(5) %t, i32 0, i32 %i, i32 1
  store i16 7, ptr addrspace(5) %to
  %from = getelementptr inbounds [2 x { i8, i16 }], ptr addrspace(5) %t, i32 0, i32 %j, i32 1
  %x = load i16, ptr addrspace(5) %from
  store i16 %x, ptr addrspace(1) %o
  ret void
}
