/* A preload that makes the plain file $STAND_IN_NODE a node of the radeon driver. It reads each ioctl by
 * Linux's own headers, and has the test answer it over the socket $STAND_IN_SOCKET: see stand_in/node.rs. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define __user
#include <radeon_drm.h>

enum call { VERSION, QUERY, CAPACITY, CREATE, CLOSE, MAP, SUBMIT, WAIT };
struct question { uint64_t call, numbers[2]; };
struct answer { uint64_t error, numbers[2]; char name[16]; };

static int test = -1;

static void transmit(const void *bytes, size_t size) {
    if (test < 0) {
        const char *path = getenv("STAND_IN_SOCKET");
        struct sockaddr_un address = {.sun_family = AF_UNIX};
        if (!path || strlen(path) >= sizeof address.sun_path) abort();
        stpcpy(address.sun_path, path);
        test = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
        if (test < 0 || connect(test, (struct sockaddr *)&address, sizeof address) != 0) abort();
    }
    if (send(test, bytes, size, 0) != (ssize_t)size) abort();
}

static struct answer receive(void) {
    struct answer answer;
    if (recv(test, &answer, sizeof answer, MSG_WAITALL) != sizeof answer) abort();
    return answer;
}

static struct answer ask(enum call call, uint64_t first, uint64_t second) {
    transmit(&(struct question){call, {first, second}}, sizeof(struct question));
    return receive();
}

static struct answer submit(const struct drm_radeon_cs *cs) {
    struct drm_radeon_cs_chunk chunks[RADEON_CHUNK_ID_FLAGS + 1] = {{0}};
    for (uint32_t i = 0; i < cs->num_chunks; i++) {
        const struct drm_radeon_cs_chunk *chunk = (void *)((uint64_t *)cs->chunks)[i];
        if (chunk->chunk_id > RADEON_CHUNK_ID_FLAGS) abort();
        chunks[chunk->chunk_id] = *chunk;
    }
    const uint32_t *flags = (void *)chunks[RADEON_CHUNK_ID_FLAGS].chunk_data;
    if (!flags || flags[0] != RADEON_CS_KEEP_TILING_FLAGS || flags[1] != RADEON_CS_RING_GFX) abort();
    struct drm_radeon_cs_chunk words = chunks[RADEON_CHUNK_ID_IB], list = chunks[RADEON_CHUNK_ID_RELOCS];
    size_t count = list.length_dw * sizeof(uint32_t) / sizeof(struct drm_radeon_cs_reloc);
    transmit(&(struct question){SUBMIT, {words.length_dw, count}}, sizeof(struct question));
    transmit((void *)words.chunk_data, words.length_dw * sizeof(uint32_t));
    for (size_t i = 0; i < count; i++) {
        const struct drm_radeon_cs_reloc *entry = (struct drm_radeon_cs_reloc *)list.chunk_data + i;
        uint32_t fields[] = {entry->handle, entry->read_domains, entry->write_domain};
        transmit(fields, sizeof fields);
    }
    return receive();
}

static uint64_t serve(unsigned long request, void *argument) {
    struct answer answer;
    switch (request) {
    case DRM_IOCTL_VERSION: {
        struct drm_version *version = argument;
        answer = ask(VERSION, 0, 0);
        version->version_major = answer.numbers[0];
        version->version_minor = answer.numbers[1];
        for (size_t i = 0; answer.name[i] && i < version->name_len; i++) version->name[i] = answer.name[i];
        version->name_len = strlen(answer.name);
        return answer.error;
    }
    case DRM_IOCTL_RADEON_INFO: {
        struct drm_radeon_info *info = argument;
        static const uint32_t known[] = {RADEON_INFO_DEVICE_ID, RADEON_INFO_ACCEL_WORKING2, RADEON_INFO_MAX_SE,
                                         RADEON_INFO_GPU_RESET_COUNTER};
        for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
            if (known[i] != info->request) continue;
            answer = ask(QUERY, i, 0);
            *(uint32_t *)info->value = answer.numbers[0];
            return answer.error;
        }
        return EINVAL;
    }
    case DRM_IOCTL_RADEON_GEM_INFO: {
        struct drm_radeon_gem_info *info = argument;
        answer = ask(CAPACITY, 0, 0);
        *info = (struct drm_radeon_gem_info){.gart_size = answer.numbers[0], .vram_size = answer.numbers[1]};
        return answer.error;
    }
    case DRM_IOCTL_RADEON_GEM_CREATE: {
        struct drm_radeon_gem_create *create = argument;
        if (create->initial_domain != RADEON_GEM_DOMAIN_GTT && create->initial_domain != RADEON_GEM_DOMAIN_VRAM) abort();
        answer = ask(CREATE, create->size, create->initial_domain == RADEON_GEM_DOMAIN_GTT);
        create->handle = answer.numbers[0];
        return answer.error;
    }
    case DRM_IOCTL_RADEON_GEM_MMAP: {
        struct drm_radeon_gem_mmap *map = argument;
        answer = ask(MAP, map->handle, 0);
        map->addr_ptr = answer.numbers[0];
        return answer.error;
    }
    case DRM_IOCTL_GEM_CLOSE: return ask(CLOSE, ((struct drm_gem_close *)argument)->handle, 0).error;
    case DRM_IOCTL_RADEON_CS: return submit(argument).error;
    case DRM_IOCTL_RADEON_GEM_WAIT_IDLE:
        return ask(WAIT, ((struct drm_radeon_gem_wait_idle *)argument)->handle, 0).error;
    default: return EINVAL;
    }
}

static bool is_node(int file) {
    const char *path = getenv("STAND_IN_NODE");
    struct stat own, node;
    return path && fstat(file, &own) == 0 && stat(path, &node) == 0 && own.st_dev == node.st_dev &&
           own.st_ino == node.st_ino;
}

int ioctl(int file, unsigned long request, ...) {
    va_list rest;
    va_start(rest, request);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    if (!is_node(file)) {
        int (*next)(int, unsigned long, ...) = dlsym(RTLD_NEXT, "ioctl");
        return next(file, request, argument);
    }
    uint64_t error = serve(request, argument);
    if (error == 0) return 0;
    errno = error;
    return -1;
}
