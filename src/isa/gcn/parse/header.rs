//! LLVM's directive `.amd_kernel_code_t`, which spells out a kernel's header.

use alloc::vec::Vec;

use crate::description::generated::abi::{PRIVATE_ELEMENT_SIZE, RSRC1};
use crate::isa::assembler::error::{Error, Result, fail};
use crate::isa::assembler::output::Output;
use crate::isa::assembler::scanner::Scanner;
use crate::isa::generated::gcn_names::{HEADER_KEYS, STRINGS};

const END: &str = ".end_amd_kernel_code_t";

/// Reads the lines up to the directive's end.
pub(super) fn read<'a>(
    at: usize,
    scanner: &mut Scanner<'a>,
    output: &mut Output<'a>,
) -> Result<()> {
    let mut words = output.chip.processor().blank_header();
    // LLVM's assembler leaves these to the text.
    for offset in [RSRC1, PRIVATE_ELEMENT_SIZE]
        .iter()
        .filter_map(|it| it.header)
    {
        words[offset / 4] = 0;
    }
    while !scanner.eat_word(END) {
        if !scanner.at_end() {
            assign(&mut words, scanner, output)?;
            scanner.expect_end()?;
        }
        if !scanner.next_line() {
            fail!(at, "`{END}` is missing");
        }
    }
    output.emit(
        &Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes)),
        at,
    )
}

fn assign<'a>(words: &mut [u32], scanner: &mut Scanner<'a>, output: &mut Output<'a>) -> Result<()> {
    let (at, name) = (scanner.at, scanner.word());
    let keys = HEADER_KEYS
        .iter()
        .map(|&(name, first, width)| (name.of(STRINGS), first, width));
    let unknown = || Error::unknown(at, "key", name, keys.clone().map(|it| it.0));
    let (_, first, width) = keys.clone().find(|it| it.0 == name).ok_or_else(unknown)?;
    scanner.expect("=")?;
    let (at, value) = (scanner.at, output.expression(scanner)?);
    let (value, most) = (output.known(value, at)?, (1i128 << width) - 1);
    if !(-(most + 1) / 2..=most).contains(&value.into()) {
        fail!(at, "{name} is at most {most}");
    }
    for (bit, place) in (0..width).zip(usize::from(first)..) {
        let word = &mut words[place / 32];
        *word = *word & !(1 << (place % 32)) | ((value >> bit & 1) as u32) << (place % 32);
    }
    Ok(())
}
