use ::object::{Object, ObjectSection};

use super::super::{
    KernelResources, MachineFunction, ObjectParts, Reference, Symbol, Variables, finish,
};
use super::{BOTH, function};
use crate::back::ir::SourceLine;
use crate::back::ir::error::CodegenError;
use crate::common::diagnostic::Location;
use crate::description::device::Chip;
use crate::description::generated::abi::{EntryValue, Need};
use crate::emulate::Launch;
use crate::isa::Assembler;
use crate::object::machine_code::MachineCode;
use crate::object::{CompiledObject, description};
use crate::simulate::{BufferKind, Device, LoadedProgram, Simulator};

const ADDRESS: &str = "s_getpc_b64 s[8:9]\n s_add_u32 s8, s8, lit(0)\n s_addc_u32 s9, s9, lit(0)";

/// A function that starts with the address of a symbol in `s[8:9]`.
fn referring(
    chip: Chip,
    name: &str,
    (symbol, offset): (Symbol, i64),
    rest: &str,
) -> MachineFunction {
    let mut function = function(chip, &format!("{ADDRESS}\n{rest}"));
    function.name = name.into();
    function.blocks[0][1].reference = Some(Reference::Low(symbol, offset));
    function.blocks[0][2].reference = Some(Reference::High(symbol, offset));
    function
}

/// The object that the assembler makes of a kernel with the same resources.
fn assembled(chip: Chip) -> CompiledObject {
    let text = ".kernel k\n .argument p, global int\n .entry arguments\n .registers 1\n .scalar_registers 34\n .local_memory 600\n s_endpgm";
    CompiledObject::parse(&Assembler::new(chip).object(text).unwrap()).unwrap()
}

/// The kernel calls `outer`, which jumps through a table to `inner`, which loads through another.
fn parts(chip: Chip) -> ObjectParts {
    let load = "s_load_dwordx2 s[8:9], s[8:9], 0";
    let jump = format!("{load}\n s_setpc_b64 s[8:9]");
    let outer = referring(chip, "outer", (Symbol::ConstantData, 8), &jump);
    let fetch = format!("{load}\n s_load_dword s4, s[8:9], 2\n s_setpc_b64 s[30:31]");
    let mut inner = referring(chip, "inner", (Symbol::ConstantData, 16), &fetch);
    inner.locations = vec![Location::new("inner.cl".into(), 7)];
    inner.blocks[0][4].line = SourceLine(1);
    let store = "s_swappc_b64 s[30:31], s[8:9]\n s_load_dwordx2 s[0:1], s[0:1], 0
        s_mov_b32 s2, 4\n s_mov_b32 s3, 0xf000\n v_mov_b32 v0, s4
        buffer_store_dword v0, off, s[0:3], 0\n s_endpgm";
    let mut kernel = referring(chip, "k", (Symbol::Function(0), 0), store);
    let model = assembled(chip);
    let file = ::object::File::parse(model.elf()).unwrap();
    let described = file.section_by_name(description::SECTION).unwrap();
    kernel.kernel = Some(KernelResources {
        entry: vec![EntryValue::Arguments],
        scalar_registers: 32,
        local_bytes: 600,
        argument_bytes: model.kernels()[0].layout().unwrap().suffix_end(),
        ..KernelResources::default()
    });
    ObjectParts {
        functions: Vec::from([outer, kernel, inner].map(|it| finish(chip, &it).unwrap())),
        constant_data: Variables {
            bytes: [&[0, 0, 0, 0, 42][..], &[0; 19]].concat(),
            alignment: 8,
            symbols: vec![("numbers".into(), 0..8), ("table".into(), 8..24)],
            pointers: vec![(8, Symbol::Function(2), 0), (16, Symbol::ConstantData, -4)],
        },
        description: described.data().unwrap().into(),
        ..ObjectParts::default()
    }
}

fn parsed(parts: &ObjectParts, chip: Chip) -> CompiledObject {
    CompiledObject::parse(&parts.write(chip).unwrap()).unwrap()
}

fn run(object: &CompiledObject, chip: &str) -> Result<[u8; 4], String> {
    let mut device = Simulator::new().device(&chip.parse().unwrap());
    let program = LoadedProgram::load(&mut device, object).unwrap();
    let buffer = device.allocate("out", BufferKind::Global, 4).unwrap();
    let launch = Launch::new(&[1]).argument(buffer.into());
    program
        .launch(&mut device, &launch)
        .map_err(|it| it.to_string())?;
    let mut result = [0; 4];
    device.read(buffer, 0, &mut result).unwrap();
    Ok(result)
}

#[test]
fn calls_and_pointers_are_relocated_and_the_listing_assembles_again() {
    for name in BOTH {
        let chip = name.parse().unwrap();
        let object = parsed(&parts(chip), chip);
        assert_eq!(object.load_errors(), []);
        assert_eq!(object.functions(), ["outer", "inner"]);
        assert_eq!(
            object.kernels()[0].header(),
            assembled(chip).kernels()[0].header()
        );
        let clover = CompiledObject::parse(&object.to_clover().unwrap()).unwrap();
        assert_eq!(run(&clover, name), Ok([42, 0, 0, 0]));

        let (code, mut listing) = (MachineCode::of_object(&object, chip).unwrap(), Vec::new());
        code.write_listing(&mut listing, false).unwrap();
        let listing = String::from_utf8(listing).unwrap();
        let again = Assembler::new(chip).object(&listing).unwrap();
        assert_eq!(
            run(&CompiledObject::parse(&again).unwrap(), name),
            Ok([42, 0, 0, 0])
        );
        let bytes = Vec::from_iter(code.routines().iter().map(|it| it.code())).concat();
        assert_eq!(test_support::llvm_mc::assemble(name, &listing), bytes);
    }
}

#[test]
fn a_fault_in_a_function_has_its_line() {
    let chip = "tahiti".parse().unwrap();
    let mut parts = parts(chip);
    parts.constant_data.pointers[1].2 = 1 << 20;
    let fault = run(&parsed(&parts, chip), "tahiti").unwrap_err();
    assert!(fault.contains("inner.cl:7"), "{fault}");
}

#[test]
fn writable_variables_are_a_need_and_zeros_take_no_room() {
    let chip = "bonaire".parse().unwrap();
    for (number, section) in [(0, ".bss"), (9, ".data")] {
        let mut parts = parts(chip);
        parts.writable_data.bytes = vec![0, 0, 0, 0, number, 0, 0, 0];
        parts.constant_data.pointers[1].1 = Symbol::WritableData;
        let object = parsed(&parts, chip);
        assert_eq!(object.kernels()[0].needs(), [Need::WritableData]);
        assert_eq!(object.sections()[2].name(), section);
        assert_eq!(run(&object, "bonaire"), Ok([number, 0, 0, 0]));
    }
}

#[test]
fn what_no_header_or_relocation_holds_is_an_error() {
    let chip = "tahiti".parse().unwrap();
    let mut parts = parts(chip);
    parts.functions[1].kernel.as_mut().unwrap().scalar_registers = 103;
    assert_eq!(parts.write(chip), Err(CodegenError::Registers));
    for offset in [-64, 1 << 31, i64::MAX] {
        let function = referring(chip, "f", (Symbol::ConstantData, offset), "");
        assert!(matches!(
            finish(chip, &function),
            Err(CodegenError::Object(_))
        ));
    }
}
