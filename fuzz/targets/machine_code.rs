//! An object, or bare code for the chip that the first byte chooses.
#![no_main]

use radeon_target::Chip;
use radeon_target::inspect::CompiledObject;
use radeon_target::isa::gcn::Instruction;
use radeon_target::machine_code::MachineCode;

fn read(code: &MachineCode) {
    code.write_listing(std::io::sink(), true).unwrap();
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
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(object) = CompiledObject::parse(bytes) {
        if let Ok(code) = MachineCode::of_object(&object, object.chip()) {
            read(&code);
        }
    } else if let Some((&choice, code)) = bytes.split_first() {
        let chip = Chip::all().cycle().nth(choice.into()).unwrap();
        read(&MachineCode::raw(code, chip));
        let encoding = chip.processor().encoding();
        if let Ok(decoded) = Instruction::decode(encoding, code) {
            let operands: Vec<_> = decoded.operands().collect();
            let modifiers: Vec<_> = decoded.modifiers().collect();
            let again = Instruction::new(encoding, decoded.info().name(), &operands, &modifiers);
            assert!(again.unwrap().operands().eq(operands));
        }
    }
});
