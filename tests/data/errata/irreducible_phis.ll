; DEVICE: tahiti
; The 105 is set on the edge from %top to %middle, and not on the one to %bottom.
; STOCK: ; %loop.exit.guard
; STOCK: 0x69
; STOCK: ; %top
; STOCK-NOT: 0x69
; OURS: buffer_store_dword
; OURS: 0x69
; OURS: buffer_store_dword

define amdgpu_kernel void @k(ptr addrspace(1) %o, i32 %start) {
entry:
  switch i32 %start, label %middle [ i32 0, label %top
                                     i32 3, label %bottom ]
top:
  %skips = load volatile i1, ptr addrspace(1) %o
  br i1 %skips, label %bottom, label %middle
middle:
  store volatile i32 1, ptr addrspace(1) %o
  br label %bottom
bottom:
  %from = phi i32 [ 1, %entry ], [ 105, %top ], [ 2, %middle ]
  store volatile i32 %from, ptr addrspace(1) %o
  %again = load volatile i1, ptr addrspace(1) %o
  br i1 %again, label %top, label %exit
exit:
  ret void
}
