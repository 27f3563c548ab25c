//! An object or a `.gsh` file, or bare code for the chip that the first byte chooses.
#![no_main]

use radeon_target::Chip;
use radeon_target::inspect::CompiledObject;
use radeon_target::isa::Assembler;
use radeon_target::isa::gcn::Instruction;
use radeon_target::isa::terascale::view::Program;
use radeon_target::machine_code::MachineCode;

/// Returns the listing.
fn read(code: &MachineCode) -> String {
    let mut text = Vec::new();
    code.write_listing(&mut text, true).unwrap();
    for routine in code.routines() {
        let mut listed = 0;
        let Ok(()) = routine.disassemble(|line| {
            assert!(line.text().is_ascii() && !line.text().is_empty());
            listed += line.bytes().len();
            Ok::<_, std::convert::Infallible>(())
        });
        assert_eq!(listed, routine.code().len());
        for finding in routine.verify() {
            assert!(finding.offset() <= routine.code().len());
        }
    }
    String::from_utf8(text).unwrap()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(object) = CompiledObject::parse(bytes) {
        if let Ok(code) = MachineCode::of_object(&object, object.chip()) {
            read(&code);
        }
    } else if let Some((&choice, code)) = bytes.split_first() {
        let chip = Chip::all().cycle().nth(choice.into()).unwrap();
        let text = read(&MachineCode::raw(code, chip));
        assert_eq!(
            Assembler::new(chip).verify(false).code(&text).unwrap(),
            code
        );
        let encoding = chip.processor().encoding();
        if let Ok(program) = Program::decode(encoding, code) {
            assert_eq!(program.encode().unwrap(), code);
        }
        if let Ok(decoded) = Instruction::decode(encoding, code) {
            let operands: Vec<_> = decoded.operands().collect();
            let modifiers: Vec<_> = decoded.modifiers().collect();
            let again = Instruction::new(encoding, decoded.info().name(), &operands, &modifiers);
            assert!(again.unwrap().operands().eq(operands));
        }
    }
});
