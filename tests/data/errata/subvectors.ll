; DEVICE: cedar
; STOCK: Cannot select: {{.*}}insert_subvector
; OURS: MEM_RAT
; STAGE: scalarize
; ALONE-NOT: shufflevector
; ALONE-COUNT-4: store volatile i32

define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(1) %p) {
  %short = load <2 x i32>, ptr addrspace(1) %p
  %wide = shufflevector <2 x i32> %short, <2 x i32> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
  %long = load <4 x i32>, ptr addrspace(1) %o
  %mixed = shufflevector <4 x i32> %wide, <4 x i32> %long, <4 x i32> <i32 0, i32 1, i32 6, i32 7>
  store <4 x i32> %mixed, ptr addrspace(1) %o
  ret void
}
