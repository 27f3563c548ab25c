// An image's header and its pixels' format. docs/images.md describes the buffer.
//
// No format has code of its own. The header's two codes become shifts, masks and factors, with
// which one sequence of instructions reads or writes a pixel of any format.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL FP_CONTRACT OFF

// clang makes any image a pointer to constant memory. LLVM would drop a write through a cast of
// that pointer, so one goes by way of an integer.
typedef constant uchar *Image;
#define WRITABLE(image) ((global uchar *)(size_t)(image))
#define READ_AT(type, image, offset) (*(constant type *)((image) + (offset)))

typedef uint4 Words __attribute__((aligned(4)));

#define HEADER_BYTES 64u

// These two are vectors because a struct would be returned through memory.
typedef uint8 Header;
#define ORDER s0
#define TYPE s1
#define WIDTH s2
#define HEIGHT s3
#define DEPTH s4

typedef uint16 Format;
#define GAP s0123        // For red, green, blue and alpha, the bits from its channel to the pixel's end.
#define MASK s4567       // What is kept of each after its sign is extended; 0 if it has no channel.
#define SPARE s8         // 32, less the bits of a channel.
#define SIZE_LOG s9      // A pixel has 2 to the power of this many bytes.
#define ALPHA sa         // How a channel would hold 1, if alpha has none.
#define BORDER_ALPHA sb  // The same outside the image.
#define LOWEST sc        // The range of a channel's integers.
#define HIGHEST sd
#define STEP se          // The float 1 / HIGHEST.
#define IS_GREY sf       // Whether one channel serves several components.

// The low four bits tell the channel orders apart, and the channel types too.
#define BIT(code) (1u << ((code) & 15))
#define IS_ANY(code, set) ((BIT(code) & (set)) != 0)

// The pipeline leaves a kernel one call of each of the next two functions for an image.

Header __radeon_image_header(Image image) {
    return (Header)(READ_AT(Words, image, 12), READ_AT(uint, image, 28), 0, 0, 0);
}

Format __radeon_image_format(Header header) {
    const uint narrow = BIT(CLK_SNORM_INT8) | BIT(CLK_UNORM_INT8) | BIT(CLK_SIGNED_INT8) | BIT(CLK_UNSIGNED_INT8);
    const uint wide = BIT(CLK_SIGNED_INT32) | BIT(CLK_UNSIGNED_INT32) | BIT(CLK_FLOAT);
    const uint snorm = BIT(CLK_SNORM_INT8) | BIT(CLK_SNORM_INT16);
    const uint normalized = snorm | BIT(CLK_UNORM_INT8) | BIT(CLK_UNORM_INT16);
    const uint with_sign = snorm | BIT(CLK_SIGNED_INT8) | BIT(CLK_SIGNED_INT16) | BIT(CLK_SIGNED_INT32);
    const uint grey = BIT(CLK_INTENSITY) | BIT(CLK_LUMINANCE);
    const uint red_green = BIT(CLK_RG) | BIT(CLK_RGx);
    const uint two = red_green | BIT(CLK_RA);
    const uint four = BIT(CLK_RGBA) | BIT(CLK_BGRA) | BIT(CLK_ARGB);
    const uint with_alpha = four | BIT(CLK_A) | BIT(CLK_RA) | BIT(CLK_INTENSITY);

    uint order = header.ORDER, type = header.TYPE;
    uint bytes_log = !IS_ANY(type, narrow) + IS_ANY(type, wide);
    uint channels_log = IS_ANY(order, two | four) + IS_ANY(order, four);
    bool is_signed = IS_ANY(type, with_sign), has_alpha = IS_ANY(order, with_alpha);

    // How many channels follow that of each component: a digit each, alpha's first.
    uint following = IS_ANY(order, two) + 0x0123 * (order == CLK_RGBA) + 0x0321 * (order == CLK_BGRA)
                   + 0x3012 * (order == CLK_ARGB);

    Format format;
    format.GAP = ((uint4)following >> (uint4)(0, 4, 8, 12) & 3) << (bytes_log + 3);
    format.SPARE = 32 - (8 << bytes_log);
    format.SIZE_LOG = bytes_log + channels_log;
    format.IS_GREY = IS_ANY(order, grey);

    uint ones = ~0u >> format.SPARE, kept = is_signed ? ~0u : ones;
    format.MASK = (uint4)(order == CLK_A ? 0 : kept, IS_ANY(order, four | grey | red_green) ? kept : 0,
                          IS_ANY(order, four | grey) ? kept : 0, has_alpha ? kept : 0);
    format.HIGHEST = ones >> is_signed;
    format.LOWEST = is_signed ? ~format.HIGHEST : 0;
    // With each of these the highest value becomes exactly 1.
    format.STEP = as_uint(bytes_log ? (is_signed ? 1.0f / 32767 : 1.0f / 65535)
                                    : (is_signed ? 1.0f / 127 : 1.0f / 255));

    uint one = IS_ANY(type, normalized) ? format.HIGHEST : type == CLK_FLOAT ? as_uint(1.0f)
             : type == CLK_HALF_FLOAT ? as_ushort(1.0h) : 1;
    format.ALPHA = has_alpha ? 0 : one;
    format.BORDER_ALPHA = IS_ANY(order, BIT(CLK_Rx) | BIT(CLK_RGx)) ? 0 : format.ALPHA;
    return format;
}

