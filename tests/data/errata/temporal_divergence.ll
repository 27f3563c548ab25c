; DEVICE: tahiti
; After the loop, %next is read from the scalar register in which the wave counted.
; STOCK: s_add_i32 [[STEP:s[0-9]+]], {{s[0-9]+}}, 1
; STOCK: s_cbranch_execnz
; STOCK: v_add_i32_e32 {{v[0-9]+}}, vcc, [[STEP]],
; OURS: ASMSTART
; OURS: s_cbranch_execnz
; OURS-NOT: v_add_i32_e32 {{v[0-9]+}}, vcc, s
; STAGE: copy-loop-values
; ALONE: call i32 asm "", "=v,0"(i32 %next)

define amdgpu_kernel void @k(ptr addrspace(1) %o, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %step = phi i32 [ %n, %entry ], [ %next, %loop ]
  %best = phi i32 [ %id, %entry ], [ %chosen, %loop ]
  %triple = mul i32 %step, 3
  %next = add i32 %triple, 1
  %is_odd = trunc i32 %best to i1
  %half = lshr i32 %best, 1
  %chosen = select i1 %is_odd, i32 %next, i32 %half
  %again = icmp ult i32 %next, %id
  br i1 %again, label %loop, label %after
after:
  %wide_best = zext i32 %chosen to i64
  %wide_n = zext i32 %n to i64
  %product = mul nuw i64 %wide_best, %wide_n
  %wide_next = zext i32 %next to i64
  %sum = add nuw i64 %product, %wide_next
  store i64 %sum, ptr addrspace(1) %o
  ret void
}
