define amdgpu_kernel void @k(ptr addrspace(1) %o, i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %v = load i32, ptr %slot
  store i32 %v, ptr addrspace(1) %o
  ret void
}
