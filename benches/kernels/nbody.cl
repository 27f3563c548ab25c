// The pull of every body on each: floats, and loads that a whole wave shares.
kernel void nbody(global const float4 *bodies, global float4 *pulls, int count) {
    int self = get_global_id(0);
    float4 here = bodies[self], pull = 0;
    for (int other = 0; other < count; other++) {
        float4 there = bodies[other];
        float x = there.x - here.x, y = there.y - here.y, z = there.z - here.z;
        float nearness = native_rsqrt(x * x + y * y + z * z + 0.01f);
        float strength = there.w * nearness * nearness * nearness;
        pull.x += x * strength;
        pull.y += y * strength;
        pull.z += z * strength;
    }
    pulls[self] = pull;
}
