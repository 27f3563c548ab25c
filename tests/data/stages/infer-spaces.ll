; DEVICE: tahiti
; STAGE: infer-spaces
; ALONE: store i32 1, ptr addrspace(3)

define amdgpu_kernel void @k(ptr addrspace(3) %l, i32 %n) {
  %generic = addrspacecast ptr addrspace(3) %l to ptr
  %at = getelementptr i32, ptr %generic, i32 %n
  store i32 1, ptr %at
  ret void
}
