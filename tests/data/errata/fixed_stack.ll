; DEVICE: tahiti
; STOCK: ScratchSize: {{[0-9][0-9]$}}
; OURS: workitem_private_segment_byte_size = 41{{[0-9][0-9]$}}
; STAGE: reserve-stack
; ALONE: "radeon-target-stack-bytes"="4096"

define internal void @down(ptr addrspace(1) %o, i32 %n) norecurse {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %again
again:
  %less = sub i32 %n, 1
  call void @down(ptr addrspace(1) %o, i32 %less)
  store volatile i32 %n, ptr addrspace(1) %o
  br label %end
end:
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %o, i32 %n) {
  call void @down(ptr addrspace(1) %o, i32 %n)
  ret void
}
