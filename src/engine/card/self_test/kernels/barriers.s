; Each work-item reads the word of its mirror image in the group, which is in another wave.
.local_memory 1024
TC BARRIER
  FETCH R2.xyzw, R4.z BUFFER(1) FORMAT(FMT_32_32_32_32) NUM_FORMAT(INT) TYPE(NO_OFFSET) MEGA MEGA_COUNT(16)
ALU BARRIER
  0 x: LSHL_INT R7.x, R0.x, 2
  1 y: SUB_INT R7.y, 1020, R7.x
  2 x: LDS_WRITE R7.x, R2.x
  3 x: GROUP_BARRIER
ALU BARRIER
  0 x: LDS_READ_RET R7.y
  1 x: MOV R3.x, LDS_OQ_A_POP
