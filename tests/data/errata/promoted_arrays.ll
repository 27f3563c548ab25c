; DEVICE: cedar
; STOCK: killed by a signal
; OURS: MEM_RAT
; STAGE: keep-arrays
; ALONE: "target-features"="{{.*}}-promote-alloca"

define amdgpu_kernel void @k(ptr addrspace(1) %o, i32 %i, i32 %j) {
  %t = alloca [5 x i16], align 2, addrspace(5)
  store <5 x i16> <i16 0, i16 14, i16 8, i16 1, i16 99>, ptr addrspace(5) %t, align 2
  %to = getelementptr inbounds i16, ptr addrspace(5) %t, i32 %i
  store <2 x i16> zeroinitializer, ptr addrspace(5) %to, align 2
  %from = getelementptr inbounds i16, ptr addrspace(5) %t, i32 %j
  %x = load i16, ptr addrspace(5) %from
  store i16 %x, ptr addrspace(1) %o
  ret void
}
