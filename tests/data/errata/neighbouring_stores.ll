; DEVICE: cedar
; Both halves are merged into the old word, and the second merger replaces the first.
; STOCK: MOV * T3.X,
; STOCK-NEXT: MOV * T3.X,
; OURS: MOV * T3.X,
; OURS-NEXT: MOV T0.Y, PV.X
; STAGE: order-narrow
; ALONE: store volatile <2 x i16>

define amdgpu_kernel void @k(ptr addrspace(1) %o, i32 %i) {
  %t = alloca [40 x i16], align 2, addrspace(5)
  %pair = getelementptr inbounds i16, ptr addrspace(5) %t, i32 2
  store <2 x i16> <i16 7, i16 9>, ptr addrspace(5) %pair, align 2
  %from = getelementptr inbounds i16, ptr addrspace(5) %t, i32 %i
  %x = load i16, ptr addrspace(5) %from
  store i16 %x, ptr addrspace(1) %o
  ret void
}
