//! Functions: their parameters, blocks and control flow.

use std::collections::{HashMap, HashSet};

use super::{HostProgram, Result, Unsupported};
use crate::engine::jit::runtime::ARGUMENTS;
use crate::llvm::{Block, Builder, Function, Kind, Opcode, Type, Value};
use crate::runtime::signature::{ParameterKind, Signature};

/// The translation of one function.
pub(super) struct Body<'p> {
    pub program: &'p mut HostProgram,
    pub builder: Builder,
    /// At the end of a block that runs before all others.
    pub prologue: Builder,
    /// The host's pointer to the work-item.
    pub item: Value,
    /// The host's value for each of the device's.
    pub values: HashMap<Value, Value>,
    /// For each device pointer, the host's pointer to its region.
    pub regions: HashMap<Value, Value>,
}

impl<'p> Body<'p> {
    pub fn new(program: &'p mut HostProgram, host: Function) -> Self {
        let (prologue, builder) = (
            Builder::at_end(host.append_block()),
            Builder::at_end(host.append_block()),
        );
        Body {
            program,
            builder,
            prologue,
            item: host.parameters()[0],
            values: HashMap::new(),
            regions: HashMap::new(),
        }
    }

    /// Makes this the function that reads the arguments and calls `kernel`.
    pub fn launch(self, kernel: Function, signature: &Signature) -> Result<()> {
        self.prologue.jump(self.builder.block());
        let region = self.call_prelude("locate", &[self.long(ARGUMENTS)]);
        let mut arguments = vec![self.item];
        for (device, parameter) in kernel.parameters().into_iter().zip(&signature.parameters) {
            let address = ARGUMENTS + parameter.offset;
            arguments.push(if parameter.kind == ParameterKind::ByReference {
                self.host_type(device.ty()).splat(address as i64)
            } else {
                let pointer = self.call_prelude(
                    "unchecked",
                    &[region, self.long(address), self.long(0), self.long(0)],
                );
                self.read(device.ty(), pointer, false)
            });
        }
        self.program.requirements.frame_bytes += 4 * signature.layout.size() as usize;
        self.builder
            .call_function(self.program.function(kernel), &arguments);
        self.builder.ret(None);
        Ok(())
    }

    pub fn translate(mut self, device: Function) -> Result<()> {
        let (host, start) = (self.builder.function(), self.builder.block());
        let mark = self.call_prelude("enter", &[]);
        for (index, (parameter, &argument)) in device
            .parameters()
            .into_iter()
            .zip(&host.parameters()[1..])
            .enumerate()
        {
            self.values.insert(parameter, argument);
            if let Some((ty, _)) = device.passed_in_memory(index) {
                self.copy_parameter(parameter, ty)?;
            }
        }

        let order = device.blocks_in_order();
        let blocks: HashMap<_, _> = order
            .iter()
            .map(|&block| (block, host.append_block()))
            .collect();
        self.builder.jump(blocks[&order[0]]);
        let (mut phis, mut seen) = (Vec::new(), HashSet::new());
        for &block in &order {
            seen.insert(block);
            self.builder.move_to(blocks[&block]);
            let mut instructions = block.instructions();
            let terminator = instructions
                .pop()
                .expect("a verified block has a terminator");
            for instruction in instructions {
                self.instruction(instruction)?;
                phis.extend((instruction.opcode() == Some(Opcode::LLVMPHI)).then_some(instruction));
            }
            if block
                .successors()
                .iter()
                .any(|successor| seen.contains(successor))
            {
                self.call_prelude("poll", &[]);
            }
            let successors: Vec<_> = block
                .successors()
                .iter()
                .map(|successor| blocks[successor])
                .collect();
            self.terminator(terminator, &successors, mark)?;
        }
        for phi in phis {
            for (value, from) in phi
                .incoming()
                .into_iter()
                .filter_map(|(value, from)| Some((value, *blocks.get(&from)?)))
            {
                let incoming = self.value(value)?;
                self.values[&phi].add_incoming(incoming, from);
                if let Some(&regions) = self.regions.get(&phi) {
                    regions.add_incoming(self.region(value)?, from);
                }
            }
        }
        self.prologue.jump(start);
        Ok(())
    }

    fn instruction(&mut self, instruction: Value) -> Result<()> {
        let ty = instruction.ty();
        // Without optimisation each value, and the temporaries behind it, may get a stack slot.
        let bytes = if ty.kind() == Kind::LLVMVoidTypeKind {
            0
        } else {
            self.program.layout.size(ty)
        };
        self.program.requirements.frame_bytes += 32 + 4 * bytes as usize;
        if let Some(value) = self.operation(instruction)? {
            self.values.insert(instruction, value);
        }
        if ty.kind() == Kind::LLVMPointerTypeKind {
            self.trace_region(instruction)?;
        }
        Ok(())
    }

    fn terminator(&mut self, terminator: Value, successors: &[Block], mark: Value) -> Result<()> {
        match (terminator.opcode(), successors) {
            (Some(Opcode::LLVMBr), &[to]) => self.builder.jump(to),
            (Some(Opcode::LLVMBr), &[then, otherwise]) => {
                let condition = self.value(terminator.condition())?;
                self.builder.branch(condition, then, otherwise)
            }
            (Some(Opcode::LLVMSwitch), [default, cases @ ..]) => {
                let selector = self.value(terminator.operand(0))?;
                self.builder
                    .switch_like(terminator, selector, *default, cases)
            }
            (Some(Opcode::LLVMRet), _) => {
                let result = terminator
                    .inputs()
                    .first()
                    .map(|&result| self.value(result))
                    .transpose()?;
                self.call_prelude("release", &[mark]);
                self.builder.ret(result)
            }
            (Some(Opcode::LLVMUnreachable), _) => {
                self.call_prelude("trap", &[]);
                self.builder.unreachable()
            }
            _ => return Err(Unsupported(format!("`{}`", terminator.printed()))),
        };
        Ok(())
    }

    pub fn operands(&mut self, user: Value) -> Result<Vec<Value>> {
        user.inputs()
            .into_iter()
            .map(|operand| self.value(operand))
            .collect()
    }

    /// Calls a function of `prelude.ll`, all of which take the work-item first.
    pub fn call_prelude(&self, name: &str, arguments: &[Value]) -> Value {
        self.builder.call_function(
            self.program.prelude[name],
            &[&[self.item], arguments].concat(),
        )
    }

    pub fn host_type(&self, ty: Type) -> Type {
        self.program.layout.on_host(ty)
    }

    pub fn long(&self, value: u64) -> Value {
        self.builder.int(64).constant(value as i64)
    }
}
