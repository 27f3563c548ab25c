; DEVICE: tahiti
; STOCK: s_mov_b64 {{.*}}, 0xfffffffffffff800
; OURS-NOT: s_mov_b64 {{.*}}fffff800
; OURS: s_endpgm
; STAGE: hide-offsets
; ALONE: call i32 asm "", "=s,0"(i32 -1)

define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(1) %table, ptr addrspace(1) %places, i32 %place) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %wide_id = zext i32 %id to i64
  %at = getelementptr i32, ptr addrspace(1) %places, i64 %wide_id
  %own_place = load i32, ptr addrspace(1) %at
  %own_index = sext i32 %own_place to i64
  %own = getelementptr i16, ptr addrspace(1) %table, i64 %own_index
  %own_before = getelementptr i8, ptr addrspace(1) %own, i64 -2048
  %first = load i16, ptr addrspace(1) %own_before
  %shared_index = sext i32 %place to i64
  %shared = getelementptr i16, ptr addrspace(1) %table, i64 %shared_index
  %shared_before = getelementptr i8, ptr addrspace(1) %shared, i64 -2048
  %second = load i16, ptr addrspace(1) %shared_before
  %sum = add i16 %first, %second
  %to = getelementptr i16, ptr addrspace(1) %o, i64 %wide_id
  store i16 %sum, ptr addrspace(1) %to
  ret void
}
