//! The product of separate compilation, and its stored form. docs/abi.md gives the format.

use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::common::program::{IrFile, OptLevel};
use crate::description::subtarget::Subtarget;
use crate::object::wire::{WireReader, WireWriter};

const VERSION: u32 = 1;

/// A stored level is an index into this.
const LEVELS: [Option<OptLevel>; 7] = [
    None,
    Some(OptLevel::O0),
    Some(OptLevel::O1),
    Some(OptLevel::O2),
    Some(OptLevel::O3),
    Some(OptLevel::Os),
    Some(OptLevel::Oz),
];

/// A translation unit that has been compiled for one subtarget and not yet linked, or a library of
/// several. OpenCL calls these a compiled object and a library.
///
/// [`Compiler::compile_unit`](super::Compiler::compile_unit) makes one, and
/// [`Compiler::link`](super::Compiler::link) makes machine code of it.
#[derive(Clone, Debug)]
pub struct Unit {
    pub(super) device: String,
    pub(super) features: String,
    pub(super) is_library: bool,
    pub(super) members: Vec<Member>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

/// One source's IR, and those of its build options that act after the front end.
#[derive(Clone, Debug)]
pub(super) struct Member {
    pub(super) ir: IrFile,
    pub(super) opt_level: Option<OptLevel>,
    pub(super) exact_division: bool,
    pub(super) debug_info: bool,
}

impl Unit {
    /// The bytes with which a stored unit starts.
    pub const MAGIC: [u8; 8] = *b"\x7fRTUNIT\n";

    pub(super) fn new(subtarget: &Subtarget, members: Vec<Member>) -> Unit {
        Unit {
            device: subtarget.device_name().into(),
            features: subtarget.feature_string().to_string(),
            is_library: false,
            members,
            diagnostics: Vec::new(),
        }
    }

    /// The front end's warnings. A library has none, and they are not stored.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether it was compiled for this device with these features, and so can be linked for it.
    pub fn is_for(&self, subtarget: &Subtarget) -> bool {
        let identity = |it: &Subtarget| (it.chip(), it.feature_string().to_string());
        Subtarget::new(&self.device, &self.features)
            .is_ok_and(|own| identity(&own) == identity(subtarget))
    }

    /// Whether [`Compiler::link_library`](super::Compiler::link_library) made it.
    pub fn is_library(&self) -> bool {
        self.is_library
    }

    /// The stored form, which every later release reads. It holds LLVM bitcode, so linking it takes
    /// the same version of LLVM or a later one.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = WireWriter(Unit::MAGIC.into());
        writer.words(&[VERSION, self.is_library.into()]);
        writer.bytes(self.device.as_bytes());
        writer.bytes(self.features.as_bytes());
        writer.list(&self.members, |writer, member| {
            let level = LEVELS.iter().position(|&it| it == member.opt_level);
            writer.bytes(member.ir.name.as_bytes());
            writer.words(&[level.expect("every level is listed") as u32]);
            let flags = [
                member.ir.from_clang,
                member.exact_division,
                member.debug_info,
            ];
            writer.words(&flags.map(u32::from));
            writer.bytes(&member.ir.bytes);
        });
        writer.0
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. Its IR is not read until it is linked.
    ///
    /// # Errors
    ///
    /// If the bytes are something else, are damaged, or come from a later release's format.
    pub fn parse(bytes: &[u8]) -> Result<Unit, Error> {
        let refuse = |why: &str| {
            Error::from(Diagnostic::error(Cause::Input, why).with_help("compile its source again"))
        };
        let body = bytes.strip_prefix(&Unit::MAGIC);
        let mut reader = WireReader(body.ok_or_else(|| refuse("this is not a compiled unit"))?);
        let unit = match reader.word() {
            Some(VERSION) => read(&mut reader).filter(|_| reader.0.is_empty()),
            Some(later) if later > VERSION => {
                return Err(refuse(&format!(
                    "the unit is in format {later}, which needs a newer radeon-target"
                )));
            }
            _ => None,
        };
        unit.ok_or_else(|| refuse("the unit is truncated or damaged"))
    }
}

fn read(reader: &mut WireReader) -> Option<Unit> {
    Some(Unit {
        is_library: flag(reader)?,
        device: reader.text()?,
        features: reader.text()?,
        members: reader.list(read_member)?,
        diagnostics: Vec::new(),
    })
}

fn read_member(reader: &mut WireReader) -> Option<Member> {
    let (name, opt_level) = (reader.text()?, *LEVELS.get(reader.word()? as usize)?);
    let (from_clang, exact_division, debug_info) = (flag(reader)?, flag(reader)?, flag(reader)?);
    Some(Member {
        ir: IrFile {
            name,
            bytes: reader.bytes()?.into(),
            from_clang,
        },
        opt_level,
        exact_division,
        debug_info,
    })
}

fn flag(reader: &mut WireReader) -> Option<bool> {
    reader.word().filter(|&it| it <= 1).map(|it| it == 1)
}
