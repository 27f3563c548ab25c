define void @k(i32 addrspace(1)* %o, i32 addrspace(2)* %c) {
  %v = load i32 addrspace(2)* %c
  store i32 %v, i32 addrspace(1)* %o
  ret void
}
