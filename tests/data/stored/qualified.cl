#ifdef HELPER
float third(float x) { return x / 3; }
#else
float third(float x);

kernel __attribute__((work_group_size_hint(2, 1, 1), vec_type_hint(float2)))
void qualified(global volatile float *restrict out, constant float *in) { *out = third(*in); }

kernel void images(read_only image2d_t from, write_only image2d_t to) {}
#endif
