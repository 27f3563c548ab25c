//! The IR as text, for `--print-after` and for tests. `parse` reads a kernel's back.
//!
//! ```text
//! live_in v0 = R0.x
//! block0:
//!     v1 = LSHL_INT v0, 2
//!     v2 = fetch[global_pool, 4 bytes, +0, mutable] v1
//!     branch PRED_SETGT_INT v2, arg9, block1(v2), block1(0)
//! block1(v3):
//!     write[STORE_RAW, x] v0, v3
//!     return
//! ```
//!
//! Names in capitals are the chip's opcodes. Source lines are left out.

use std::fmt::{self, Display, Formatter};

use super::graphics::{GraphicsOp, Uniform};
use super::{
    Block, BlockData, BranchTest, Input, Inst, InstKind, KernelIr, Operand, PReg, channels_in,
};
use crate::isa::terascale::group::SLOT_NAMES;

/// Larger constants are addresses, masks or floats, which read best in hexadecimal.
const MAX_DECIMAL: u32 = 4096;

pub(crate) fn comma_separated(items: impl IntoIterator<Item = impl Display>) -> String {
    Vec::from_iter(items.into_iter().map(|it| it.to_string())).join(", ")
}

/// `block1(v2, 0)`, or just `block1`.
fn with_list(block: Block, items: &[impl Display]) -> String {
    match items {
        [] => block.to_string(),
        _ => format!("{block}({})", comma_separated(items)),
    }
}

fn channel_names(mask: u8) -> String {
    channels_in(mask)
        .map(|it| SLOT_NAMES[usize::from(it)])
        .collect()
}

impl Display for PReg {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "R{}.{}", self.register, channel_names(1 << self.channel))
    }
}

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Operand::VReg(vreg) => write!(f, "{vreg}"),
            Operand::Constant(bits @ ..=MAX_DECIMAL) => write!(f, "{bits}"),
            Operand::Constant(bits) => write!(f, "{bits:#x}"),
            Operand::Argument(word) => write!(f, "arg{word}"),
            Operand::Uniform(Uniform { buffer, word }) => {
                write!(
                    f,
                    "cb{buffer}.{}.{}",
                    word / 4,
                    channel_names(1 << (word % 4))
                )
            }
            Operand::Parameter(word) => {
                write!(f, "param{}.{}", word / 4, channel_names(1 << (word % 4)))
            }
            Operand::ConstantDataOffset => f.write_str("constant_data"),
        }
    }
}

impl Display for Input {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let sign = if self.negate { "-" } else { "" };
        let bar = if self.absolute { "|" } else { "" };
        write!(f, "{sign}{bar}{}{bar}", self.operand)
    }
}

impl Display for GraphicsOp {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        use GraphicsOp::*;
        match *self {
            Texture(it) => {
                let (name, normalized) = (it.opcode.row().name(), channel_names(it.normalized));
                write!(
                    f,
                    "{name}[texture {}, sampler {}, ",
                    it.resource, it.sampler
                )?;
                write!(f, "offsets {:?}, normalized {normalized}]", it.offsets)
            }
            ReadUniform(buffer) => write!(f, "read_uniform[cb{buffer}]"),
            Vector(opcode) | Kill(opcode) => f.write_str(opcode.row().name()),
            Export { kind, slot } => write!(f, "export[type {kind}, slot {slot}]"),
            Stream { buffer, first } => write!(f, "stream[{buffer}, +{first}]"),
        }
    }
}

impl Display for InstKind {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        use InstKind::*;
        let verb = match self {
            ReadArray(_) | ReadScratch(_) => "read",
            _ => "write",
        };
        match *self {
            Alu(opcode) | Double(opcode) | Local(opcode) => f.write_str(opcode.row().name()),
            Fetch {
                buffer,
                offset,
                bytes,
                is_mutable,
            } => {
                let access = if is_mutable { "mutable" } else { "constant" };
                write!(f, "fetch[{buffer}, {bytes} bytes, +{offset}, {access}]")
            }
            Write {
                operation,
                channels,
            } => {
                let (name, channels) = (operation.row().name(), channel_names(channels));
                write!(f, "write[{name}, {channels}]")
            }
            ReadArray(array) | WriteArray(array) => {
                write!(f, "{verb}_array[{}, {}]", array.first, array.length)
            }
            ReadScratch(words) | WriteScratch(words) => {
                let element = words.element.map_or("indexed".into(), |it| it.to_string());
                let channels = channel_names(words.channels);
                write!(f, "{verb}_scratch[{element}, {channels}]")
            }
            Graphics(operation @ GraphicsOp::Kill(_), _) => write!(f, "{operation}"),
            Graphics(operation, channels) => write!(f, "{operation}.{}", channel_names(channels)),
            Spill(slot) => write!(f, "spill[{slot}]"),
            Reload(slot) => write!(f, "reload[{slot}]"),
            Barrier => f.write_str("barrier"),
            Fence => f.write_str("fence"),
            Wait => f.write_str("wait"),
        }
    }
}

impl Display for Inst {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.results.is_empty() {
            write!(f, "{} = ", comma_separated(&self.results))?;
        }
        let volatile = if self.is_volatile { "volatile " } else { "" };
        let text = format!("{volatile}{} {}", self.kind, comma_separated(&self.inputs));
        f.write_str(text.trim_end())
    }
}

impl<T: Display> Display for BranchTest<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = self.opcode.row().name();
        write!(f, "{name} {}", comma_separated(&self.inputs))
    }
}

/// A block's terminator, given its test and the text of each of its edges.
pub(crate) fn terminator(test: Option<BranchTest<impl Display>>, edges: &[String]) -> String {
    match (test, edges) {
        (Some(test), _) => format!("branch {test}, {}", edges.join(", ")),
        (None, []) => "return".into(),
        (None, _) => format!("jump {}", edges.join(", ")),
    }
}

impl BlockData {
    pub(super) fn terminator_text(&self) -> String {
        let edges = self.edges.iter().map(|it| with_list(it.to, &it.values));
        terminator(self.test, &Vec::from_iter(edges))
    }
}

impl Display for KernelIr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (vreg, preg) in &self.live_ins {
            writeln!(f, "live_in {vreg} = {preg}")?;
        }
        let (all, arrays) = (self.scratch_elements, self.array_elements);
        if all > 0 {
            writeln!(f, "scratch {all} elements, {arrays} for arrays")?;
        }
        for (id, block) in &self.blocks {
            writeln!(f, "{}:", with_list(id, &block.parameters))?;
            (block.insts.iter()).try_for_each(|inst| writeln!(f, "    {inst}"))?;
            writeln!(f, "    {}", block.terminator_text())?;
        }
        Ok(())
    }
}
