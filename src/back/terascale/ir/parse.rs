//! Reads the text that `print` writes. Only tests use it, so bad text panics.
//!
//! It does not verify what it reads, so a test can write invalid IR.

use std::fmt::Debug;
use std::str::FromStr;

use cranelift_entity::EntityRef;

use super::{
    BlockData, BranchTest, Inst, InstKind, KernelIr, PReg, Predicate, RegisterArray, ScratchWords,
};
use crate::back::ir::{Block, Edge, Input, Operand, VReg};
use crate::isa::generated::terascale::{OPCODES, Opcode, WordFormat};

pub(crate) fn parse(text: &str) -> KernelIr {
    let mut kernel = KernelIr::default();
    for line in text.lines() {
        let code = line.split(';').next().unwrap();
        let words = code.split(|it: char| " ,:()[]".contains(it));
        let words = Vec::from_iter(words.filter(|it| !it.is_empty()));
        match words[..] {
            [] | ["return"] => {}
            ["live_in", name, "=", place] => kernel.live_ins.push((vreg(name), preg(place))),
            ["scratch", all, "elements", arrays, "for", "arrays"] => {
                (kernel.frame.scratch_elements, kernel.frame.array_elements) =
                    (number(all), number(arrays));
            }
            [label, ref parameters @ ..] if label.starts_with("block") => {
                let id = kernel.blocks.push(BlockData {
                    parameters: parameters.iter().copied().map(vreg).collect(),
                    ..BlockData::default()
                });
                assert_eq!(id.to_string(), label, "blocks must be numbered in order");
            }
            _ => statement(kernel.blocks.values_mut().next_back().unwrap(), &words),
        }
    }
    let defined = kernel.blocks.values().flat_map(BlockData::defs);
    let defined = defined.chain(kernel.live_ins.iter().map(|it| it.0));
    kernel.vreg_count = defined.map(|it| it.index() + 1).max().unwrap_or(0);
    kernel
}

fn statement(block: &mut BlockData, words: &[&str]) {
    match *words {
        ["jump", ref targets @ ..] => block.edges = edges(targets).collect(),
        ["branch", name, a, b, ref targets @ ..] => {
            let (condition, inputs) = (Predicate(opcode(name, false)), [a, b].map(operand));
            block.test = Some(BranchTest { condition, inputs });
            block.edges = edges(targets).collect();
        }
        _ => block.insts.push(inst(words)),
    }
}

fn edges(words: &[&str]) -> impl Iterator<Item = Edge> {
    (words.chunk_by(|_, next| !next.starts_with("block"))).map(|edge| Edge {
        to: Block::new(number(&edge[0]["block".len()..])),
        values: edge[1..].iter().copied().map(operand).collect(),
    })
}

fn inst(words: &[&str]) -> Inst {
    let (results, words) = match words.iter().position(|&it| it == "=") {
        Some(equals) => (&words[..equals], &words[equals + 1..]),
        None => (&[][..], words),
    };
    let is_volatile = words[0] == "volatile";
    let (kind, inputs) = kind(&words[is_volatile.into()..]);
    Inst {
        inputs: inputs.iter().copied().map(input).collect(),
        results: results.iter().copied().map(vreg).collect(),
        is_volatile,
        ..Inst::new(kind, &[], &[])
    }
}

/// Also returns the words that follow it.
fn kind<'a>(words: &'a [&'a str]) -> (InstKind, &'a [&'a str]) {
    let array = |first, length| RegisterArray {
        first: preg(first),
        length: number(length),
    };
    let scratch = |element: &str, names| ScratchWords {
        element: (element != "indexed").then(|| number(element)),
        channels: channels(names),
    };
    let (kind, length) = match *words {
        ["fetch", buffer, bytes, "bytes", offset, access, ..] => {
            let (buffer, is_mutable) = (buffer.parse().unwrap(), access == "mutable");
            let (offset, bytes) = (number(offset), number(bytes));
            (
                InstKind::Fetch {
                    buffer,
                    offset,
                    bytes,
                    is_mutable,
                },
                6,
            )
        }
        ["write", name, names, ..] => {
            let (operation, channels) = (opcode(name, true), channels(names));
            (
                InstKind::Write {
                    operation,
                    channels,
                },
                3,
            )
        }
        ["read_array", first, length, ..] => (InstKind::ReadArray(array(first, length)), 3),
        ["write_array", first, length, ..] => (InstKind::WriteArray(array(first, length)), 3),
        ["read_scratch", at, names, ..] => (InstKind::ReadScratch(scratch(at, names)), 3),
        ["write_scratch", at, names, ..] => (InstKind::WriteScratch(scratch(at, names)), 3),
        ["spill", slot, ..] => (InstKind::Spill(number(slot)), 2),
        ["reload", slot, ..] => (InstKind::Reload(number(slot)), 2),
        ["barrier", ..] => (InstKind::Barrier, 1),
        ["fence", ..] => (InstKind::Fence, 1),
        ["wait", ..] => (InstKind::Wait, 1),
        _ => match opcode(words[0], false) {
            it if it.row().format == WordFormat::Lds => (InstKind::Local(it), 1),
            it if it.row().needs_doubles => (InstKind::Double(it), 1),
            it => (InstKind::Alu(it), 1),
        },
    };
    (kind, &words[length..])
}

/// Where two opcodes share a name, instruction selection uses the later.
fn opcode(name: &str, is_write: bool) -> Opcode {
    let mut rows = OPCODES.iter().filter(|row| row.name() == name);
    let row = rows.rfind(|row| (row.format == WordFormat::RatOperation) == is_write);
    row.unwrap_or_else(|| panic!("no opcode `{name}`")).opcode
}

fn input(word: &str) -> Input {
    Input {
        operand: operand(word.trim_matches(['-', '|'])),
        negate: word.starts_with('-'),
        absolute: word.ends_with('|'),
    }
}

fn operand(word: &str) -> Operand {
    match (word.strip_prefix("0x"), word.strip_prefix("arg")) {
        (Some(digits), _) => Operand::Constant(u32::from_str_radix(digits, 16).unwrap()),
        (_, Some(index)) => Operand::Argument(number(index)),
        _ if word == "constant_data" => Operand::ConstantDataOffset,
        _ if word.starts_with('v') => Operand::VReg(vreg(word)),
        _ => Operand::Constant(number(word)),
    }
}

fn vreg(word: &str) -> VReg {
    VReg::new(number(word.strip_prefix('v').unwrap()))
}

fn preg(word: &str) -> PReg {
    let (register, channel) = word.strip_prefix('R').unwrap().split_once('.').unwrap();
    PReg {
        register: number(register),
        channel: channels(channel).ilog2() as u8,
    }
}

fn channels(names: &str) -> u8 {
    names.chars().map(|it| 1 << "xyzw".find(it).unwrap()).sum()
}

fn number<T: FromStr<Err: Debug>>(word: &str) -> T {
    word.parse().expect(word)
}
