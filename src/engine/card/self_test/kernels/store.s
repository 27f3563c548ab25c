ALU BARRIER
  0 x: MOV R3.x, R4.x
    y: MULADD_UINT24 R3.y, R0.y, 256, R0.x
    z: MULADD_UINT24 R3.z, R1.y, 256, R1.x
  1 w: ADD_INT R3.w, CB0[0].z, 0x5a000000
