/* Draws with OpenGL, for tests/mesa/shaders. Its arguments are a file of floats, and then for each
 * draw: a file of GLSL, `pixel` or `vertex`, and the sampler's minifying filter, wrap and comparison.
 *
 * A `pixel` draw is one triangle that covers the target, and a `vertex` draw one point for each of
 * its pixels. With RENDERS set, the textures are filled and each result is printed in hexadecimal. */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 16, PIXELS = SIDE * SIDE, LEVELS = 4, SHADOW_UNIT = 1, CASE_ARGUMENTS = 5 };

static float data[1 << 13];

static void fail(const char *what, const char *why) {
    fprintf(stderr, "%s: %s\n", what, why);
    exit(1);
}

static size_t read_file(const char *path, void *into, size_t room) {
    FILE *file = fopen(path, "rb");
    if (!file) fail(path, "cannot be opened");
    size_t size = fread(into, 1, room, file);
    fclose(file);
    return size;
}

/* The file's first line is its version, and the rest has both stages. */
static GLuint link_program(const char *path) {
    static char text[1 << 16], log[4096];
    text[read_file(path, text, sizeof text - 1)] = 0;
    char *rest = strchr(text, '\n');
    *rest++ = 0;
    GLuint program = glCreateProgram();
    GLint is_done;
    for (int is_vertex = 0; is_vertex < 2; is_vertex++) {
        const char *parts[] = {text, is_vertex ? "\n#define VERTEX\n" : "\n", rest};
        GLuint shader = glCreateShader(is_vertex ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        glShaderSource(shader, 3, parts, NULL);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &is_done);
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        if (!is_done) fail(path, log);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &is_done);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!is_done) fail(path, log);
    return program;
}

static void bind_texture(GLenum target) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    if (target != GL_TEXTURE_RECTANGLE) glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, LEVELS - 1);
}

/* Level n takes its texels from the data's float 1024 * n on. The sizes are those of `textures`. */
static void fill_textures(void) {
    const GLenum targets[] = {GL_TEXTURE_1D, GL_TEXTURE_1D_ARRAY, GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY,
                              GL_TEXTURE_3D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_RECTANGLE};
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++) bind_texture(targets[i]);
    glTexImage2D(GL_TEXTURE_RECTANGLE, 0, GL_RGBA32F, 16, 8, 0, GL_RGBA, GL_FLOAT, data);
    for (int n = 0; n < LEVELS; n++) {
        const float *texels = data + 1024 * n;
        int wide = 16 >> n, high = 8 >> n;
        glTexImage1D(GL_TEXTURE_1D, n, GL_RGBA32F, wide, 0, GL_RGBA, GL_FLOAT, texels);
        glTexImage2D(GL_TEXTURE_1D_ARRAY, n, GL_RGBA32F, wide, 3, 0, GL_RGBA, GL_FLOAT, texels);
        glTexImage2D(GL_TEXTURE_2D, n, GL_RGBA32F, wide, high, 0, GL_RGBA, GL_FLOAT, texels);
        glTexImage3D(GL_TEXTURE_2D_ARRAY, n, GL_RGBA32F, wide, high, 3, 0, GL_RGBA, GL_FLOAT, texels);
        glTexImage3D(GL_TEXTURE_3D, n, GL_RGBA32F, wide, high, high, 0, GL_RGBA, GL_FLOAT, texels);
        for (int face = 0; face < 6; face++)
            glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, n, GL_RGBA32F, high, high, 0, GL_RGBA,
                         GL_FLOAT, texels + 4 * high * high * face);
    }
    glActiveTexture(GL_TEXTURE0 + SHADOW_UNIT);
    bind_texture(GL_TEXTURE_2D);
    for (int n = 0; n < LEVELS; n++)
        glTexImage2D(GL_TEXTURE_2D, n, GL_DEPTH_COMPONENT32F, 16 >> n, 8 >> n, 0, GL_DEPTH_COMPONENT,
                     GL_FLOAT, data + 1024 * n);
}

