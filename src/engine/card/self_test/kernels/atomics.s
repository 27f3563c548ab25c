; All work-items add to the first word of `work`, and each has three other words to itself.
TC BARRIER
  FETCH R2.xyzw, R4.z BUFFER(1) FORMAT(FMT_32_32_32_32) NUM_FORMAT(INT) TYPE(NO_OFFSET) MEGA MEGA_COUNT(16)
ALU BARRIER
  0 x: LSHR_INT R7.x, CB0[2].w, 2
  1 x: ADD_INT R8.x, R5.x, 1
  2 x: ADD_INT R9.x, R5.x, 2
  3 x: ADD_INT R10.x, R5.x, 3
  ; The comparand is in w before Cayman, and in z there.
  4 x: MOV R11.x, R2.x
    y: MOV R11.y, 0
vliw5     z: MOV R11.z, 0
vliw4     z: MOV R11.z, R2.w
vliw5     w: MOV R11.w, R2.w
vliw4     w: MOV R11.w, 0
MEM_RAT ADD RAT0, R2.xyzw, R7 TYPE(WRITE_IND) BARRIER
MEM_RAT STORE_TYPED RAT0, R2.x___, R8 TYPE(WRITE_IND) BARRIER
MEM_RAT MAX_UINT RAT0, R2.xyzw, R9 TYPE(WRITE_IND) BARRIER
MEM_RAT CMPXCHG_INT RAT0, R11.xyzw, R10 TYPE(WRITE_IND) BARRIER
