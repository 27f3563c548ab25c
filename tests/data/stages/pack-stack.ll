; DEVICE: cedar
; STAGE: pack-stack
; ALONE: alloca <16 x i64>, align 4
; ALONE: store {{.*}}, align 4

define amdgpu_kernel void @k() {
  %slot = alloca <16 x i64>, align 128, addrspace(5)
  store <16 x i64> zeroinitializer, ptr addrspace(5) %slot, align 128
  ret void
}
