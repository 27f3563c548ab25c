/* As much of Linux as its evergreen_cs.c needs to run as a program. Each message goes to standard error. */
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define __user
#include <radeon_drm.h>
#include <radeon_family.h>
#include <radeon_reg.h>

typedef uint8_t u8;
typedef uint32_t u32;
typedef uint64_t u64;

#define printk(...) fprintf(stderr, __VA_ARGS__)
#define pr_err printk
#define DRM_ERROR printk
#define DRM_INFO printk
#define dev_err(device, ...) printk(__VA_ARGS__)
#define dev_warn dev_err
#define dev_warn_once dev_err
#define dev_warn_ratelimited dev_err
#define kzalloc(size, flags) calloc(1, size)
#define kfree free
#define ARRAY_SIZE(array) (sizeof(array) / sizeof *(array))
#define BUILD_BUG_ON(condition) _Static_assert(!(condition), #condition)
#define ALIGN(number, step) (((number) + (step) - 1) / (step) * (step))
#define round_up ALIGN
#define roundup ALIGN
#define DIV_ROUND_UP(number, step) (((number) + (step) - 1) / (step))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define roundup_pow_of_two(number) ((number) < 2 ? 1u : 2u << (31 - __builtin_clz((number) - 1)))
#define upper_32_bits(number) ((u32)((u64)(number) >> 32))
#define unlikely(condition) (condition)
#define fallthrough

struct radeon_bo { unsigned long size; };
struct radeon_bo_list { struct radeon_bo *robj; u64 gpu_offset; u32 tiling_flags; };
struct radeon_cs_chunk { u32 length_dw, *kdata; };
struct radeon_ib { u32 length_dw, *ptr; };
struct radeon_cs_packet { unsigned idx, type, reg, opcode, one_reg_wr; int count; };

struct radeon_device {
    enum radeon_family family;
    struct { struct { u32 tile_config; } evergreen, cayman; } config;
};

struct radeon_cs_parser {
    struct radeon_device *rdev;
    enum radeon_family family;
    struct radeon_cs_chunk *chunk_ib, *chunk_relocs;
    struct radeon_bo_list *relocs;
    struct radeon_ib ib;
    unsigned idx;
    u32 cs_flags;
    void *track;
};

#define radeon_bo_size(object) ((object)->size)
#define radeon_get_ib_value(parser, index) ((parser)->ib.ptr[index])

int evergreen_cs_parse(struct radeon_cs_parser *);
int radeon_cs_packet_parse(struct radeon_cs_parser *, struct radeon_cs_packet *, unsigned);
int radeon_cs_packet_next_reloc(struct radeon_cs_parser *, struct radeon_bo_list **, int);
bool radeon_cs_packet_next_is_pkt3_nop(struct radeon_cs_parser *);
bool r600_fmt_is_valid_color(u32);
bool r600_fmt_is_valid_texture(u32, enum radeon_family);
int r600_fmt_get_blocksize(u32);
int r600_fmt_get_nblocksx(u32, u32);
int r600_fmt_get_nblocksy(u32, u32);
unsigned r600_mip_minify(unsigned, unsigned);

/* Only displays, tiled surfaces and the copy engine's ring lead here. */
#define r600_cs_common_vline_parse(...) (abort(), 0)
#define r600_dma_cs_next_reloc(...) (abort(), 0)
#define evergreen_tiling_fields(...) abort()
