//! Tests of invalid input, which tests/mesa cannot check against a driver.

use alloc::string::ToString;
use alloc::vec::Vec;

use super::ArgumentValue::{Address, Bytes, Local};
use super::*;
use crate::description::device::Processor;

fn abi(processor: &str) -> Abi {
    processor.parse::<Processor>().unwrap().abi()
}

#[test]
fn every_processor_has_a_convention() {
    for processor in Processor::all() {
        let pointer_bits = processor
            .data_layout(crate::description::layout::Dialect::Llvm22)
            .pointer_bits(1);
        assert_eq!(processor.abi().size_type().size() * 8, pointer_bits);
        assert_eq!(
            processor.abi().has_driver(),
            processor.libclc_file().is_some()
        );
    }
}

#[test]
fn only_opencls_types_parse() {
    assert_eq!(" half3 ".parse(), Ok(ValueType::new(8, 8).unwrap()));
    for name in ["float1", "float5", "bool2", "int99999999999", "4", ""] {
        assert!(name.parse::<ValueType>().is_err(), "{name}");
    }
    assert_eq!(ValueType::new(4, 3), None);
}

#[test]
fn sizes_that_overflow_are_refused() {
    let huge = ValueType::new(u32::MAX - 40, 1).unwrap();
    assert_eq!(
        (huge.array(2), ValueType::structure(&[huge, huge])),
        (None, None)
    );
    assert_eq!(
        abi("cypress").layout(&[ParameterType::Value(huge)]),
        Err(AbiError::TooLarge)
    );
}

#[test]
fn impossible_ranges_are_refused() {
    for (global, group) in [
        (&[][..], &[][..]),
        (&[1; 4], &[1; 4]),
        (&[8, 8], &[8]),
        (&[8], &[0]),
        (&[8], &[3]),
        (&[1 << 16], &[1 << 16]),
    ] {
        assert!(NdRange::new(global, group).is_err(), "{global:?} {group:?}");
    }
    assert!(
        NdRange::new(&[8], &[8])
            .unwrap()
            .with_offset(&[1, 1])
            .is_err()
    );
}

#[test]
fn values_must_match_their_parameters() {
    let int = ValueType::scalar(ScalarType::Int);
    let parameters = [
        ParameterType::Global,
        ParameterType::Value(int),
        ParameterType::Local(int),
    ];
    let (layout, range) = (
        abi("cypress").layout(&parameters).unwrap(),
        NdRange::new(&[1], &[1]).unwrap(),
    );
    for (values, message) in [
        (
            &[Address(0)][..],
            "the kernel has 3 parameters, but 1 arguments are given",
        ),
        (
            &[Address(1 << 32), Bytes(&[0; 4]), Local(4)],
            "argument 0 must take 4 bytes",
        ),
        (
            &[Address(0), Bytes(&[0; 8]), Local(4)],
            "argument 1 must take 4 bytes",
        ),
        (
            &[Address(0), Bytes(&[0; 4]), Address(4)],
            "argument 2 must be a size of local memory",
        ),
    ] {
        assert_eq!(
            layout.fill(&range, values).unwrap_err().to_string(),
            message
        );
    }
}

#[test]
fn a_value_that_mesa_lacks_displaces_those_that_it_loads_after_it() {
    use EntryValue::*;
    let registers =
        abi("bonaire").entry_registers(&[DispatchPacket, Queue, Arguments, GroupIdY, LocalIdZ]);
    let found: Vec<_> = registers
        .iter()
        .map(|it| (it.to_string(), it.is_set()))
        .collect();
    let expected = [
        ("s[0:1]", true),
        ("s[2:3]", false),
        ("s[4:5]", false),
        ("s6", true),
        ("v0", true),
        ("v1", true),
        ("v2", true),
    ];
    assert_eq!(
        found,
        expected.map(|(name, is_set)| (name.to_string(), is_set))
    );
}
