; The first comparison succeeds, and the second fails.
.local_memory 256
TC BARRIER
  FETCH R2.xyzw, R4.z BUFFER(1) FORMAT(FMT_32_32_32_32) NUM_FORMAT(INT) TYPE(NO_OFFSET) MEGA MEGA_COUNT(16)
ALU BARRIER
  0 x: LSHL_INT R7.x, R0.x, 2
  1 x: LDS_WRITE R7.x, R2.x
  2 x: LDS_CMP_STORE R7.x, R2.x, R2.y
  3 x: LDS_CMP_STORE R7.x, R2.z, R2.w
  4 x: LDS_READ_RET R7.x
  5 x: MOV R3.x, LDS_OQ_A_POP
