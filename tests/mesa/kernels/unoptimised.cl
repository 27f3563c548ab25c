// At -O0 LLVM would ask for the queue's address, which displaces that of the arguments. With debug data its
// object has relocations that Mesa refuses.
kernel void k(global int *out, int v) { out[get_global_id(0)] = v; }
