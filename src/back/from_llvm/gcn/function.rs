//! Translates one function: its parameters and variables, and each kind of instruction.

use rustc_hash::FxHashMap;

use super::launch::LaunchValue;
use super::program::Program;
use crate::back::from_llvm::function::{Family, Translator};
use crate::back::from_llvm::instruction::is_on_reals;
use crate::back::from_llvm::static_data::local_addresses;
use crate::back::from_llvm::{Translated, unsupported};
use crate::back::gcn::access::Memory;
use crate::back::gcn::generic::{FunctionInfo, Generic, GenericIr};
use crate::back::gcn::lower::{Accuracy, Gcn, MemOperand, Selector};
use crate::back::ir::{Block, Operand};
use crate::back::isel::edge;
use crate::back::isel::integer::WideValue;
use crate::description::abi::{ArgumentKind, ArgumentLayout};
use crate::llvm::{Function, Opcode, Type, Value};
use crate::transforms::attributes::keeps_subnormals;
use crate::transforms::launch::notes;
use crate::transforms::provenance::Provenance;

pub(super) type FunctionTranslator<'t, 'a> = Translator<'t, FunctionState<'a>>;

pub(super) struct FunctionState<'a> {
    pub program: &'a Program<'a>,
    pub function: Function,
    pub index: usize,
    /// For each function that has been compiled, how many registers of each bank a call of it may use.
    pub overwritten: &'a [[u32; 2]],
    /// For a kernel.
    pub arguments: Option<&'a ArgumentLayout>,
    pub origins: Provenance,
    /// The alias class of each parameter that is `noalias`.
    pub classes: FxHashMap<Value, u8>,
    /// Where the frame has the bytes that arrays of variable length have taken, if there are any.
    pub growth: Option<MemOperand>,
    /// The one block that returns. Its parameters are the words of the result.
    exit: Block,
}

impl Family for FunctionState<'_> {
    type Lowering = Gcn;

    fn compute(
        this: &mut Translator<Self>,
        value: Value,
        opcode: Opcode,
    ) -> Translated<Vec<WideValue>> {
        use Opcode::*;
        match opcode {
            LLVMCall => this.call(value),
            LLVMLoad | LLVMStore | LLVMFence | LLVMAtomicRMW | LLVMAtomicCmpXchg => {
                this.access(value, opcode)
            }
            LLVMGetElementPtr => this.element_address(value),
            LLVMAlloca => Ok(vec![this.grow_frame(value)?]),
            _ if is_on_reals(opcode) => this.real_instruction(value, opcode),
            _ => this.common(value, opcode),
        }
    }

    fn leave(this: &mut Translator<Self>, terminator: Value) -> Translated<()> {
        let exit = this.family.exit;
        let result = match terminator.operands().next() {
            Some(value) => this.packed(value)?,
            None => WideValue::constant(
                32 * this.isel.function.blocks[exit].parameters.len() as u32,
                0,
            ),
        };
        this.isel.jump(edge(exit, &[result]));
        Ok(())
    }

    fn address(this: &mut Translator<Self>, global: Value) -> Option<WideValue> {
        let (symbol, offset) = this.family.program.symbol_of(global)?;
        Some(this.isel.build(Generic::Address(symbol, offset), &[], 2))
    }

    fn memory(this: &Translator<Self>, pointer: Value) -> Option<Memory> {
        this.memory_of(pointer)
    }

    fn pointer_bias(_: &Translator<Self>, _: u32) -> u32 {
        0
    }

    fn update_real(
        isel: &mut Selector,
        name: &str,
        ty: Type,
        operands: [&WideValue; 2],
    ) -> Option<WideValue> {
        super::reals::apply(isel, name, &operands, Accuracy::default())
            .filter(|_| ty.lanes().is_none())
    }
}

