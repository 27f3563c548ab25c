/* A preload that stands between Mesa and its drm-shim, and hands the card's part to the test.
 *
 * The shim accepts every submission and does nothing. This sends each one down standard input,
 * which is a socket, and takes its buffers back once the test has played it: see submission.rs.
 * It also answers the questions that the shim cannot, and finds Clover's files below $RIG_ROOT. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

/* Linux's interface to the radeon driver, as far as it is used here. */
enum request { GEM_INFO = 0x5c, GEM_CREATE, GEM_MMAP, CS = 0x66, INFO, GEM_BUSY = 0x6a, GEM_VA, GEM_OP };
enum question { VA_START = 0x0e, IB_VM_MAX_SIZE, MAX_PIPES, TIMESTAMP, TILE_MODES = 0x16,
                MACRO_TILE_MODES = 0x18, BACKEND_MASK, BYTES_MOVED = 0x1d, VRAM_USAGE, GTT_USAGE };
enum chunk_kind { CHUNK_BUFFERS = 1, CHUNK_COMMANDS, CHUNK_FLAGS };
enum { VA_MAP = 1, VA_DONE = 0 };
struct gem_info { uint64_t gart, vram, visible_vram; };
struct gem_create { uint64_t size, alignment; uint32_t handle, domain, flags; };
struct gem_mmap { uint32_t handle, padding; uint64_t offset, size, mapping; };
struct gem_va { uint32_t handle, operation, vm, flags; uint64_t address; };
struct info { uint32_t question, padding; void *answer; };
struct chunk { uint32_t kind, count; const uint32_t *words; };
struct cs { uint32_t count, id; const struct chunk *const *chunks; uint64_t gart, vram; };
struct listed_buffer { uint32_t handle, read_domains, write_domain, flags; };

static struct buffer { uint64_t address, size; } buffers[1 << 16];

static int (*next_ioctl)(int, unsigned long, ...);
static int (*next_open)(const char *, int, ...);
static int (*next_stat)(const char *, struct stat *);
static int (*next_access)(const char *, int);

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "hook: cannot %s\n", what);
        abort();
    }
}

/* Done once, and early: Clover submits from a second thread while dlopen holds dlsym's lock. */
static void find_next(void) {
    if (next_access) return;
    next_ioctl = dlsym(RTLD_NEXT, "ioctl");
    next_open = dlsym(RTLD_NEXT, "open");
    next_stat = dlsym(RTLD_NEXT, "stat");
    next_access = dlsym(RTLD_NEXT, "access");
}

/* The paths of libclc and of clang's headers are built into Clover. */
static const char *rooted(const char *path, char room[PATH_MAX]) {
    static const char *const moved[] = {
        "/usr/lib/clc", "/usr/include/clc", "/usr/lib/llvm-15/", "/usr/lib/clang/15"};
    find_next();
    for (size_t i = 0; i < sizeof moved / sizeof *moved; i++) {
        if (strncmp(path, moved[i], strlen(moved[i])) == 0) {
            snprintf(room, PATH_MAX, "%s%s", getenv("RIG_ROOT"), path);
            return room;
        }
    }
    return path;
}

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
    va_end(rest);
    path = rooted(path, (char[PATH_MAX]){0});
    return next_open(path, flags, mode);
}

int stat(const char *path, struct stat *status) {
    path = rooted(path, (char[PATH_MAX]){0});
    return next_stat(path, status);
}

int access(const char *path, int mode) {
    path = rooted(path, (char[PATH_MAX]){0});
    return next_access(path, mode);
}

static struct buffer *buffer_of(uint32_t handle) {
    require(handle < sizeof buffers / sizeof *buffers, "track so many buffers");
    return &buffers[handle];
}

static void send_bytes(const void *bytes, size_t size) {
    require(send(STDIN_FILENO, bytes, size, 0) == (ssize_t)size, "reach the test");
}

static void send_number(uint64_t number) { send_bytes(&number, sizeof number); }

static void receive_bytes(void *bytes, size_t size) {
    require(recv(STDIN_FILENO, bytes, size, MSG_WAITALL) == (ssize_t)size, "hear from the test");
}

