/* Runs Linux's checker on one submission, and writes the stream as Linux has relocated it.
 * The input is a `struct header`, a `struct object` for each listed object, and the words. */
#include "radeon.h"

enum { MAX_OBJECTS = 16, MAX_WORDS = 16384, LIST_ENTRY_WORDS = 4 };
/* Two pipes, eight banks, and the wider of the two interleaves, which demands the most alignment. */
enum { TILE_CONFIG = 0x111 };

struct header { u64 is_cayman, objects, words; };
struct object { u64 address, size; };

static void receive(void *items, size_t size, size_t count) {
    if (fread(items, size, count, stdin) != count) abort();
}

int main(void) {
    static struct object objects[MAX_OBJECTS];
    static struct radeon_bo sizes[MAX_OBJECTS];
    static struct radeon_bo_list list[MAX_OBJECTS];
    static u32 words[MAX_WORDS];
    struct header header;
    receive(&header, sizeof header, 1);
    if (header.objects > MAX_OBJECTS || header.words > MAX_WORDS) abort();
    receive(objects, sizeof *objects, header.objects);
    receive(words, sizeof *words, header.words);
    for (u64 i = 0; i < header.objects; i++) {
        sizes[i].size = objects[i].size;
        list[i] = (struct radeon_bo_list){.robj = &sizes[i], .gpu_offset = objects[i].address};
    }

    /* The checker tells only these two families apart. */
    struct radeon_device device = {header.is_cayman ? CHIP_CAYMAN : CHIP_CYPRESS, {{TILE_CONFIG}, {TILE_CONFIG}}};
    struct radeon_cs_parser parser = {
        .rdev = &device,
        .family = device.family,
        .chunk_ib = &(struct radeon_cs_chunk){.length_dw = header.words},
        .chunk_relocs = &(struct radeon_cs_chunk){.length_dw = header.objects * LIST_ENTRY_WORDS},
        .relocs = list,
        .ib = {header.words, words},
        .cs_flags = RADEON_CS_KEEP_TILING_FLAGS,
    };
    if (evergreen_cs_parse(&parser) != 0) return EXIT_FAILURE;
    return fwrite(words, sizeof *words, header.words, stdout) == header.words ? EXIT_SUCCESS : EXIT_FAILURE;
}
