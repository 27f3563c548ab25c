; DEVICE: bonaire
; STOCK: workgroup_group_segment_byte_size = 200
; STOCK-NOT: offset:
; STOCK: s_endpgm
; OURS: workgroup_group_segment_byte_size = 208
; OURS: ds_write_b32 {{.*}} offset:208
; STAGE: shift-locals
; ALONE: [[SHIFTED:%.*]] = getelementptr i8, ptr addrspace(3) %argument, i32 64
; ALONE: store volatile i32 2, ptr addrspace(3) [[SHIFTED]]

@own = internal addrspace(3) global [50 x i32] poison, align 4

define amdgpu_kernel void @k(ptr addrspace(3) align 16 %argument, i32 %i) #0 {
  %slot = getelementptr i32, ptr addrspace(3) @own, i32 %i
  store volatile i32 1, ptr addrspace(3) %slot
  store volatile i32 2, ptr addrspace(3) %argument
  ret void
}

; What the pipeline notes after the back end's first run. It is too low, so the pipeline raises it.
attributes #0 = { "radeon-target-local-base"="64" }
