//! Text for the assembler of each instruction set.
#![no_main]

use radeon_target::inspect::CompiledObject;
use radeon_target::isa::{Assembler, Stage};
use radeon_target::machine_code::{GshShader, MachineCode};

/// Padding is all that a short text can ask for in bulk, and listing it shows nothing new.
const LONGEST_LISTED: usize = 1 << 14;

fn listing(code: &MachineCode) -> String {
    let mut text = Vec::new();
    code.write_listing(&mut text, false).unwrap();
    String::from_utf8(text).unwrap()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    for name in ["r600", "rv770", "cypress", "cayman", "tahiti", "bonaire"] {
        let chip = name.parse().unwrap();
        let (verifying, assembler) = (Assembler::new(chip), Assembler::new(chip).verify(false));
        let code = assembler.code(text);
        if let Err(error) = &code {
            assert!(text.is_char_boundary(error.offset()));
        }
        match code {
            Ok(code) if code.len() > LONGEST_LISTED => continue,
            Ok(code) => {
                let again = assembler.code(&listing(&MachineCode::raw(&code, chip)));
                assert_eq!(again, Ok(code));
            }
            Err(_) => {}
        }
        if let Ok(object) = verifying.object(text) {
            CompiledObject::parse(&object).unwrap();
        }
        if let Ok(shaders) = assembler.stage(Stage::Pixel).gsh_shaders(text) {
            let file = GshShader::write(&shaders);
            let object = CompiledObject::parse(&file).unwrap();
            listing(&MachineCode::of_object(&object, chip).unwrap());
        }
    }
});
