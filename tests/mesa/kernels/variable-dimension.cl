// libclc's answer asks for the queue's address on GCN, and is wrong past the third dimension on TeraScale.
kernel void k(global int *out, uint d) { out[get_global_id(d)] = 1; }
