//! Lays a draw out as the memory and the dispatch that the simulator runs.

use std::ops::Range;

use super::inputs;
use crate::description::abi::{BufferSlot, NdRange};
use crate::description::device::shader::ShaderResources;
use crate::description::device::{Chip, Encoding};
use crate::description::generated::abi::{
    GPRS, RING_WORDS, SQ_BOOL_CONST, SQ_LOOP_CONST, SQ_VTX_CONSTANT_WORD2, STACK_ENTRIES,
};
use crate::engine::simulator::memory::{MapError, Memory};
use crate::engine::simulator::terascale::format::FOUR_FLOATS;
use crate::isa::generated::terascale::WordField;
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::operand::REGISTER_COUNT;
use crate::isa::terascale::program::{CONTROL_SIZE, Clause, PROGRAM_ALIGNMENT, Program};
use crate::isa::terascale::tables::Limits;
use crate::runtime::Dispatch;
use crate::runtime::shader::draw::{Resource, VECTOR_BYTES};
use crate::runtime::shader::{Draw, Shader};

/// The fetch buffer that stands for vertex buffer 0. No instruction can name it directly.
pub(in crate::engine::simulator::terascale) const VERTEX_BUFFERS: u32 =
    ShaderResources::get().resources;

/// Buffers lie this far apart, so that no offset leads from one into another.
const SPACING: u64 = 1 << 40;

/// Returns the dispatch, and the offset of the fetch shader in its code.
pub(super) fn bind<'a>(
    shader: &Shader<'a>,
    chip: Chip,
    draw: &Draw,
    memory: &mut Memory,
) -> Result<(Dispatch<'a>, Option<usize>), String> {
    let mut start = 0;
    let mut map = |name: &str, bytes: &[u8]| -> Result<Range<u64>, String> {
        start += SPACING;
        let mapped = memory.map_read_only(name, start, bytes);
        mapped.map_err(|error: MapError| error.to_string())?;
        Ok(start..start + bytes.len() as u64)
    };
    let (encoding, mut code) = (chip.processor().encoding(), shader.code.to_vec());
    let fetch_shader = draw.fetch_shader.as_deref();
    let fetch_shader = fetch_shader.map(|it| append(encoding, &mut code, it));
    let entry = map("the code", &code)?.start;

    let lanes = chip.wavefront_size();
    let range = NdRange::new(&[inputs::lanes_in(draw).next_multiple_of(lanes)], &[lanes]);
    let range = range.map_err(|error| error.to_string())?;
    let mut dispatch = Dispatch::new(shader.name, chip, entry, range)
        .time_limit(draw.time_limit)
        .register(SQ_BOOL_CONST, draw.boolean_constants);
    (dispatch.origin, dispatch.threads) = (shader.origin, draw.threads);
    let registers = REGISTER_COUNT as u32 - Limits::of(encoding).clause_temporaries;
    for (field, stated) in [
        (GPRS, shader.registers.or(Some(registers))),
        (STACK_ENTRIES, shader.stack_entries),
        (RING_WORDS, shader.scratch.map(|bytes| bytes / 4)),
    ] {
        let most = field.of(u32::MAX);
        dispatch = dispatch.with_field(field, stated.map_or(most, |it| it.min(most)));
    }
    for (&number, &value) in &draw.loop_constants {
        dispatch = dispatch.register(SQ_LOOP_CONST.at(number), value);
    }

    let mut fetched = Vec::new();
    for (&number, bytes) in &draw.constants {
        let addresses = map(&format!("constant buffer {number}"), bytes)?;
        let stride = VECTOR_BYTES as u32;
        dispatch = dispatch.bind(
            BufferSlot::ConstantBuffer,
            number,
            addresses.clone(),
            stride,
        );
        if !draw.resources.contains_key(&number) {
            fetched.push((number, addresses, stride));
        }
    }
    for (&number, resource) in &draw.resources {
        if let Resource::Buffer(buffer) = resource {
            let addresses = map(&format!("buffer {number}"), &buffer.bytes)?;
            fetched.push((number, addresses, buffer.stride));
        }
    }
    for (&number, buffer) in &draw.vertex_buffers {
        let addresses = map(&format!("vertex buffer {number}"), &buffer.bytes)?;
        fetched.push((VERTEX_BUFFERS + number, addresses, buffer.stride));
    }
    for (number, addresses, stride) in fetched {
        dispatch = dispatch
            .bind(BufferSlot::FetchBuffer, number, addresses, stride)
            .register(SQ_VTX_CONSTANT_WORD2.at(number), FOUR_FLOATS);
    }
    Ok((dispatch, fetch_shader.transpose()?))
}

/// Puts a fetch shader after `code`, and returns its offset. Its addresses, which count from its own
/// start, are moved along.
fn append(encoding: Encoding, code: &mut Vec<u8>, fetch_shader: &[u8]) -> Result<usize, String> {
    let start = code.len().next_multiple_of(PROGRAM_ALIGNMENT);
    // These bytes are no instruction, so a shader that runs past its end still faults.
    code.resize(start, 0x7f);
    code.extend(fetch_shader);
    for (offset, instruction) in Program::read(encoding, fetch_shader).control() {
        let has_address =
            |it: &Instruction| Clause::named_by(it, 0).is_some() || it.target().is_some();
        if let Some(instruction) = instruction.filter(has_address) {
            let moved = u32::try_from(instruction.address().saturating_add(start) / CONTROL_SIZE);
            let moved = (moved.ok())
                .and_then(|address| instruction.try_with(WordField::Addr, address))
                .ok_or("an address in the fetch shader lies outside it")?;
            let bytes = code[start + offset..].iter_mut();
            bytes.zip(moved.encode()).for_each(|(to, byte)| *to = byte);
        }
    }
    Ok(start)
}
