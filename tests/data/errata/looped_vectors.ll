; DEVICE: cedar
; STOCK: killed by a signal
; OURS: LOOP_START
; STAGE: scalarize
; ALONE-NOT: phi <2 x i32>
; ALONE: ret void

define amdgpu_kernel void @k(ptr addrspace(1) %o, i32 %n) {
start:
  %id = call i32 @llvm.r600.read.tidig.x()
  %one = insertelement <2 x i32> poison, i32 %id, i32 0
  %both = shufflevector <2 x i32> %one, <2 x i32> poison, <2 x i32> zeroinitializer
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %v = phi <2 x i32> [ %both, %start ], [ %square, %loop ]
  %square = mul <2 x i32> %v, %v
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  store <2 x i32> %square, ptr addrspace(1) %o
  ret void
}
