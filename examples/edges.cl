// Finds the edges in a picture, with Sobel's operator:
//
//     radeon-target run examples/edges.cl -d cypress -a image2d=@examples/discs.png -a image2d --save 1=edges.png

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void edges(read_only image2d_t picture, write_only image2d_t result) {
    int2 here = (int2)(get_global_id(0), get_global_id(1));
    float3 across = 0, down = 0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            float3 color = read_imagef(picture, nearest, here + (int2)(x, y)).xyz;
            across += x * (2 - y * y) * color;
            down += y * (2 - x * x) * color;
        }
    }
    write_imagef(result, here, (float4)(sqrt(across * across + down * down) / 4, 1));
}
