; Only the low words are kept.
TC BARRIER
  FETCH R2.xyzw, R4.z BUFFER(1) FORMAT(FMT_32_32_32_32) NUM_FORMAT(INT) TYPE(NO_OFFSET) MEGA MEGA_COUNT(16)
ALU BARRIER
vliw5   0 t: RECIP_64 R7.x, R2.y, R2.x
vliw4   0 x: RECIP_64 R7.x, R2.y, R2.x
vliw4     y: RECIP_64 R7.y, R2.y, R2.x
vliw4     z: RECIP_64 ____, R2.y, R2.x
  1 x: NOT_INT R3.x, R7.x
vliw5   2 t: RECIPSQRT_64 R7.x, R2.y, R2.x
vliw4   2 x: RECIPSQRT_64 R7.x, R2.y, R2.x
vliw4     y: RECIPSQRT_64 R7.y, R2.y, R2.x
vliw4     z: RECIPSQRT_64 ____, R2.y, R2.x
  3 y: NOT_INT R3.y, R7.x
vliw5   4 t: SQRT_64 R7.x, R2.y, R2.x
vliw4   4 x: SQRT_64 R7.x, R2.y, R2.x
vliw4     y: SQRT_64 R7.y, R2.y, R2.x
vliw4     z: SQRT_64 ____, R2.y, R2.x
  5 z: NOT_INT R3.z, R7.x
