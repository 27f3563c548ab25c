// The instructions of Southern Islands and Sea Islands.

def GcnVgpr : RegisterClass<"v", 256, 32, [EncodingSouthernIslands, EncodingSeaIslands],
    "Vector registers (VGPRs)."> { let per_work_item = true; }
