; DEVICE: cedar
; STOCK: Extra register needed
; OURS: LOOP_BREAK
; STAGE: exit-loops
; ALONE: spin:
; ALONE: br i1

define amdgpu_kernel void @k(ptr addrspace(1) %o, i32 %n) {
  %stuck = icmp eq i32 %n, 3
  br i1 %stuck, label %spin, label %done
spin:
  br label %spin
done:
  store i32 1, ptr addrspace(1) %o
  ret void
}
