; DEVICE: tahiti
; STOCK: .section .data.rel.ro
; OURS-NOT: .data.rel.ro
; OURS: .section .rodata
; OURS-NOT: .data.rel.ro
; STAGE: place-tables
; ALONE: @both = {{.*}} section ".rodata"

@a = internal addrspace(4) constant [2 x i32] [i32 1, i32 2]
@b = internal addrspace(4) constant [2 x i32] [i32 5, i32 6]
@both = internal addrspace(4) constant [2 x ptr addrspace(4)] [ptr addrspace(4) @a, ptr addrspace(4) @b]

define amdgpu_kernel void @k(ptr addrspace(1) %o, i32 %i) {
  %slot = getelementptr ptr addrspace(4), ptr addrspace(4) @both, i32 %i
  %table = load ptr addrspace(4), ptr addrspace(4) %slot
  %x = load i32, ptr addrspace(4) %table
  store i32 %x, ptr addrspace(1) %o
  ret void
}
