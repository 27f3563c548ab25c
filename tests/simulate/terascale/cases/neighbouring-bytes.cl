// LLVM has both bytes of the vector rewrite the same old word, so one is lost, although the array is
// volatile. The right bytes are 0 and the two of `in`.
kernel void k(global char *out, global char2 *in) {
  volatile char a[3];
  for (int i = 0; i < 3; i++) a[i] = 0;
  vstore2(*in, 0, (char *)a + 1);
  for (int i = 0; i < 3; i++) out[i] = a[i];
}
