//! The ports through which a group reads registers and constants.
//!
//! Operands arrive over three cycles. In each cycle every channel can be read from one register,
//! and an instruction's `BANK_SWIZZLE` says in which cycle each of its sources is read.

use crate::isa::generated::terascale::{SourceKind, WordField};
use crate::isa::terascale::group::{Member, TRANS, forwarded_slot};
use crate::isa::terascale::operand::{AluSource, RegisterChannel};
use crate::isa::terascale::tables::Limits;

/// For each value of `BANK_SWIZZLE`, the cycle of each source.
const VECTOR_CYCLES: [[u8; 3]; 6] = [
    [0, 1, 2],
    [0, 2, 1],
    [1, 2, 0],
    [1, 0, 2],
    [2, 0, 1],
    [2, 1, 0],
];
const TRANS_CYCLES: [[u8; 3]; 4] = [[2, 1, 0], [1, 2, 2], [2, 1, 2], [2, 2, 1]];

/// Every order in which an instruction in a slot can read its sources, by its `BANK_SWIZZLE`.
pub(crate) fn swizzles(slot: u8) -> &'static [[u8; 3]] {
    if slot == TRANS {
        &TRANS_CYCLES
    } else {
        &VECTOR_CYCLES
    }
}

/// Why an instruction cannot read its sources.
#[derive(Clone, Copy, Debug)]
pub(crate) enum PortConflict {
    ReservedSwizzle,
    /// The port is reading the first register in this cycle, and the second is wanted.
    Register(u8, RegisterChannel, RegisterChannel),
    /// The group reads more constants than it has ports for.
    Constants,
    /// The trans slot has three constants.
    TransConstants,
    /// The trans slot reads its constants first, and another source wants this cycle.
    TransCycle(u8),
}

/// The ports that the members of a group have taken so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ports {
    registers: [[Option<RegisterChannel>; 4]; 3],
    constants: [Option<(u16, bool, u8)>; 4],
}

impl Ports {
    pub fn reserve(&mut self, member: &Member) -> Result<(), PortConflict> {
        let instruction = &member.instruction;
        let (sources, limits) = (
            [0, 1, 2].map(|n| instruction.source(n)),
            Limits::of(instruction.encoding()),
        );
        let sources = &sources[..instruction.row().sources().len()];
        self.reserve_sources(
            sources,
            member.slot,
            instruction.get(WordField::BankSwizzle),
            limits,
        )
    }

    /// The same for an instruction that is not built yet.
    pub fn reserve_sources(
        &mut self,
        sources: &[AluSource],
        slot: u8,
        swizzle: u32,
        limits: &Limits,
    ) -> Result<(), PortConflict> {
        let cycles = swizzles(slot).get(swizzle as usize);
        let cycles = cycles.ok_or(PortConflict::ReservedSwizzle)?;
        let mut first_free_cycle = 0;
        if slot == TRANS {
            first_free_cycle = sources.iter().filter(|it| is_constant(it)).count() as u8;
            if first_free_cycle > 2 {
                return Err(PortConflict::TransConstants);
            }
        }
        for (n, &source) in sources.iter().enumerate() {
            let (register, cycle) = (source.register(), cycles[n]);
            if cycle < first_free_cycle && (register.is_some() || forwarded_slot(source).is_some())
            {
                return Err(PortConflict::TransCycle(cycle));
            }
            if let Some(register) = register {
                // A vector slot reads both factors of a square at once.
                let is_square = n == 1 && sources[0].register() == Some(register);
                if !is_square || slot == TRANS {
                    self.reserve_register(cycle, register)?;
                }
            } else if matches!(source.kind(), Some(SourceKind::Cache | SourceKind::File)) {
                self.reserve_constant(source, limits)?;
            }
        }
        Ok(())
    }

    fn reserve_register(&mut self, cycle: u8, wanted: RegisterChannel) -> Result<(), PortConflict> {
        let port = &mut self.registers[usize::from(cycle)][usize::from(wanted.channel)];
        match *port.get_or_insert(wanted) {
            read if read == wanted => Ok(()),
            read => Err(PortConflict::Register(cycle, read, wanted)),
        }
    }

    fn reserve_constant(&mut self, source: AluSource, limits: &Limits) -> Result<(), PortConflict> {
        let part = source.channel / limits.constant_port_channels;
        let wanted = (source.select, source.relative, part);
        let mut ports = self.constants[..limits.constant_ports].iter_mut();
        match ports.any(|it| *it.get_or_insert(wanted) == wanted) {
            true => Ok(()),
            false => Err(PortConflict::Constants),
        }
    }
}

fn is_constant(source: &AluSource) -> bool {
    use SourceKind::{Cache, File, Inline, Literal};
    matches!(source.kind(), Some(Cache | File | Inline | Literal))
}

/// The first member of a group that cannot read its sources.
pub(crate) fn first_conflict(members: &[Member]) -> Option<(&Member, PortConflict)> {
    let mut ports = Ports::default();
    members
        .iter()
        .find_map(|it| Some((it, ports.reserve(it).err()?)))
}
