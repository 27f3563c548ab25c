; DEVICE: cedar
; STOCK: cannot lower memory intrinsic
; OURS: LDS_UBYTE_READ_RET
; STAGE: move-as-copy
; ALONE: call void @llvm.memcpy.p1.p3.i32

define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(3) %l, i32 %n) {
  call void @llvm.memmove.p1.p3.i32(ptr addrspace(1) %o, ptr addrspace(3) %l, i32 %n, i1 false)
  ret void
}
