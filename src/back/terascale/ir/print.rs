//! The instructions as text.

use std::fmt::{self, Display, Formatter};

use super::graphics::GraphicsOp;
use super::{Frame, InstKind, PReg, Predicate, channels_in};
use crate::isa::terascale::group::SLOT_NAMES;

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

impl Display for Predicate {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.row().name())
    }
}

impl Display for Frame {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (all, arrays) = (self.scratch_elements, self.array_elements);
        if all > 0 {
            writeln!(f, "scratch {all} elements, {arrays} for arrays")?;
        }
        Ok(())
    }
}
