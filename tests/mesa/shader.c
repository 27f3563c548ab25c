/* Has Mesa compile the compute shader whose GLSL is the argument. With R600_DEBUG=cs it prints the code. */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stdio.h>

int main(int count, const char *const arguments[]) {
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (count != 2 || !eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) {
        fputs("there is no shader, or no display\n", stderr);
        return 1;
    }
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        fputs("there is no context\n", stderr);
        return 1;
    }
    GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &arguments[1]);
    GLint is_linked;
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (!is_linked) {
        char log[4096];
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        fputs(log, stderr);
        return 1;
    }
    glUseProgram(program);
    glDispatchCompute(1, 1, 1);
    return 0;
}
