; DEVICE: tahiti
; STAGE: separate-loops
; ALONE: [[OUTER:%[0-9]+]] = phi i32 [ 0, %entry ], [ 3, %outer ]
; ALONE: [[MIDDLE:%[0-9]+]] = phi i32 [ 2, %middle ], [ [[OUTER]],
; ALONE: = phi i32 [ 1, %header ], [ [[MIDDLE]],

define void @f(i1 %a, i1 %b, i1 %c) {
entry:
  br label %header
header:
  %edge = phi i32 [ 0, %entry ], [ 1, %header ], [ 2, %middle ], [ 3, %outer ]
  br i1 %a, label %middle, label %header
middle:
  br i1 %b, label %outer, label %header
outer:
  br i1 %c, label %exit, label %header
exit:
  ret void
}