static void *map(int device, uint32_t handle) {
    struct gem_mmap request = {.handle = handle, .size = buffer_of(handle)->size};
    next_ioctl(device, _IOWR('d', GEM_MMAP, struct gem_mmap), &request);
    void *bytes = mmap(NULL, request.size, PROT_READ | PROT_WRITE, MAP_SHARED, device, request.mapping);
    require(bytes != MAP_FAILED, "map a buffer");
    return bytes;
}

/* Sends the ring, the commands and each buffer. The answer says which buffers changed, and how. */
static void submit(int device, const struct cs *cs) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct chunk chunks[CHUNK_FLAGS + 1] = {{0}};
    for (uint32_t i = 0; i < cs->count; i++) {
        require(cs->chunks[i]->kind <= CHUNK_FLAGS, "read a chunk of this kind");
        chunks[cs->chunks[i]->kind] = *cs->chunks[i];
    }
    const struct listed_buffer *list = (const void *)chunks[CHUNK_BUFFERS].words;
    size_t count = chunks[CHUNK_BUFFERS].count * sizeof(uint32_t) / sizeof *list;
    void *mappings[count + 1];

    pthread_mutex_lock(&lock);
    send_number(chunks[CHUNK_FLAGS].count > 1 ? chunks[CHUNK_FLAGS].words[1] : 0);
    send_number(chunks[CHUNK_COMMANDS].count * sizeof(uint32_t));
    send_bytes(chunks[CHUNK_COMMANDS].words, chunks[CHUNK_COMMANDS].count * sizeof(uint32_t));
    send_number(count);
    for (size_t i = 0; i < count; i++) {
        const struct buffer *buffer = buffer_of(list[i].handle);
        mappings[i] = map(device, list[i].handle);
        send_number(buffer->address);
        send_number(buffer->size);
        send_bytes(mappings[i], buffer->size);
    }
    for (size_t i = 0; i < count; i++) {
        uint8_t changed;
        receive_bytes(&changed, sizeof changed);
        if (changed) receive_bytes(mappings[i], buffer_of(list[i].handle)->size);
        munmap(mappings[i], buffer_of(list[i].handle)->size);
    }
    pthread_mutex_unlock(&lock);
}

/* radeonsi does not start without these answers. r600 must get no virtual addresses. */
static bool answer(const struct info *info) {
    const char *driver = getenv("MESA_LOADER_DRIVER_OVERRIDE"), *pipes = getenv("RIG_PIPES");
    bool is_gcn = driver && strcmp(driver, "radeonsi") == 0;
    uint32_t *word = info->answer;
    switch (info->question) {
    case VA_START: *word = 8 << 20; return is_gcn;
    case IB_VM_MAX_SIZE: *word = 64; return is_gcn;
    case MAX_PIPES: *word = pipes ? atoi(pipes) : 0; return pipes != NULL;
    case BACKEND_MASK: *word = 1; return true;
    case TILE_MODES: memset(word, 0, 32 * sizeof *word); return true;
    case MACRO_TILE_MODES: memset(word, 0, 16 * sizeof *word); return true;
    case TIMESTAMP: case BYTES_MOVED: case VRAM_USAGE: case GTT_USAGE:
        memset(word, 0, sizeof(uint64_t));
        return true;
    default: return false;
    }
}

int ioctl(int device, unsigned long request, ...) {
    va_list rest;
    va_start(rest, request);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    find_next();
    switch (_IOC_TYPE(request) == 'd' ? _IOC_NR(request) : 0) {
    case GEM_BUSY: case GEM_OP: return 0;
    case INFO: return answer(argument) ? 0 : next_ioctl(device, request, argument);
    case CS: submit(device, argument); return 0;
    case GEM_INFO: /* With the shim's 256 MiB, Clover says that the device has no OpenCL. */
        *(struct gem_info *)argument = (struct gem_info){1 << 30, 1 << 30, 1 << 30};
        return 0;
    case GEM_VA: {
        struct gem_va *va = argument;
        if (va->operation == VA_MAP) buffer_of(va->handle)->address = va->address;
        va->operation = VA_DONE;
        return 0;
    }
    case GEM_CREATE: {
        struct gem_create *create = argument;
        int result = next_ioctl(device, request, create);
        if (result == 0) *buffer_of(create->handle) = (struct buffer){.size = create->size};
        return result;
    }
    default: return next_ioctl(device, request, argument);
    }
}
