// What surrounds the function `f` of each case. It gets `a` and `b`, which lie between 0 and 1, and
// `i`, the number of its pixel or vertex. All inputs have few bits, so interpolation is exact.
#extension GL_ARB_derivative_control : enable
uniform vec4 u[64];
uniform ivec4 n;
layout(std140) uniform Block { vec4 block[256]; };
uniform sampler1D line;
uniform sampler1DArray lines;
uniform sampler2D plane;
uniform sampler2DArray planes;
uniform sampler2DRect rectangle;
uniform sampler3D volume;
uniform samplerCube cube;
uniform sampler2DShadow shadow;

uvec4 bits(vec4 value) { return floatBitsToUint(value); }
uvec4 bits(ivec4 value) { return uvec4(value); }
uvec4 bits(uvec4 value) { return value; }
uvec4 hash(uint i) {
    uvec4 h = (uvec4(i) + uvec4(1u, 300u, 7000u, 90000u)) * 2654435761u;
    return (h ^ h >> 15u) * 2246822519u;
}

#ifdef VERTEX
layout(location = 0) in vec4 first;
layout(location = 1) in vec4 second;
layout(location = 2) in vec4 unorm8;
layout(location = 3) in vec4 snorm16;
layout(location = 4) in vec4 scaled8;
layout(location = 5) in vec4 three;
layout(location = 6) in vec4 unorm10;
layout(location = 7) in vec4 scaled10;
layout(location = 8) in vec4 bgra8;
layout(location = 9) in vec4 halves;
layout(location = 10) in vec4 float11;
layout(location = 11) in ivec4 int16;
#define VARYING out
#else
layout(location = 0) out uvec4 colour;
#define VARYING in
#endif

#ifdef FOR_VERTICES
flat VARYING uvec4 result;
#ifdef VERTEX
FUNCTION
void main() {
    gl_Position = vec4(vec2(gl_VertexID & 15, gl_VertexID >> 4) / 8.0 - 15.0 / 16.0, 0, 1);
    // This changes nothing, but keeps the linker from moving constants to the pixel shader.
    result = bits(f(first, second, uint(gl_VertexID))) ^ uvec4(n - ivec4(1, 3, 7, 40));
}
#else
void main() { colour = result; }
#endif

#else
VARYING vec4 smooth_a, smooth_b;
flat VARYING ivec4 constant;
#ifdef VERTEX
void main() {
    vec2 corner = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * corner - 1.0, 0, 1);
    smooth_a = vec4(corner, (corner.x + corner.y) / 2.0, 0.75 - corner.x / 4.0 - corner.y / 2.0);
    smooth_b = first * 0.5 + 0.25;
    constant = n * n - 9;
}
#else
FUNCTION
void main() {
    colour = bits(f(smooth_a, smooth_b, uint(gl_FragCoord.x) + 16u * uint(gl_FragCoord.y)));
}
#endif
#endif
