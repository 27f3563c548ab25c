; DEVICE: tahiti
; STOCK: s_mov_b64 {{.*}}, 0x408f400000000000
; OURS-NOT: 0x408f400000000000
; OURS: s_mov_b32 {{s[0-9]+}}, 0x408f4000
; OURS-NOT: 0x408f400000000000
; STAGE: hide-literals
; ALONE: call i32 asm "", "=s,0"(i32 1083129856)

@anchor = internal addrspace(3) global i32 undef

define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(4) %values) {
entry:
  %zero = lshr i32 ptrtoint (ptr addrspace(3) @anchor to i32), 20
  %wide_zero = zext i32 %zero to i64
  %bits = or i64 %wide_zero, u0x408f400000000000
  store i64 %bits, ptr addrspace(1) %o
  %marker = bitcast i64 %bits to double
  br label %loop
loop:
  %seen = phi double [ 1000.0, %entry ], [ %next, %loop ]
  %at = phi ptr addrspace(4) [ %values, %entry ], [ %further, %loop ]
  %next = load double, ptr addrspace(4) %at
  %further = getelementptr double, ptr addrspace(4) %at, i32 1
  %again = fcmp oeq double %seen, %marker
  br i1 %again, label %loop, label %after
after:
  store ptr addrspace(4) %at, ptr addrspace(1) %o
  ret void
}
