; DEVICE: tahiti
; The path through %work and %last should store %n. Only the path from %enter to %last copies it.
; STOCK: s_add_i32 [[RESULT:s[0-9]+]], [[N:s[0-9]+]], 0x69
; STOCK: s_mov_b32 [[RESULT]], [[N]]
; STOCK: v_mov_b32_e32 v0, 2
; OURS: s_add_i32 [[RESULT:s[0-9]+]], [[N:s[0-9]+]], 0x69
; OURS: v_mov_b32_e32 v0, 2
; OURS: s_mov_b32 [[RESULT]], [[N]]
; STAGE: structurize
; ALONE: %late = trunc i32 %n to i8
; ALONE-NEXT: br label %[[EMPTY:[0-9]+]]
; ALONE: [[EMPTY]]:
; ALONE-NEXT: br label

define amdgpu_kernel void @k(ptr addrspace(1) %o, i32 %n, i1 %a, i1 %b, i1 %c) {
entry:
  %sum = add i32 %n, 105
  %early = trunc i32 %sum to i8
  br i1 %a, label %enter, label %join
enter:
  br i1 %b, label %last, label %check
check:
  br i1 %c, label %work, label %join
work:
  store volatile i32 1, ptr addrspace(1) %o
  br label %last
last:
  store volatile i32 2, ptr addrspace(1) %o
  %late = trunc i32 %n to i8
  br label %join
join:
  %result = phi i8 [ %early, %entry ], [ %early, %check ], [ %late, %last ]
  store i8 %result, ptr addrspace(1) %o
  ret void
}
