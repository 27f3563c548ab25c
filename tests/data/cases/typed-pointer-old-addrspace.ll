define amdgpu_kernel void @k(i32 addrspace(1)* %o, i32 addrspace(2)* %c) {
  %v = load i32, i32 addrspace(2)* %c ; 2 meant "constant" before LLVM 7, "region" since
  store i32 %v, i32 addrspace(1)* %o
  ret void
}
