; The store is at byte 4000, and LLVM states 16. The kernel must get a stack of a known size.
target triple = "amdgcn-mesa-mesa3d"
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %a = alloca i32, i32 %n, addrspace(5)
  %p = getelementptr i32, ptr addrspace(5) %a, i32 1000
  store volatile i32 7, ptr addrspace(5) %p
  %v = load volatile i32, ptr addrspace(5) %p
  store i32 %v, ptr addrspace(1) %out
  ret void
}
