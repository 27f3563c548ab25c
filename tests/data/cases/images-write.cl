kernel void k(write_only image2d_t im) { write_imagef(im, (int2)(1, 2), (float4)(0.5f)); }
