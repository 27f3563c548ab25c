//! The IR as text, for `--print-after` and for tests. This is a kernel for TeraScale:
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

use super::{Block, BlockData, BranchTest, FunctionIr, Input, Inst, Kind, Operand, Uniform};

/// Larger constants are addresses, masks or floats, which read best in hexadecimal.
const MAX_DECIMAL: u32 = 4096;

const CHANNELS: [char; 4] = ['x', 'y', 'z', 'w'];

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
                    CHANNELS[usize::from(word % 4)]
                )
            }
            Operand::Parameter(word) => {
                write!(f, "param{}.{}", word / 4, CHANNELS[usize::from(word % 4)])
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

impl<K: Kind> Display for Inst<K> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.results.is_empty() {
            write!(f, "{} = ", comma_separated(&self.results))?;
        }
        let volatile = if self.is_volatile { "volatile " } else { "" };
        let text = format!("{volatile}{} {}", self.kind, comma_separated(&self.inputs));
        f.write_str(text.trim_end())
    }
}

impl<C: Display, T: Display> Display for BranchTest<C, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.condition, comma_separated(&self.inputs))
    }
}

/// A block's terminator, given its test and the text of each of its edges.
pub(crate) fn terminator(test: Option<impl Display>, edges: &[String]) -> String {
    match (test, edges) {
        (Some(test), _) => format!("branch {test}, {}", edges.join(", ")),
        (None, []) => "return".into(),
        (None, _) => format!("jump {}", edges.join(", ")),
    }
}

impl<K: Kind> BlockData<K> {
    pub(super) fn terminator_text(&self) -> String {
        let edges = self.edges.iter().map(|it| with_list(it.to, &it.values));
        terminator(self.test, &Vec::from_iter(edges))
    }
}

impl<K: Kind> Display for FunctionIr<K> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (vreg, preg) in &self.live_ins {
            writeln!(f, "live_in {vreg} = {preg}")?;
        }
        write!(f, "{}", self.frame)?;
        for (id, block) in &self.blocks {
            writeln!(f, "{}:", with_list(id, &block.parameters))?;
            (block.insts.iter()).try_for_each(|inst| writeln!(f, "    {inst}"))?;
            writeln!(f, "    {}", block.terminator_text())?;
        }
        Ok(())
    }
}
