TC BARRIER
  FETCH R2.xyzw, R4.z BUFFER(1) FORMAT(FMT_32_32_32_32) NUM_FORMAT(INT) TYPE(NO_OFFSET) MEGA MEGA_COUNT(16)
ALU BARRIER
  0 x: FLT_TO_INT R3.x, R2.x
  1 y: FLT_TO_INT R3.y, -R2.y
  2 t: FLT_TO_UINT R3.z, R2.z
; A taken slot sends the second of these to the trans slot.
vliw5   3 w: MOV R7.w, 0
vliw5     t: FLT_TO_INT R3.w, R2.w
