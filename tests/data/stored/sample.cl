kernel void sample(global uint4 *out, read_only image2d_t image, sampler_t sampler) {
    *out = read_imageui(image, sampler, (int2)(2, 1));
}
