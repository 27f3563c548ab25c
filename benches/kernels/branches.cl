// A walk through a table of 1,024 words: integers, scattered loads, and branches on what was loaded.
kernel void branches(global const uint *table, global uint *hashes, int steps) {
    uint self = get_global_id(0), hash = self * 2654435761u;
    for (int step = 0; step < steps; step++) {
        uint word = table[(hash >> 9) & 1023];
        if (word & 4) {
            hash = (hash ^ word) * 16777619u + table[(word + step) & 1023];
        } else {
            for (uint left = word & 3; left != 0; left--)
                hash = (hash << 5) + (hash >> 2) + left;
        }
        hash += word ^ step;
    }
    hashes[self] = hash;
}
