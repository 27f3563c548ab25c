; The frame of each kernel of the self-test. Each buffer has four words for each work-item, and `work`
; starts as a copy of `in`. A step's text finds:
;   R4.x  the work-item's index in the launch
;   R4.z  the address of its words in `in`, and R4.w that in `work`
;   R5.x  the index of its first word of `work` in the RAT
; It leaves its results in R3, which starts as zeros, or in `work`.
.kernel NAME
.argument out, global uint
.argument in, global uint
.argument work, global uint
ALU BARRIER
  0 x: MULADD_UINT24 R4.x, R1.x, CB0[1].z, R0.x
  1 y: MULADD_UINT24 R4.y, R1.y, CB0[1].w, R0.y
  2 z: MULADD_UINT24 R4.z, R1.z, CB0[2].x, R0.z
  3 y: MULADD_UINT24 R4.y, R4.z, CB0[1].x, R4.y
  4 x: MULADD_UINT24 R4.x, R4.y, CB0[0].w, R4.x
  5 y: MULADD_UINT24 R4.y, R4.x, 16, CB0[2].y
  6 z: MULADD_UINT24 R4.z, R4.x, 16, CB0[2].z
  7 w: MULADD_UINT24 R4.w, R4.x, 16, CB0[2].w
  8 x: LSHR_INT R5.x, R4.w, 2
  9 x: LSHR_INT R6.x, R4.y, 2
 10 x: MOV R3.x, 0
    y: MOV R3.y, 0
    z: MOV R3.z, 0
    w: MOV R3.w, 0
BODY
vliw5 MEM_RAT_CACHELESS STORE_RAW RAT0, R3.xyzw, R6 TYPE(WRITE_IND) BARRIER
vliw4 MEM_RAT_CACHELESS STORE_DWORD RAT0, R3.xyzw, R6 TYPE(WRITE_IND) BARRIER
NOP BARRIER
END_OF_PROGRAM
