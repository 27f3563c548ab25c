; Byte 1 of the work-item's first word, and the upper half of its second.
TC BARRIER
  FETCH R2.xyzw, R4.z BUFFER(1) FORMAT(FMT_32_32_32_32) NUM_FORMAT(INT) TYPE(NO_OFFSET) MEGA MEGA_COUNT(16)
ALU BARRIER
vliw5   0 x: AND_INT R7.x, R4.x, 0xff
vliw5     w: MOV R7.w, 0xff00
vliw5   1 x: LSHL_INT R7.x, R7.x, 8
vliw5   2 x: AND_INT R8.x, R2.x, 0xffff0000
vliw5     w: MOV R8.w, 0xffff0000
vliw5   3 x: ADD_INT R9.x, R5.x, 1
vliw5 MEM_RAT MSKOR RAT0, R7.xyzw, R5 TYPE(WRITE_IND) BARRIER
vliw5 MEM_RAT MSKOR RAT0, R8.xyzw, R9 TYPE(WRITE_IND) BARRIER
vliw4   0 x: ADD_INT R7.x, R4.w, 1
vliw4   1 x: MULADD_UINT24 R8.x, R5.x, 2, 3
vliw4 MEM_RAT STORE_BYTE RAT0, R4.x___, R7 TYPE(WRITE_IND) BARRIER
vliw4 MEM_RAT STORE_SHORT RAT0, R2.x___, R8 TYPE(WRITE_IND) BARRIER
