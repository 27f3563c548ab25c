# Compiles saxpy.cl for two devices, and again whenever it or one of its headers changes.
cmake_minimum_required(VERSION 3.21)
project(kernels NONE)

find_program(RADEON_TARGET radeon-target REQUIRED)

set(source "${CMAKE_CURRENT_SOURCE_DIR}/saxpy.cl")
foreach(device IN ITEMS cypress tahiti)
  set(object "${CMAKE_CURRENT_BINARY_DIR}/saxpy.${device}.o")
  add_custom_command(
    OUTPUT "${object}"
    COMMAND "${RADEON_TARGET}" compile "${source}" -d ${device} -o "${object}" --deps
    DEPENDS "${source}"
    DEPFILE "${object}.d"
    VERBATIM)
  list(APPEND objects "${object}")
endforeach()

add_custom_target(kernels ALL DEPENDS ${objects})
