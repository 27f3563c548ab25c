; DEVICE: cedar
; STOCK: Greedy Register Allocator
; OURS: MEM_RAT
; STAGE: scalarize
; ALONE-NOT: extractelement <4 x i16> %v, i16
; ALONE: store i32

define amdgpu_kernel void @k(ptr addrspace(1) %o, <4 x i16> %v, <2 x i16> %mask) {
  %indices = and <2 x i16> %mask, <i16 3, i16 3>
  %i = extractelement <2 x i16> %indices, i32 0
  %j = extractelement <2 x i16> %indices, i32 1
  %x = extractelement <4 x i16> %v, i16 %i
  %y = extractelement <4 x i16> %v, i16 %j
  %one = insertelement <2 x i16> poison, i16 %x, i32 0
  %both = insertelement <2 x i16> %one, i16 %y, i32 1
  store <2 x i16> %both, ptr addrspace(1) %o
  ret void
}
