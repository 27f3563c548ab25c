; DEVICE: tahiti
; %part is 8 words from %in, and is loaded again from 32 words.
; STOCK: s_load_dwordx4 {{.*}}, 0x20
; OURS-NOT: s_load_dwordx{{8|16}}
; OURS: s_endpgm
; STAGE: narrow-loads
; ALONE-COUNT-4: load <4 x i32>

define amdgpu_kernel void @k(ptr addrspace(4) dereferenceable(64) align 64 %in) "radeon-sgpr-pressure"="true" {
entry:
  %wide = load <16 x i32>, ptr addrspace(4) %in, !invariant.load !{}
  call void asm sideeffect "", "~{s[8:15]},~{s[16:31]},~{s[32:63]},~{s[64:95]},~{s[96:99]},~{s[100:101]}"()
  %flag = call i32 asm sideeffect "", "=s"()
  %is_zero = icmp eq i32 %flag, 0
  br i1 %is_zero, label %whole, label %exit
whole:
  call void asm sideeffect "", "s"(<16 x i32> %wide)
  call void asm sideeffect "", "~{s[8:15]},~{s[16:31]},~{s[32:63]},~{s[64:95]},~{s[96:99]},~{s[100:101]}"()
  br label %exit
exit:
  %part = shufflevector <16 x i32> %wide, <16 x i32> poison, <4 x i32> <i32 8, i32 9, i32 10, i32 11>
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 0, <4 x i32> %part, i32 0, i32 0, i32 0)
  call void asm sideeffect "", "s"(ptr addrspace(4) %in)
  ret void
}
