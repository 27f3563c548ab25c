// With libclc 22's build for Mesa on GCN, get_local_size(0) would read the argument e.
kernel void k(global int*p,int a,int b,int c,int d,int e,int f){p[get_global_id(0)]=get_local_size(0);}
