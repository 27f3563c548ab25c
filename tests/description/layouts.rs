//! Data layouts without LLVM.

use proptest::prelude::*;
use proptest::sample::select;
use radeon_target::{AddressSpace, DataLayout, Dialect, LayoutSubject, Subtarget, Type};

use crate::{chip, golden_json, golden_rows, seeded};

#[test]
fn historical_layouts_print_back_byte_for_byte() {
    let layouts = golden_json("layouts.json");
    assert_eq!(layouts["layouts"].as_array().unwrap().len(), 13);
    for layout in layouts["layouts"].as_array().unwrap() {
        let text = layout["string"].as_str().unwrap();
        let parsed = DataLayout::parse(text).unwrap();
        assert_eq!(parsed.to_string(), text);
        assert_eq!(
            parsed
                .measure(Type::Vector(&Type::Integer(8), 3))
                .unwrap()
                .size(),
            4
        );
    }
    let spaces = layouts["address_spaces"].as_array().unwrap();
    let current = spaces
        .iter()
        .find(|it| it["current_for_devices_json"] == true)
        .unwrap();
    for space in AddressSpace::ALL {
        assert_eq!(
            current["numbers"][space.name()].as_u64(),
            space.number(Dialect::Amdil).map(u64::from)
        );
    }
}

#[test]
fn every_chip_has_the_layouts_that_llvm_gave() {
    let rows = golden_rows("llvm-layouts.tsv");
    assert_eq!(
        rows.len(),
        radeon_target::Chip::all().len() * (Dialect::ALL.len() - 1)
    );
    for row in rows {
        let gpu = Subtarget::from(chip(&row[0]));
        assert_eq!(
            gpu.data_layout(row[1].parse().unwrap()).as_str(),
            row[2],
            "{row:?}"
        );
    }
}

#[test]
fn structs_are_padded_and_impossible_types_have_no_size() {
    let layout = DataLayout::parse("e-p:32:32-p1:64:64-i64:64").unwrap();
    let fields = [
        Type::Integer(8),
        Type::Pointer(1),
        Type::Pointer(9),
        Type::Array(&Type::Integer(16), 3),
    ];
    let offsets = |ty| [0, 1, 2, 3].map(|index| layout.field_offset(ty, index).unwrap());
    assert_eq!(offsets(Type::Struct(&fields)), [0, 8, 16, 20]);
    assert_eq!(offsets(Type::PackedStruct(&fields)), [0, 1, 9, 13]);
    assert_eq!(layout.measure(Type::Struct(&fields)).unwrap().size(), 32);
    assert_eq!(layout.field_offset(Type::Struct(&fields), 4), None);
    for ty in [
        Type::Integer(0),
        Type::Vector(&Type::Struct(&[]), 2),
        Type::Array(&Type::Integer(64), u64::MAX),
    ] {
        assert_eq!(layout.measure(ty), None);
    }
}

#[test]
fn a_bad_specification_is_named() {
    for spec in [
        "q",
        "i64",
        "i64:24",
        "i0:8",
        "i8:16",
        "i32:64:32",
        "p:32:32:32:64",
        "v99999999:8",
        "m:z",
        "ex",
        "",
    ] {
        let text = format!("e-{spec}-n32");
        assert_eq!(&text[DataLayout::parse(&text).unwrap_err().span()], spec);
    }
    assert!(DataLayout::parse("e-").is_err());
    assert!(DataLayout::parse(&["e"; 2000].join("-")).is_err());
}

#[test]
fn a_diff_says_what_changed_and_whether_sizes_move() {
    let changes = |a, b| {
        let diff = DataLayout::parse(a)
            .unwrap()
            .diff(&DataLayout::parse(b).unwrap());
        diff.changes()
            .iter()
            .map(|it| (it.subject(), it.moves_sizes()))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        changes("e-p:32:32:32-i8:8:8-v64:64:64-a0:0:64", "p0:32:32"),
        []
    );
    assert_eq!(changes("i64:64", ""), [(LayoutSubject::Integer(64), true)]);
    assert_eq!(
        changes("i32:32:64", ""),
        [(LayoutSubject::Integer(32), false)]
    );
    assert_eq!(
        changes("e", "E-A5"),
        [
            (LayoutSubject::Endianness, true),
            (LayoutSubject::AllocaSpace, false)
        ]
    );
    assert_eq!(
        changes("p:64:64-p3:32:32", "p:64:64"),
        [(LayoutSubject::Pointer(3), true)]
    );
}

fn layout_text() -> impl Strategy<Value = String> {
    let specs = vec![
        "e",
        "E",
        "p:32:32",
        "p:64:64:64",
        "p3:32:32",
        "i64:64",
        "i64:32",
        "i128:128",
        "i128:32:64",
        "i24:16",
        "i48:16",
        "i256:32",
        "f64:32",
        "v96:32",
        "v96:128",
        "a:0:64",
        "a0:32:32",
        "S32",
        "n8:16",
    ];
    prop::collection::vec(select(specs), 0..6).prop_map(|specs| specs.join("-"))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_prints_back_or_has_a_span_inside_it(text in "([epifvanSAm]{1,2}[0-9]{0,2}(:(8|32|64|0|é)){0,3}-?){0,4}") {
        match DataLayout::parse(&text) {
            Ok(layout) => prop_assert!(layout.to_string() == text && layout.diff(&layout).is_empty()),
            Err(error) => prop_assert!(text.get(error.span()).is_some()),
        }
    }

    #[test]
    fn sizes_move_exactly_when_the_diff_says_so(a in layout_text(), b in layout_text()) {
        let (a, b) = (DataLayout::parse(&a)?, DataLayout::parse(&b)?);
        let others = [Type::Pointer(0), Type::Pointer(3), Type::Float(64), Type::Vector(&Type::Float(32), 3), Type::Struct(&[])];
        let shape = |layout: &DataLayout, ty| layout.measure(ty).map(|it| (it.size(), it.align()));
        let moved = (1..=300).map(Type::Integer).chain(others).any(|ty| shape(&a, ty) != shape(&b, ty));
        prop_assert_eq!(a.diff(&b).moves_sizes(), moved || a.is_little_endian() != b.is_little_endian());
    }
}
