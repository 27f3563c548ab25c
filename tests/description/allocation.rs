//! Ordinary input allocates nothing.
#![expect(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use radeon_target::{Dialect, Subtarget, Type};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call is passed on to the system's allocator.
// SAFETY: every call goes on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller has promised what this asks.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller has promised what this asks.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations<T>(work: impl FnOnce() -> T) -> usize {
    let before = ALLOCATIONS.get();
    black_box(work());
    ALLOCATIONS.get() - before
}

#[test]
fn subtargets_and_layouts_do_not_allocate() {
    const FEATURES: &str = "+mwgs-3-64-1-1,+cal=139,+fp64";
    assert_eq!(allocations(|| Box::new(1)), 1);
    assert_eq!(
        allocations(|| Subtarget::legacy("cypress", FEATURES).unwrap()),
        0
    );
    for name in ["cypress", " Cape Verde ", "SI"] {
        assert_eq!(
            allocations(|| Subtarget::new(name, FEATURES).unwrap().validate().unwrap()),
            0
        );
        for &dialect in Dialect::ALL {
            let layout = || Subtarget::new(name, "").unwrap().data_layout(dialect);
            assert_eq!(
                allocations(|| layout().measure(Type::Vector(&Type::Float(32), 3))),
                0
            );
        }
    }
}

#[cfg(feature = "isa")]
#[test]
fn decoding_and_encoding_gcn_do_not_allocate() {
    use radeon_target::Encoding::SeaIslands;
    use radeon_target::isa::gcn::{Instruction, Operand};

    let bytes = [0xd8d8_0010_u32, 0x0100_0002]
        .map(u32::to_le_bytes)
        .concat();
    let decode = || Instruction::decode(SeaIslands, &bytes).unwrap();
    assert_eq!(allocations(|| decode().operands().last()), 0);
    let operands = [Operand::vector(1), Operand::vector(2)];
    let encode = || Instruction::new(SeaIslands, "ds_read_b32", &operands, &[]).unwrap();
    assert_eq!(allocations(encode), 0);
}