/* Attributes 0 and 1 are floats. The others read the same bytes in other formats. */
static void bind_buffers(void) {
    static const struct { GLint size; GLenum type; GLboolean is_normalized; } formats[] = {
        {4, GL_FLOAT, 0}, {4, GL_FLOAT, 0}, {4, GL_UNSIGNED_BYTE, 1}, {2, GL_SHORT, 1}, {4, GL_BYTE, 0},
        {3, GL_FLOAT, 0}, {4, GL_UNSIGNED_INT_2_10_10_10_REV, 1}, {4, GL_INT_2_10_10_10_REV, 0},
        {GL_BGRA, GL_UNSIGNED_BYTE, 1}, {2, GL_HALF_FLOAT, 0}, {3, GL_UNSIGNED_INT_10F_11F_11F_REV, 0}};
    const size_t count = sizeof formats / sizeof *formats;
    GLuint array, buffer;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof data, data, GL_STATIC_DRAW);
    glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffer, 4096, 4096);
    for (size_t i = 0; i < count; i++)
        glVertexAttribPointer(i, formats[i].size, formats[i].type, formats[i].is_normalized, 32, (void *)(16 * i));
    glVertexAttribIPointer(count, 4, GL_SHORT, 32, NULL);
    for (size_t i = 0; i <= count; i++) glEnableVertexAttribArray(i);
}

static void bind_target(void) {
    GLuint target, frame;
    glGenRenderbuffers(1, &target);
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32UI, SIDE, SIDE);
    glGenFramebuffers(1, &frame);
    glBindFramebuffer(GL_FRAMEBUFFER, frame);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
    glViewport(0, 0, SIDE, SIDE);
}

static void bind_sampler(GLuint unit, GLint filter, GLint wrap, GLint comparison) {
    GLuint sampler;
    glGenSamplers(1, &sampler);
    glBindSampler(unit, sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, filter);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, filter & 1 ? GL_LINEAR : GL_NEAREST);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wrap);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wrap);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_R, wrap);
    glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_FUNC, comparison);
    if (unit == SHADOW_UNIT) glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

int main(int count, const char *const arguments[]) {
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    const int renders = getenv("RENDERS") != NULL;
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (count < 2 || !eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        fail("draw", "there is no data, or no display");
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        fail("draw", "there is no context");
    read_file(arguments[1], data, sizeof data);
    bind_target();
    bind_buffers();
    if (renders) fill_textures();
    for (const char *const *next = arguments + 2; next + CASE_ARGUMENTS <= arguments + count; next += CASE_ARGUMENTS) {
        GLuint program = link_program(next[0]), pixels[PIXELS * 4];
        glUseProgram(program);
        glUniform4fv(glGetUniformLocation(program, "u"), 64, data + 2048);
        glUniform4i(glGetUniformLocation(program, "n"), 1, 3, 7, 40);
        glUniform1i(glGetUniformLocation(program, "shadow"), SHADOW_UNIT);
        for (GLuint unit = 0; renders && unit <= SHADOW_UNIT; unit++)
            bind_sampler(unit, atoi(next[2]), atoi(next[3]), atoi(next[4]));
        if (renders) glClearBufferuiv(GL_COLOR, 0, (GLuint[]){0xd15ca2d, 0xd15ca2d, 0xd15ca2d, 0xd15ca2d});
        int is_points = strcmp(next[1], "vertex") == 0;
        glDrawArrays(is_points ? GL_POINTS : GL_TRIANGLES, 0, is_points ? PIXELS : 3);
        glFinish();
        if (renders) glReadPixels(0, 0, SIDE, SIDE, GL_RGBA_INTEGER, GL_UNSIGNED_INT, pixels);
        if (glGetError() != GL_NO_ERROR) fail(next[0], "OpenGL reports an error");
        for (int i = 0; renders && i < PIXELS * 4; i++) printf("%x%c", pixels[i], i + 1 < PIXELS * 4 ? ' ' : '\n');
    }
    /* radeonsi may still be compiling on another thread, which LLVM's destructors would crash. */
    _Exit(fflush(stdout) != 0);
}
