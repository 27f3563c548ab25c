__attribute__((reqd_work_group_size(64, 64, 1))) kernel void k(global int *o) { *o = 7; }
