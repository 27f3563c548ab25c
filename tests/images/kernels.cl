// Every image function, in kernels that are named after it. The first argument gets the result.

#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

#ifdef REFERENCE
// Oclgrind has no halves.
static float4 rounded(float4 color) {
    ushort4 bits;
    vstore_half4(color, 0, (half *)&bits);
    return vload_half4(0, (half *)&bits);
}
#define READ_h(...) rounded(read_imagef(__VA_ARGS__))
#define WRITE_h(image, at, color) write_imagef(image, at, rounded(color))
#else
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define READ_h(...) convert_float4(read_imageh(__VA_ARGS__))
#define WRITE_h(image, at, color) write_imageh(image, at, convert_half4(color))
#endif
#define READ_f read_imagef
#define READ_i read_imagei
#define READ_ui read_imageui
#define WRITE_f write_imagef
#define WRITE_i write_imagei
#define WRITE_ui write_imageui

#define ITEM get_global_id(0)

// `lanes` takes the image's coordinates from four.
#define PLAIN(type, lanes, s, Color) \
    kernel void read_##s##_##type(global Color *out, read_only type##_t image, global int4 *at) { \
        out[ITEM] = READ_##s(image, at[ITEM].lanes); \
    } \
    kernel void write_##s##_##type(write_only type##_t image, global int4 *at, global Color *colors) { \
        WRITE_##s(image, at[ITEM].lanes, colors[ITEM]); \
    }

#define SAMPLED(type, lanes, s, Color) \
    PLAIN(type, lanes, s, Color) \
    kernel void int_##s##_##type(global Color *out, read_only type##_t image, global int4 *at, sampler_t sampler) { \
        out[ITEM] = READ_##s(image, sampler, at[ITEM].lanes); \
    } \
    kernel void float_##s##_##type(global Color *out, read_only type##_t image, global float4 *at, sampler_t sampler) { \
        out[ITEM] = READ_##s(image, sampler, at[ITEM].lanes); \
    }

#define QUERIES(type, access, others) \
    kernel void access##_##type(global int4 *out, access type##_t image) { \
        out[0] = (int4)(get_image_width(image), get_image_channel_order(image), get_image_channel_data_type(image), 0); \
        *(global int8 *)(out + 2) = (int8)others; \
    }

#define IMAGE(type, lanes, KERNELS, others) \
    KERNELS(type, lanes, f, float4) KERNELS(type, lanes, h, float4) \
    KERNELS(type, lanes, i, int4) KERNELS(type, lanes, ui, uint4) \
    QUERIES(type, read_only, others) QUERIES(type, write_only, others)

IMAGE(image1d_buffer, x, PLAIN, (0))
IMAGE(image1d, x, SAMPLED, (0))
IMAGE(image1d_array, xy, SAMPLED, ((int)get_image_array_size(image)))
IMAGE(image2d, xy, SAMPLED, (get_image_dim(image), get_image_height(image), 0, (int4)0))
IMAGE(image2d_array, xyzw, SAMPLED, (get_image_dim(image), get_image_height(image), (int)get_image_array_size(image), (int4)0))
IMAGE(image3d, xyzw, SAMPLED, (get_image_dim(image), get_image_height(image), get_image_depth(image), 0, 0))

// Samplers that fold: one of the program, and one of a function that passes it on.
constant sampler_t mirrored = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR;

static float4 through(read_only image2d_t image, sampler_t sampler, float4 at) { return read_imagef(image, sampler, at.xy); }

kernel void constant_samplers(global float4 *out, read_only image2d_t image, global float4 *at) {
    const sampler_t bordered = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    out[ITEM] = ITEM & 1 ? through(image, mirrored, at[ITEM]) : through(image, bordered, at[ITEM]);
}
