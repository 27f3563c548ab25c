; DEVICE: bonaire
; STOCK: enable_sgpr_queue_ptr = 1
; OURS: enable_sgpr_queue_ptr = 0
; OURS: enable_sgpr_dispatch_id = 0
; STAGE: decline-registers
; ALONE: "amdgpu-no-queue-ptr"

declare void @llvm.trap()

define amdgpu_kernel void @k(ptr addrspace(1) %o) {
  store volatile i32 1, ptr addrspace(1) %o
  call void @llvm.trap()
  unreachable
}
