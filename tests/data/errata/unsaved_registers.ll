; DEVICE: tahiti
; @outer keeps its base pointer in s34, and @inner does not save that register.
; STOCK-LABEL: inner:
; STOCK-NOT: v_writelane_b32 {{v[0-9]+}}, s34
; STOCK: s_setpc_b64
; STOCK: s_mov_b32 s34, s32
; OURS-LABEL: inner:
; OURS: v_writelane_b32 {{v[0-9]+}}, s34
; OURS-LABEL: outer:
; STAGE: save-registers
; ALONE: @llvm.compiler.used = {{.*}} [ptr @inner, ptr @outer]

define internal void @inner() noinline norecurse {
  call void asm sideeffect "", "~{s34}"()
  ret void
}

define internal void @outer([40 x i32] %many) noinline norecurse {
  %x = extractvalue [40 x i32] %many, 39
  %aligned = alloca i32, align 64, addrspace(5)
  store volatile i32 %x, ptr addrspace(5) %aligned, align 64
  notail call void @inner()
  store volatile i32 %x, ptr addrspace(5) %aligned, align 64
  ret void
}

define amdgpu_kernel void @k() {
  call void @outer([40 x i32] zeroinitializer)
  ret void
}
