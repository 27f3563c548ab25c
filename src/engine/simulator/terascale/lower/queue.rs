//! LDS instructions, and the output queue that holds their results.

use super::{ClauseLowering, RowPool};
use crate::engine::simulator::terascale::local::{LocalAccess, LocalStep, word_update};
use crate::engine::simulator::terascale::rows::LaneRow;
use crate::engine::simulator::terascale::step::AluAction;
use crate::isa::generated::terascale::Opcode;
use crate::isa::terascale::group::Group;
use crate::isa::terascale::instruction::Instruction;
use crate::isa::terascale::operand::LDS_OFFSET_FIELDS;
use crate::isa::terascale::tables::SourceRow;
use crate::runtime::Fault;

const WORD: LocalAccess = read(4, false);

const fn read(bytes: u32, is_signed: bool) -> LocalAccess {
    LocalAccess::Read { bytes, is_signed }
}

impl ClauseLowering<'_> {
    pub(super) fn local(
        &mut self,
        instruction: &Instruction,
        rows: [LaneRow; 3],
    ) -> Result<(), Fault> {
        use Opcode::*;
        let ([address, a, b], opcode) = (rows, instruction.opcode());
        let access = match opcode {
            LdsReadRet | LdsReadRelRet | LdsRead2Ret | LdsReadwriteRet => WORD,
            LdsByteReadRet | LdsUbyteReadRet => read(1, opcode == LdsByteReadRet),
            LdsShortReadRet | LdsUshortReadRet => read(2, opcode == LdsShortReadRet),
            LdsWrite | LdsWriteRel | LdsWrite2 => LocalAccess::Write { bytes: 4 },
            LdsShortWrite => LocalAccess::Write { bytes: 2 },
            LdsByteWrite => LocalAccess::Write { bytes: 1 },
            _ => {
                let unknown = || Fault::NotSimulated(opcode.row().name().into());
                LocalAccess::Update(word_update(opcode).ok_or_else(unknown)?)
            }
        };
        let bits = LDS_OFFSET_FIELDS.iter().rev();
        let distance = 4 * bits.fold(0, |high, &bit| high << 1 | instruction.get(bit));
        let second = match opcode {
            LdsWriteRel | LdsXchgRelRet | LdsReadRelRet => Some((access, address, distance)),
            LdsWrite2 | LdsXchg2Ret => Some((access, address, 64 * distance)),
            LdsRead2Ret => Some((WORD, a, 0)),
            LdsReadwriteRet => Some((LocalAccess::Write { bytes: 4 }, a, 0)),
            _ => None,
        };
        let results = [0, 1].map(|n| (n < opcode.row().queued).then(|| self.queue_row()));
        self.access(access, address, 0, [a, b], results[0]);
        if let Some((access, address, offset)) = second {
            self.access(access, address, offset, [b, b], results[1]);
        }
        if results[0].is_some() {
            self.queue.push_back(results);
        }
        Ok(())
    }

    pub(super) fn read_directly(&mut self, address: LaneRow) -> LaneRow {
        let into = self.temp_row();
        self.access(WORD, address, 0, [LaneRow::UNDEFINED; 2], Some(into));
        into
    }

    fn access(
        &mut self,
        access: LocalAccess,
        address: LaneRow,
        offset: u32,
        operands: [LaneRow; 2],
        into: Option<LaneRow>,
    ) {
        self.emit(AluAction::Local(Box::new(LocalStep {
            access,
            address,
            offset,
            operands,
            into,
        })));
    }

    fn queue_row(&mut self) -> LaneRow {
        self.queue_rows += 1;
        RowPool::nth(
            &mut self.pool.count,
            &mut self.pool.queue,
            self.queue_rows - 1,
        )
    }

    pub(super) fn queue_head(&self, source: &SourceRow) -> Result<LaneRow, Fault> {
        let head = self.queue.front().and_then(|it| it[source.value as usize]);
        head.ok_or_else(|| Fault::UnawaitedResult(format!("the empty queue {}", source.name())))
    }

    /// Pops both queues if the group says so. The popped rows stay valid through the group.
    pub(super) fn pop_queue(&mut self, group: &Group) {
        if self.queue.is_empty() {
            self.queue_rows = 0;
        }
        if group.queue_reads().1 {
            self.queue.pop_front();
        }
    }
}
