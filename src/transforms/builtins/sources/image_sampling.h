// From coordinates to pixels, by sections 8.2 and 8.4 of the OpenCL 1.2 specification.
//
// A shape is always a constant and a sampler nearly always, so that most of this folds away.

// A shape is the number of axes that a sampler works along, with ARRAY if a layer follows them.
#define ARRAY 4
#define AXES(shape) ((shape) & 3)

#define ADDRESSING(sampler) ((sampler) & 14)
#define IS_LINEAR(sampler) (((sampler) & CLK_FILTER_LINEAR) != 0)
// The two modes that repeat are defined for normalized coordinates only.
#define REPEATS(sampler, mode) (((sampler) & 15) == ((mode) | CLK_NORMALIZED_COORDS_TRUE))

static int within(int at, int size) { return min(max(at, 0), size - 1); }

// The place among all pixels of the one that is nearest to `at`.
static uint pixel_index(Header header, uint shape, int4 at) {
    uint coordinates = AXES(shape) + shape / ARRAY, index = 0;
    if (coordinates > 2) index = within(at.z, header.DEPTH) * header.HEIGHT;
    if (coordinates > 1) index = (index + within(at.y, header.HEIGHT)) * header.WIDTH;
    return index + within(at.x, header.WIDTH);
}

static bool is_outside(Header header, uint axes, int4 at) {
    bool x = (uint)at.x >= header.WIDTH, y = (uint)at.y >= header.HEIGHT, z = (uint)at.z >= header.DEPTH;
    return x | (y & (axes > 1)) | (z & (axes > 2));
}

// Where the specification leaves a read outside the image undefined, it gives the nearest pixel.
static int4 read_channels(Image image, Header header, Format format, uint shape, uint sampler, int4 at) {
    bool is_border = (ADDRESSING(sampler) == CLK_ADDRESS_CLAMP) & is_outside(header, AXES(shape), at);
    return load_pixel(image, format, pixel_index(header, shape, at), is_border);
}

static void write_channels(Image image, Header header, Format format, uint shape, int4 at, uint4 channels) {
    if (!is_outside(header, AXES(shape) + shape / ARRAY, at))
        store_pixel(image, format, pixel_index(header, shape, at), channels);
}

// A coordinate in pixels. It is kept near the image, so that even a NaN converts to an integer.
static float position(uint shape, uint sampler, uint axis, float at, int size) {
    if (axis >= AXES(shape)) {
        at = rint(at);
    } else {
        if (REPEATS(sampler, CLK_ADDRESS_REPEAT)) at -= floor(at);
        if (REPEATS(sampler, CLK_ADDRESS_MIRRORED_REPEAT)) at = fabs(at - 2 * rint(0.5f * at));
        if (sampler & CLK_NORMALIZED_COORDS_TRUE) at *= size;
        if (IS_LINEAR(sampler)) at -= 0.5f;
    }
    return fmin(fmax(at, -2.0f), (float)size);
}

// Bit `axis` of `corner` chooses between the two pixels on either side of `position`.
static int neighbour(uint shape, uint sampler, uint axis, float position, int size, uint corner) {
    int at = floor(position);
    if (axis >= AXES(shape)) return at;
    at += corner >> axis & 1;
    if (REPEATS(sampler, CLK_ADDRESS_REPEAT)) at += at < 0 ? size : at >= size ? -size : 0;
    return at;
}

static float weight(uint shape, uint axis, float position, uint corner) {
    float fraction = position - floor(position);
    return axis >= AXES(shape) ? 1 : corner >> axis & 1 ? fraction : 1 - fraction;
}

static float4 positions(Header header, uint shape, uint sampler, float4 at) {
    return (float4)(position(shape, sampler, 0, at.x, header.WIDTH), position(shape, sampler, 1, at.y, header.HEIGHT),
                    position(shape, sampler, 2, at.z, header.DEPTH), 0);
}

static int4 neighbours(Header header, uint shape, uint sampler, float4 at, uint corner) {
    return (int4)(neighbour(shape, sampler, 0, at.x, header.WIDTH, corner),
                  neighbour(shape, sampler, 1, at.y, header.HEIGHT, corner),
                  neighbour(shape, sampler, 2, at.z, header.DEPTH, corner), 0);
}

// Integers are never filtered.
static int4 sample_channels(Image image, Header header, Format format, uint shape, uint sampler, float4 at) {
    sampler &= ~CLK_FILTER_LINEAR;
    int4 pixel = neighbours(header, shape, sampler, positions(header, shape, sampler, at), 0);
    return read_channels(image, header, format, shape, sampler, pixel);
}

static float4 sample_color(Image image, Header header, Format format, uint shape, uint sampler, float4 at) {
    at = positions(header, shape, sampler, at);
    float4 sum = 0;
    uint corner = 0;
    // A loop, so that the code that reads a pixel is there once and not up to eight times.
#pragma nounroll
    do {
        int4 pixel = neighbours(header, shape, sampler, at, corner);
        float4 color = to_color(header, format, read_channels(image, header, format, shape, sampler, pixel));
        if (!IS_LINEAR(sampler)) return color;
        sum += weight(shape, 0, at.x, corner) * weight(shape, 1, at.y, corner) * weight(shape, 2, at.z, corner) * color;
    } while (++corner < 1u << AXES(shape));
    return sum;
}
