; DEVICE: tahiti
; Each round of %middle overwrites %flag for the lanes that already wait at %bottom.
; STOCK: v_cmp_lt_u32_e{{32|64}} [[FLAG:vcc|s\[[0-9:]+\]]], 40,
; STOCK-NOT: s_and_b64 {{.*}}, [[FLAG]], exec
; STOCK: s_andn2_b64 exec, exec
; OURS: v_cmp_lt_u32_e{{32|64}} [[FLAG:vcc|s\[[0-9:]+\]]], 40,
; OURS-NOT: s_andn2_b64 exec, exec
; OURS: s_and_b64 {{.*}}, [[FLAG]], exec

define amdgpu_kernel void @k(ptr addrspace(1) %o, i32 %start) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr i32, ptr addrspace(1) %o, i32 %id
  %skips = icmp ne i32 %start, 0
  br i1 %skips, label %middle, label %top
top:
  store volatile i32 1, ptr addrspace(1) %to
  br label %middle
middle:
  %x = load volatile i32, ptr addrspace(1) %to
  %flag = icmp ugt i32 %x, 40
  %first = select i1 %flag, i32 2, i32 3
  store volatile i32 %first, ptr addrspace(1) %to
  %repeats = icmp eq i32 %x, 7
  br i1 %repeats, label %top, label %bottom
bottom:
  %changes = icmp eq i32 %x, 8
  br i1 %changes, label %change, label %latch
change:
  store volatile i32 4, ptr addrspace(1) %to
  br label %latch
latch:
  %last = phi i1 [ %flag, %bottom ], [ false, %change ]
  %second = select i1 %last, i32 5, i32 6
  store volatile i32 %second, ptr addrspace(1) %to
  %again = icmp eq i32 %x, 9
  br i1 %again, label %top, label %exit
exit:
  ret void
}
