; DEVICE: cedar
; STAGE: unroll-copies
; ALONE-NOT: call void @llvm.memcpy
; ALONE: load {{.*}}ptr addrspace(4)

@table = internal addrspace(4) constant [4 x i32] [i32 1, i32 2, i32 3, i32 5]

define amdgpu_kernel void @k(ptr addrspace(1) %o) {
  call void @llvm.memcpy.p1.p4.i32(ptr addrspace(1) align 4 %o, ptr addrspace(4) align 4 @table, i32 16, i1 false)
  ret void
}
