; DEVICE: tahiti
; STOCK: ds_read_b32
; OURS: ds_or_rtn_b32
; STAGE: keep-atomics
; ALONE: call i32 asm "", "=v,0"(i32 0)

define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(3) %counts) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %count = getelementptr i32, ptr addrspace(3) %counts, i32 %id
  %old = atomicrmw or ptr addrspace(3) %count, i32 0 monotonic
  store i32 %old, ptr addrspace(1) %o
  ret void
}
