// With stock clang on GCN, get_local_size(0) reads the argument e, so `flags` must warn.
kernel void k(global int*p,int a,int b,int c,int d,int e,int f){p[get_global_id(0)]=get_local_size(0);}
