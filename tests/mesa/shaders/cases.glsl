// The bodies of `f` in frame.glsl. A heading has a name, the type of the result, and options: the
// stage if it is only for one, `late` if it needs Evergreen, and what differs in its sampler.
// Integers must be equal, and floats close.

//# inputs vec4
return a + 4.0 * b + float(i);

//# sums vec4
return vec4(dot(a, b), dot(a.xyz, u[1].xyz), a.x * b.y - u[63].z, -abs(a.y - b.x) * 2.0);

//# matrix vec4
return mat4(u[0], u[17], u[34], u[51]) * a + block[200] + vec4(cross(a.xyz, b.xyz), 0);

//# rounding vec4
vec4 v = (a - b) * 9.0;
return vec4(floor(v.x) + 16.0 * ceil(v.y), trunc(v.z), roundEven(v.w), fract(v.x) + sign(v.y));

//# ranges vec4
return vec4(clamp(a.x * 3.0 - 1.0, 0.0, 1.0), min(a.y, b.y) - max(a.z, b.z), mix(a.x, b.x, b.y), smoothstep(0.2, 0.8, b.w) + step(a.x, b.x));

//# roots vec4
return vec4(sqrt(a.x), inversesqrt(b.y + 0.5), a.z / (b.z + 0.25), normalize(a + 0.1).y);

//# powers vec4
return vec4(exp2(a.x * 6.0 - 3.0), log2(b.y + 0.01), pow(a.z + 0.5, b.z * 3.0), exp(a.w) + log(a.y + 2.0));

//# sines vec4
return vec4(sin(a.x * 20.0 - 10.0), cos(a.y * 20.0 - 10.0), sin(b.x * 0.1), cos(a.x - a.y));

//# angles vec4
return vec4(atan(a.x - 0.4, b.y - 0.3), asin(a.z - 0.5), tan(a.y), tanh(b.w));

//# comparisons vec4
return vec4(lessThan(a, b)) + 2.0 * vec4(greaterThanEqual(a, a.yzwx)) + 4.0 * vec4(equal(a, a.yxwz)) + 8.0 * vec4(notEqual(floor(a * 3.0), floor(b * 3.0)));

//# selects vec4
return vec4(a.x > b.x ? a.y : b.y, a.z - 0.5 >= 0.0 ? u[0].x : b.x, (i & 4u) == 0u ? a.w : 3.0, any(lessThan(a, vec4(0.2))) ? 1.0 : -1.0);

//# conversions ivec4
vec4 v = (a - b) * 1000.0;
uvec4 h = hash(i);
return ivec4(int(v.x), uint(abs(v.y)), floatBitsToInt(float(int(h.x))), floatBitsToInt(float(h.y)));

//# logic uvec4
uvec4 h = hash(i);
return uvec4(h.x & h.y | ~h.z, h.x ^ h.w, h.y - h.z + h.w, -h.x);

//# shifts uvec4
uvec4 h = hash(i);
return uvec4(h.x << i % 31u, h.y >> i / 8u, int(h.z) >> i / 8u, h.w << n.z);

//# integer-ranges ivec4
uvec4 h = hash(i);
ivec4 s = ivec4(h);
return ivec4(min(h.x, h.y) ^ max(h.z, h.w), min(s.x, s.y) ^ max(s.z, s.w), abs(s.x), sign(s.y));

//# integer-comparisons ivec4
uvec4 h = hash(i);
ivec4 s = ivec4(h);
return ivec4(lessThan(h, h.yzwx)) + 2 * ivec4(greaterThanEqual(s, s.yzwx)) + 4 * ivec4(equal(h & 1u, h.wzyx & 1u));

//# division uvec4
uvec4 h = hash(i);
uint d = (h.y >> i / 8u) + 1u;
return uvec4(h.x / d, h.z % d, int(h.w) / (int(i) * 2 - 255), h.x / 7u);

//# branches vec4
vec4 r = b;
if (a.x < 0.5) {
    for (int k = 0; k < n.x; k++) r = r.yzwx * 2.0;
    if (a.y > 0.25) { for (int k = 0; k < n.y; k++) r += a; } else r.x = sqrt(a.z);
} else if (b.y > 0.5) {
    for (int k = 0; k < n.y; k++) r *= a;
} else return -a;
return r + 1.0;

