// The image functions of OpenCL 1.2, cl_khr_3d_image_writes and cl_khr_fp16.

#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

#define BUILTIN __attribute__((overloadable))

// clang makes a sampler a pointer too, and calls this for each constant one. Here it is just its bits.
__attribute__((always_inline)) constant void *__translate_sampler_initializer(uint bits) {
    return (constant void *)(size_t)bits;
}

#define BITS(sampler) (uint)(size_t)__builtin_astype(sampler, constant void *)
#define HEADER(image) __radeon_image_header(__builtin_astype(image, Image))

// Begins a function that reads or writes `image`, and names the first arguments of its helpers.
#define OPEN(image) Header header = HEADER(image); Format format = __radeon_image_format(header)
#define OPENED(image) __builtin_astype(image, Image), header, format

// What follows the coordinates, to make four.
#define PADDING_OF_ , 0, 0, 0
#define PADDING_OF_2 , 0, 0
#define PADDING_OF_4

// The four reads with these parameters, from expressions for the channels and for the color.
#define READS(parameters, arguments, channels, color) \
    BUILTIN int4 read_imagei parameters { OPEN(image); return channels; } \
    BUILTIN uint4 read_imageui parameters { return as_uint4(read_imagei arguments); } \
    BUILTIN float4 read_imagef parameters { OPEN(image); return color; } \
    BUILTIN half4 read_imageh parameters { return __builtin_convertvector(read_imagef arguments, half4); }

#define CHANNELS_AT(shape, n, bits) read_channels(OPENED(image), shape, bits, (int4)(at PADDING_OF_##n))

#define SAMPLED_READS(type, shape, n) \
    READS((read_only type image, sampler_t sampler, int##n at), (image, sampler, at), \
          CHANNELS_AT(shape, n, BITS(sampler)), to_color(header, format, CHANNELS_AT(shape, n, BITS(sampler)))) \
    READS((read_only type image, sampler_t sampler, float##n at), (image, sampler, at), \
          sample_channels(OPENED(image), shape, BITS(sampler), (float4)(at PADDING_OF_##n)), \
          sample_color(OPENED(image), shape, BITS(sampler), (float4)(at PADDING_OF_##n)))

#define WRITE(type, shape, n, name, Color, channels) \
    BUILTIN void name(write_only type image, int##n at, Color color) { \
        OPEN(image); \
        write_channels(OPENED(image), shape, (int4)(at PADDING_OF_##n), channels); \
    }

#define QUERY(type, Result, name, answer) \
    BUILTIN Result name(read_only type image) { Header header = HEADER(image); return answer; } \
    BUILTIN Result name(write_only type image) { Header header = HEADER(image); return answer; }

// What every type of image has. Its coordinates are an `int##n`.
#define IMAGE(type, shape, n) \
    READS((read_only type image, int##n at), (image, at), CHANNELS_AT(shape, n, CLK_ADDRESS_NONE), \
          to_color(header, format, CHANNELS_AT(shape, n, CLK_ADDRESS_NONE))) \
    WRITE(type, shape, n, write_imagei, int4, as_uint4(clamp(color, (int)format.LOWEST, (int)format.HIGHEST))) \
    WRITE(type, shape, n, write_imageui, uint4, min(color, format.HIGHEST)) \
    WRITE(type, shape, n, write_imagef, float4, from_color(header, format, color)) \
    WRITE(type, shape, n, write_imageh, half4, from_color(header, format, __builtin_convertvector(color, float4))) \
    QUERY(type, int, get_image_width, header.WIDTH) \
    QUERY(type, int, get_image_channel_order, header.ORDER) \
    QUERY(type, int, get_image_channel_data_type, header.TYPE)

// A chip that cannot write to memory has no images either.
#if RADEON_EMITS_MEMORY_OPS

IMAGE(image1d_buffer_t, 1, )

IMAGE(image1d_t, 1, )
SAMPLED_READS(image1d_t, 1, )

IMAGE(image1d_array_t, 1 | ARRAY, 2)
SAMPLED_READS(image1d_array_t, 1 | ARRAY, 2)
QUERY(image1d_array_t, size_t, get_image_array_size, header.HEIGHT)

IMAGE(image2d_t, 2, 2)
SAMPLED_READS(image2d_t, 2, 2)
QUERY(image2d_t, int, get_image_height, header.HEIGHT)
QUERY(image2d_t, int2, get_image_dim, (int2)(header.WIDTH, header.HEIGHT))

IMAGE(image2d_array_t, 2 | ARRAY, 4)
SAMPLED_READS(image2d_array_t, 2 | ARRAY, 4)
QUERY(image2d_array_t, int, get_image_height, header.HEIGHT)
QUERY(image2d_array_t, int2, get_image_dim, (int2)(header.WIDTH, header.HEIGHT))
QUERY(image2d_array_t, size_t, get_image_array_size, header.DEPTH)

IMAGE(image3d_t, 3, 4)
SAMPLED_READS(image3d_t, 3, 4)
QUERY(image3d_t, int, get_image_height, header.HEIGHT)
QUERY(image3d_t, int, get_image_depth, header.DEPTH)
QUERY(image3d_t, int4, get_image_dim, (int4)(header.WIDTH, header.HEIGHT, header.DEPTH, 0))

#endif
