//! IR as text or bitcode. Only our own code runs: LLVM's parser is a worker's risk.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| radeon_target::codegen::fuzz_rewrites(bytes));