// The red, green, blue and alpha of a pixel, as the integers that its channels hold.
//
// One fetch takes the four words that end with the pixel. So it never passes the buffer's end, and
// the header's last words, which are zeros, serve as the border.
static int4 load_pixel(Image image, Format format, uint index, bool is_border) {
    uint end = is_border ? 0 : (index + 1) << format.SIZE_LOG;
    uint4 words = READ_AT(Words, image, (end + 3 & ~3u) + (HEADER_BYTES - 16));
    uint x = words.x, y = words.y, z = words.z, last = words.w << 8 * -end;
    // No format has blue in the first two words, or alpha in any but the last.
    uint4 gap = format.GAP;
    words = (uint4)(gap.x >= 64 ? x : gap.x >= 32 ? z : last, gap.y >= 64 ? y : gap.y >= 32 ? z : last,
                    gap.z >= 32 ? z : last, last);
    int4 channels = as_int4(words << gap) >> (int)format.SPARE & as_int4(format.MASK);
    channels.w |= is_border ? format.BORDER_ALPHA : format.ALPHA;
    return channels;
}

static void store_pixel(Image image, Format format, uint index, uint4 channels) {
    global uchar *pixel = WRITABLE(image) + ((index << format.SIZE_LOG) + HEADER_BYTES);
    // Each channel in its place, in a pixel that ends with the word.
    uint4 placed = (channels & format.MASK) << format.SPARE >> format.GAP;
    uint all = placed.x | (format.IS_GREY ? 0 : placed.y | placed.z | placed.w);
    if (format.SIZE_LOG == 2) {
        *(global uint *)pixel = all;
    } else if (format.SIZE_LOG == 4) {
        *(global uint4 *)pixel = channels;
    } else if (format.SIZE_LOG == 3) {
        uint early_green = format.GAP.y ? placed.y : 0;
        *(global uint2 *)pixel = (uint2)(placed.x | early_green, (placed.y ^ early_green) | placed.z | placed.w);
    } else if (format.SIZE_LOG == 1) {
        *(global ushort *)pixel = all >> 16;
    } else {
        *pixel = all >> 24;
    }
}

static float to_float(Header header, Format format, int channel) {
    float normalized = fmax(channel * as_float(format.STEP), -1.0f), widened = as_half((ushort)channel);
    return header.TYPE == CLK_FLOAT ? as_float(channel) : header.TYPE == CLK_HALF_FLOAT ? widened : normalized;
}

static uint from_float(Header header, Format format, float value) {
    float lowest = (int)format.LOWEST, highest = (int)format.HIGHEST;
    int normalized = rint(fmin(fmax(value == value ? value * highest : 0, lowest), highest));
    uint narrowed = as_ushort((half)value);
    return header.TYPE == CLK_FLOAT ? as_uint(value) : header.TYPE == CLK_HALF_FLOAT ? narrowed : normalized;
}

#define EACH(convert, v) \
    (convert(header, format, v.x), convert(header, format, v.y), convert(header, format, v.z), convert(header, format, v.w))

static float4 to_color(Header header, Format format, int4 channels) { return (float4)EACH(to_float, channels); }

static uint4 from_color(Header header, Format format, float4 color) { return (uint4)EACH(from_float, color); }
