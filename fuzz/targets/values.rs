//! A type, a blank and numbers, as `run --arg` and test files give them.
#![no_main]

use radeon_target::emulate::DataType;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut parts = input.splitn(2, |&byte| byte == b' ');
    let name = String::from_utf8_lossy(parts.next().unwrap_or_default());
    if let Ok(ty) = name.parse::<DataType>()
        && let Ok(bytes) = ty.encode(parts.next().unwrap_or_default())
    {
        let spelled = ty.decode(&bytes);
        let again = ty.encode(spelled.join(" ")).unwrap();
        assert_eq!(ty.decode(&again), spelled);
    }
});