//# loop ivec4
uint v = i + 1u;
int steps = 0, odd = 0;
while (v != 1u) {
    steps++;
    if ((v & 1u) == 0u) { v >>= 1; continue; }
    v = 3u * v + 1u;
    if (++odd == n.w) break;
}
return ivec4(steps, odd, v, 0);

//# nested-loops ivec4
ivec4 r = ivec4(0);
for (int p = 0; p < int(i & 3u) + n.x; p++) {
    for (int q = 0; q < n.z; q++) {
        if (q == p) continue;
        if (q > int(i >> 5)) break;
        for (int s = q; s < n.y; s++) { r.z += s * p; if (r.z > 9) return r; }
        r.y += q;
    }
    r.x++;
}
return r;

//# switch ivec4
ivec4 r = n;
switch (i % 7u) {
case 0u: r.x = 5;
case 1u: r.y += r.x; break;
case 4u: for (int k = 0; k < n.y; k++) r = r.yzwx + k; break;
default: r = -r;
}
return r;

//# indexed-uniforms vec4
return u[i & 63u] - block[i] * u[n.w].x;

//# table vec4
const float table[12] = float[](3., 1., 4., 1.5, 5., 9., 2., 6., 5.5, 3.5, 8., 7.);
return a * table[i % 12u] + table[i >> 5];

//# small-array vec4
vec4 array[8];
for (int k = 0; k < 8; k++) array[k] = a * float(k);
array[i & 7u] = b;
array[i >> 5].y += 2.0;
return array[i >> 2 & 7u] + array[n.y];

//# large-array vec4
vec4 array[150];
for (int k = 0; k < 110 + n.w; k++) array[k] = a + float(k);
array[i % 150u] = b;
return array[i * 7u % 150u] + array[n.w];

//# formats vec4 vertex
return unorm8 + 2.0 * snorm16 + scaled8 + 3.0 * three + 5.0 * bgra8;

//# packed-formats vec4 vertex
return unorm10 * 1000.0 + scaled10;

//# small-floats vec4 vertex
return vec4(halves.y, float11.yzw) * 65536.0;

//# integer-format ivec4 vertex
return int16;

//# flat ivec4 pixel
return constant + int(i);

//# position vec4 pixel
return vec4(gl_FragCoord.xy, gl_FragCoord.w, a.x);

//# derivatives vec4 pixel
return vec4(dFdx(a.x * a.x), dFdy(a.y * a.y * a.y), fwidth(b.z), dFdx(b.x) - dFdy(b.y));

//# discard vec4 pixel
if (a.x > b.y) discard;
if ((i & 5u) == 1u) discard;
return a;

//# discard-in-loop vec4 pixel
vec4 r = a;
for (int k = 0; k < n.z; k++) {
    r = r * 0.5 + b;
    if (k == int(i & 15u) && a.y > 0.5) discard;
}
return r;

//# nearest vec4
return textureLod(plane, a.xy * 3.0 - 1.0 + 0.001, 0.0);

//# linear vec4 linear
return textureLod(plane, b.xy * 3.0 - 1.0, 0.0);

//# mirrored vec4 linear mirrored
return textureLod(plane, a.xy * 5.0 - 2.1, 1.0);

//# edge vec4 linear edge
return textureLod(plane, a.xy * 2.0 - 0.55, 0.0);

//# border vec4 linear border
return textureLod(plane, a.xy * 2.0 - 0.55, 0.0);

//# levels vec4
return textureLod(plane, a.xy + 0.001, b.x * 5.0 - 1.01);

//# between-levels vec4 linear trilinear
return textureLod(plane, a.xy, b.x * 5.0 - 1.0);

//# implicit-level vec4 pixel
return texture(plane, a.xy * vec2(2.2, 1.0) + 0.001) + 2.0 * texture(plane, a.yx * vec2(1.0, 8.4) + 0.001);

//# bias vec4 pixel
return texture(plane, a.xy + 0.001, u[0].x * 0.25 + 1.9);

