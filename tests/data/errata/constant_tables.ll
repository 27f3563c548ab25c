; DEVICE: cedar
; STOCK: VTX_READ_32 {{.*}}, #1
; OURS: VTX_READ_32 {{.*}}, #2
; STAGE: name-tables
; ALONE: getelementptr i8, ptr addrspace(4) @{{[ab]}}

@a = internal addrspace(4) constant [2 x i32] [i32 1, i32 2]
@b = internal addrspace(4) constant [2 x i32] [i32 3, i32 5]

define amdgpu_kernel void @k(ptr addrspace(1) %o, i32 %n) {
  %first = icmp sgt i32 %n, 3
  %table = select i1 %first, ptr addrspace(4) @a, ptr addrspace(4) @b
  %at = getelementptr i32, ptr addrspace(4) %table, i32 %n
  %x = load i32, ptr addrspace(4) %at
  store i32 %x, ptr addrspace(1) %o
  ret void
}
