; a + b and a * b go to `out`, and a * b + a to `work`.
TC BARRIER
  FETCH R2.xyzw, R4.z BUFFER(1) FORMAT(FMT_32_32_32_32) NUM_FORMAT(INT) TYPE(NO_OFFSET) MEGA MEGA_COUNT(16)
ALU BARRIER
  0 x: ADD_64 R3.x, R2.y, R2.w
    y: ADD_64 R3.y, R2.x, R2.z
  1 x: MUL_64 R7.x, R2.y, R2.w
    y: MUL_64 R7.y, R2.y, R2.w
    z: MUL_64 R7.z, R2.y, R2.w
    w: MUL_64 R7.w, R2.x, R2.z
  2 x: FMA_64 R8.x, R2.y, R2.w, R2.y
    y: FMA_64 R8.y, R2.y, R2.w, R2.y
    z: FMA_64 R8.z, R2.y, R2.w, R2.y
    w: FMA_64 R8.w, R2.x, R2.z, R2.x
  3 z: MOV R3.z, R7.x
    w: MOV R3.w, R7.y
vliw5 MEM_RAT_CACHELESS STORE_RAW RAT0, R8.xy__, R5 TYPE(WRITE_IND) BARRIER
vliw4 MEM_RAT_CACHELESS STORE_DWORD RAT0, R8.xy__, R5 TYPE(WRITE_IND) BARRIER