//# gradients vec4
return textureGrad(plane, a.xy + 0.001, vec2(0.01 + b.x * 0.5, 0), vec2(0, b.y * 0.3));

//# dependent vec4 pixel linear
return textureLod(plane, texture(plane, a.xy * 0.5).xy, 0.0);

//# projected vec4 pixel linear
return textureProj(plane, vec3(a.xy, 2.0 + u[0].x));

//# offsets vec4
return textureLodOffset(plane, a.xy + 0.001, 0.0, ivec2(-3, 2)) + 2.0 * textureLodOffset(plane, a.xy + 0.001, 1.0, ivec2(7, -8));

//# texels vec4
return texelFetch(plane, ivec2(i & 7u, i >> 6), n.x) + 2.0 * texelFetchOffset(plane, ivec2(i & 7u, i >> 6), 0, ivec2(5, 3));

//# size ivec4
return ivec4(textureSize(plane, n.y), textureSize(plane, 0));

//# array-size ivec4
return ivec4(textureSize(planes, n.x), 0);

//# lines-size ivec4
return ivec4(textureSize(lines, n.x), 0, 0);

//# line vec4 linear
return textureLod(line, b.x * 2.0, 1.0) + texelFetch(line, int(i & 15u), 0);

//# lines vec4 linear
return textureLod(lines, vec2(b.x, a.y * 4.0 - 0.99), 0.0) + texelFetch(lines, ivec2(i & 15u, i % 3u), 0);

//# planes vec4 linear
return textureLod(planes, vec3(b.xy, a.y * 4.0 - 0.99), 1.0) + texelFetch(planes, ivec3(i & 15u, i >> 5, i % 3u), 0);

//# rectangle vec4 linear edge
return texture(rectangle, b.xy * 20.0 - 2.0);

//# volume vec4 linear
return textureLod(volume, b.xyz * 2.0, 0.0) + texelFetch(volume, ivec3(i & 7u, i >> 6, i >> 3 & 3u), 1);

//# cube vec4 linear edge
return textureLod(cube, vec3(a.xy, fract(b.z * 4.0)) - vec3(0.501, 0.503, 0.507), float(i & 1u));

//# shadow vec4 pixel linear
return vec4(texture(shadow, vec3(a.xy * 0.5, b.z + 0.0001)));

//# shadow-level vec4 greater
return vec4(textureLod(shadow, vec3(a.xy + 0.001, b.z + 0.0001), 1.0));

//# bit-fields uvec4 late
uvec4 h = hash(i);
return uvec4(bitfieldExtract(h.x, int(i & 15u), int(i >> 4)), bitfieldInsert(h.y, h.z, int(i & 15u), int(i >> 4)), bitCount(h.w) + 64 * findMSB(h.x >> i / 8u), bitfieldReverse(h.y));

//# gather vec4 late
return textureGather(plane, a.xy + 0.01, 2) + 2.0 * textureGatherOffset(plane, b.xy + 0.001, ivec2(-2, 1));

//# gather-offsets vec4 late
return textureGatherOffset(plane, a.xy + 0.01, ivec2(i & 3u, i >> 6) - 1, 1);

//# gather-shadow vec4 late
return textureGather(shadow, a.xy + 0.01, b.z + 0.0001);

//# queried-level vec4 late pixel linear trilinear
return vec4(textureQueryLod(plane, a.xy * 4.0), textureQueryLod(plane, a.xy * 32.0));

//# fine-derivatives vec4 late pixel
return vec4(dFdxFine(a.x * a.y), dFdyFine(a.x * a.y), dFdxCoarse(a.x * a.x), dFdyCoarse(a.y * a.y)) * 16.0;

//# offset-interpolation vec4 late pixel
return interpolateAtOffset(smooth_a, vec2(0.25, -0.125));

//# doubles vec4 late
dvec2 d = dvec2(a.xy) + 1e-9lf * dvec2(b.xy);
return vec4((d.x * d.y - double(a.x * a.y)) * 1e9lf, d.x + d.y, d.x < d.y ? 1.0 : 2.0, max(d.x, d.y));