impl<'a> FunctionTranslator<'a, 'a> {
    /// Also returns the bytes of local memory that come before a kernel's local arguments.
    pub fn translate(
        program: &'a Program<'a>,
        index: usize,
        overwritten: &'a [[u32; 2]],
    ) -> Translated<(GenericIr, u32)> {
        let (function, target) = (program.functions[index], program.target);
        let info = FunctionInfo {
            is_kernel: function.is_kernel(),
            keeps_subnormals: keeps_subnormals(function),
            ..FunctionInfo::default()
        };
        let instructions = function.instructions();
        let separate = function
            .parameters()
            .into_iter()
            .enumerate()
            .filter(|it| function.is_noalias(it.0));
        let family = FunctionState {
            program,
            function,
            index,
            overwritten,
            arguments: program.arguments[index].as_ref(),
            origins: Provenance::of(&instructions),
            classes: separate
                .map(|it| it.1)
                .zip((1..u8::BITS as u8).cycle())
                .collect(),
            growth: None,
            exit: Block::ENTRY,
        };
        let mut this = Translator::new(
            target,
            program.layout,
            Selector::for_function(program.chip, info),
            family,
        );
        function
            .location()
            .into_iter()
            .for_each(|it| this.isel.locate(it));
        let local_bytes = this.place_local_variables();
        this.place_arrays(&instructions)?;
        let result_words = this.packed_words(function.value_type().result())?;
        let (exit, result) = this.isel.add_block(&[32 * result_words as u32]);
        this.family.exit = exit;
        let result_address = match function.is_kernel() {
            true => this.read_arguments(local_bytes).map(|()| None)?,
            false => this.receive_arguments(result_words)?,
        };
        this.translate_body(function)?;
        this.isel.move_to(exit);
        this.return_from_function(&result[0], result_address);
        Ok((this.isel.finish_with_bits(), local_bytes))
    }

    fn place_local_variables(&mut self) -> u32 {
        let FunctionState {
            program, function, ..
        } = self.family;
        let reached = match function.is_kernel() {
            true => program.graph.reachable(function),
            false => program.graph.references(function).into(),
        };
        let (shared, own): (Vec<_>, Vec<_>) = reached
            .into_iter()
            .partition(|it| program.shared_locals.contains_key(it));
        let shared = Vec::from_iter(
            shared
                .into_iter()
                .map(|it| (it, program.shared_locals[&it])),
        );
        let end_of = |it: &(Value, u32)| {
            u32::try_from(u64::from(it.1) + self.layout.size(it.0.value_type())).unwrap_or(u32::MAX)
        };
        let (own, end) = local_addresses(
            self.layout,
            &own,
            shared.iter().map(end_of).max().unwrap_or(0),
        );
        for (variable, address) in shared.into_iter().chain(own) {
            self.define(variable, [Operand::Constant(address).into()]);
        }
        self.family
            .arguments
            .and_then(|it| notes::local_base(it, end))
            .unwrap_or(end)
    }

    /// The driver allocates local arguments from address 0, so they are moved up by `local_base`.
    fn read_arguments(&mut self, local_base: u32) -> Translated<()> {
        let kernel = self.family.function;
        for (index, parameter) in kernel
            .parameters()
            .into_iter()
            .enumerate()
            .filter(|it| it.1.is_used())
        {
            let argument = &self.family.arguments.expect("it is a kernel").arguments()[index];
            let (offset, kind) = (argument.offset(), argument.kind());
            let start = self.launch_value(LaunchValue::Arguments);
            let mem = MemOperand::new(Memory::CONSTANT, &start, 16).after(offset);
            let value = match kernel.passed_in_memory(index) {
                Some(_) if super::memory::is_global(parameter.ty()) => {
                    vec![self.isel.offset(&start, &[], offset.into())]
                }
                Some(_) if kind != ArgumentKind::Value => {
                    return Err(unsupported("a pointer that is passed by reference"));
                }
                Some((ty, alignment)) => vec![self.private_copy(mem, ty, alignment)],
                None if kind == ArgumentKind::Local => {
                    let address = self.isel.load(mem, 4);
                    vec![self.isel.offset(&address, &[], local_base.into())]
                }
                None => self.load(mem, parameter.ty())?,
            };
            self.define(parameter, value);
        }
        Ok(())
    }
}
