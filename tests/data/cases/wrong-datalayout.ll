target datalayout = "e-m:e-p:64:64-i64:64-f80:128-n8:16:32:64-S128"
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %e = getelementptr ptr addrspace(1), ptr addrspace(1) %p, i32 100
  store i32 7, ptr addrspace(1) %e
  ret void
}
