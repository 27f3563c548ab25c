// Macros that the maths files share.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
// The analysis of each function counts on the roundings that are written.
#pragma OPENCL FP_CONTRACT OFF

#define BUILTIN __attribute__((overloadable))

// Defines name(x, pointer) for each address space, given name##_private(x, pointer).
#define SECOND_RESULT_IN(space, type, name, second)                                                \
    BUILTIN type name(type x, space second *out) {                                                 \
        second value;                                                                              \
        type result = name##_private(x, &value);                                                   \
        *out = value;                                                                              \
        return result;                                                                             \
    }
#define WITH_SECOND_RESULT(type, name, second)                                                     \
    SECOND_RESULT_IN(private, type, name, second)                                                  \
    SECOND_RESULT_IN(local, type, name, second)                                                    \
    SECOND_RESULT_IN(global, type, name, second)
