; DEVICE: tahiti
; %x is overwritten by %new after the loop, and then read. Simpler control flow is coalesced in another order.
; STOCK: buffer_load_dword [[X:v[0-9]+]],
; STOCK: v_mov_b32_e32 [[X]], v
; STOCK: v_bfe_i32 {{v[0-9]+}}, [[X]],
; OURS: buffer_load_dword [[X:v[0-9]+]],
; OURS-NOT: v_mov_b32_e32 [[X]],
; OURS: v_bfe_i32 {{v[0-9]+}}, [[X]],
; STAGE: rebuild-vectors
; ALONE: extractelement <2 x i64> %v0, i32 0

define amdgpu_kernel void @k(ptr addrspace(1) %o, i32 %flags, ptr addrspace(1) %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %wide_id = zext i32 %id to i64
  %p = getelementptr i32, ptr addrspace(1) %in, i64 %wide_id
  %x = load i32, ptr addrspace(1) %p
  %byte = trunc i32 %x to i8
  %wide = zext i32 %x to i64
  %low = insertelement <2 x i64> poison, i64 %wide, i64 0
  %start = shufflevector <2 x i64> %low, <2 x i64> poison, <2 x i32> zeroinitializer
  %count = and i32 %x, 7
  br i1 false, label %test, label %round
round:
  %up = add i32 %count, 3
  %rounded = and i32 %up, 12
  br i1 false, label %waited, label %wait
wait:
  %is_done = icmp eq i32 0, %rounded
  br i1 %is_done, label %waited, label %wait
waited:
  br label %test
test:
  %first = phi i8 [ %byte, %entry ], [ 0, %waited ]
  %wide_first = zext i8 %first to i32
  %mask = lshr i32 3, %count
  %masked = and i32 %mask, %wide_first
  %is_zero = icmp eq i32 %masked, 0
  br i1 %is_zero, label %exit, label %enter
enter:
  %new = add i64 0, %wide_id
  %flag = and i32 %flags, 4
  %skips = icmp eq i32 %flag, 0
  br label %step0
step0:
  %i = phi i8 [ 0, %enter ], [ %next, %latch ]
  %v0 = phi <2 x i64> [ %start, %enter ], [ %v4, %latch ]
  %sum0 = phi i8 [ %first, %enter ], [ %sum4, %latch ]
  %v1 = insertelement <2 x i64> %v0, i64 %new, i64 1
  br i1 %skips, label %step1, label %clear0
clear0:
  br label %step1
step1:
  %sum1 = phi i8 [ 0, %clear0 ], [ %sum0, %step0 ]
  %v2 = insertelement <2 x i64> %v1, i64 %new, i64 1
  br i1 %skips, label %step2, label %add1
add1:
  %bytes1 = bitcast <2 x i64> %v1 to <16 x i8>
  %byte1 = extractelement <16 x i8> %bytes1, i64 0
  %more1 = add i8 %byte1, %sum1
  br label %step2
step2:
  %sum2 = phi i8 [ %more1, %add1 ], [ %sum1, %step1 ]
  %v3 = insertelement <2 x i64> %v2, i64 %new, i64 1
  br i1 %skips, label %step3, label %add2
add2:
  %bytes2 = bitcast <2 x i64> %v2 to <16 x i8>
  %byte2 = extractelement <16 x i8> %bytes2, i64 0
  %more2 = add i8 %byte2, %sum2
  br label %step3
step3:
  %sum3 = phi i8 [ %more2, %add2 ], [ %sum2, %step2 ]
  %v4 = insertelement <2 x i64> %v3, i64 %new, i64 1
  br i1 %skips, label %latch, label %clear3
clear3:
  br label %latch
latch:
  %sum4 = phi i8 [ 0, %clear3 ], [ %sum3, %step3 ]
  %next = add i8 %i, 1
  %wide_next = sext i8 %next to i32
  %again = icmp sgt i32 0, %wide_next
  br i1 %again, label %step0, label %exit
exit:
  %last = phi <2 x i64> [ %start, %test ], [ %v4, %latch ]
  %shifted = shl i32 %x, 24
  %signed = ashr exact i32 %shifted, 24
  store i32 %signed, ptr addrspace(1) %o
  %words = bitcast <2 x i64> %last to <4 x i32>
  %word = extractelement <4 x i32> %words, i64 2
  %q = getelementptr i8, ptr addrspace(1) %o, i64 16
  store i32 %word, ptr addrspace(1) %q
  ret void
}
