; DEVICE: tahiti
; Not every iteration sets %kept, and the assembly forces it into a lane.
; STOCK: Loop Header
; STOCK: implicit-def: $vgpr{{[0-9]+}} : SGPR spill to VGPR lane
; OURS: v_writelane_b32
; OURS: {{^}}.LBB0_1:
; STAGE: define-loop-values
; ALONE: phi i32 [ 0, %entry ]
; ALONE: zext i1 %is_odd to i32

define amdgpu_kernel void @k() "radeon-sgpr-pressure"="true" {
entry:
  br label %loop
loop:
  %old = phi i32 [ poison, %entry ], [ %kept, %latch ]
  %word = call i32 asm sideeffect "; next $0", "=s"()
  %is_odd = trunc i32 %word to i1
  br i1 %is_odd, label %set, label %latch
set:
  %new = call i32 asm sideeffect "; new $0", "=s"()
  br label %latch
latch:
  %kept = phi i32 [ %old, %loop ], [ %new, %set ]
  call void asm sideeffect "", "~{s[0:31]},~{s[32:63]},~{s[64:95]},~{s[96:99]},~{s[100:101]},~{vcc}"()
  %more = call i32 asm sideeffect "; more $0", "=s"()
  %done = icmp eq i32 %more, 0
  br i1 %done, label %exit, label %loop
exit:
  %last = select i1 %is_odd, i32 0, i32 %kept
  call void asm sideeffect "; use $0", "v"(i32 %last)
  ret void
}
