//! Translates one kernel or shader: its parameters, variables, blocks and values.

use std::rc::Rc;

use inkwell::module::Module;
use rustc_hash::FxHashMap;

use super::constant_data::ConstantData;
use super::private::PrivateArrays;
use super::{Translated, shape, unsupported, writes};
use crate::back::ir::graphics::ShaderEntry;
use crate::back::ir::{self, Edge, KernelIr, Operand};
use crate::back::terascale::arrays::{ArrayLayout, ArrayStorage};
use crate::back::terascale::isel::integer::WideValue;
use crate::back::terascale::isel::memory::{MemOperand, MemoryKind};
use crate::back::terascale::isel::{Selector, edge};
use crate::common::diagnostic::{Cause, Diagnostic};
use crate::description::abi::{ArgumentKind, ArgumentLayout, Need};
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Block, Function, Layout, Opcode, Type, Value};
use crate::transforms::launch::{needs, notes, parameters};
use crate::transforms::provenance::Provenance;
use crate::transforms::target::Target;

/// A value flattened into scalars; see `shape`.
pub(super) type Leaves = Rc<[WideValue]>;

pub(super) struct KernelTranslator<'a> {
    pub target: &'a Target,
    pub layout: Layout,
    /// `None` for a shader.
    pub arguments: Option<ArgumentLayout>,
    pub isel: Selector,
    pub origins: &'a Provenance,
    pub arrays: FxHashMap<Value, ArrayStorage>,
    /// The storage that all private arrays share, if some pointer may point into any of them.
    pub frame: Option<ArrayStorage>,
    pub has_constant_data: bool,
    pub constant_data: &'a ConstantData,
    values: FxHashMap<Value, Leaves>,
    blocks: FxHashMap<Block, ir::Block>,
    /// For each edge, the incoming values of its target's phis.
    passed: FxHashMap<(Block, Block), Vec<Value>>,
}

impl<'a> KernelTranslator<'a> {
    /// `reachable` has the variables that the kernel uses.
    pub fn translate(
        target: &'a Target,
        module: &Module<'_>,
        (kernel, shader): (Function, Option<ShaderEntry>),
        reachable: &[Value],
        constant_data: &'a ConstantData,
        (private, array_layout): (&'a PrivateArrays, &ArrayLayout),
    ) -> Translated<KernelIr> {
        let (arguments, isel) = match shader {
            Some(entry) => {
                let tables = constant_data.bytes[..].into();
                (
                    None,
                    Selector::for_shader(target.chip, array_layout, entry, tables),
                )
            }
            None => {
                let arguments = parameters::layout(kernel, module, target.processor().abi());
                let arguments =
                    arguments.map_err(|it| Diagnostic::error(Cause::Input, it.to_string()))?;
                let path = writes::path_of(target, kernel, Layout::of(module));
                (
                    Some(arguments),
                    Selector::new(target.chip, array_layout, path),
                )
            }
        };
        let mut this = KernelTranslator {
            target,
            layout: Layout::of(module),
            arguments,
            isel,
            origins: &private.origins,
            arrays: FxHashMap::default(),
            frame: (array_layout.arrays.first().map(|it| it.0)).filter(|_| private.sizes.is_mixed),
            has_constant_data: reachable
                .iter()
                .any(|it| constant_data.addresses.contains_key(it)),
            constant_data,
            values: FxHashMap::default(),
            blocks: FxHashMap::default(),
            passed: FxHashMap::default(),
        };
        let end = this.place_local_variables(reachable);
        let local_bytes = (this.arguments.as_ref())
            .and_then(|it| notes::local_base(it, end))
            .unwrap_or(end);
        for (&slot, &(storage, address)) in private.slots.iter().zip(&array_layout.arrays) {
            this.set_address(slot, address);
            this.arrays.insert(slot, storage);
        }
        this.read_parameters(kernel, local_bytes)?;
        let blocks = kernel.blocks_in_order();
        for &block in &blocks {
            this.declare(block)?;
        }
        this.isel.jump(edge(this.blocks[&blocks[0]], &[]));
        for block in blocks {
            this.isel.move_to(this.blocks[&block]);
            for instruction in block.instructions() {
                (instruction.location().into_iter()).for_each(|it| this.isel.locate(it));
                let done = this.translate_instruction(instruction);
                let done = done.and_then(|()| this.check_table_reads());
                done.map_err(|it| it.at(instruction.location()))?;
            }
        }
        Ok(KernelIr {
            local_bytes,
            ..this.isel.finish()
        })
    }

    fn set_address(&mut self, pointer: Value, address: u32) {
        let address = WideValue::from(Operand::Constant(address));
        self.values.insert(pointer, Rc::new([address]));
    }

    /// Returns their total size, which has already been checked against the chip's limit.
    fn place_local_variables(&mut self, reachable: &[Value]) -> u32 {
        let local = Some(llvm::space(AddressSpace::Local));
        let variables =
            (reachable.iter()).filter(|it| it.is_variable() && it.ty().space() == local);
        let end = variables.fold(0u64, |end, &variable| {
            let ty = variable.value_type();
            let alignment = self.layout.alignment(ty).max(variable.alignment().into());
            let start = end.next_multiple_of(alignment);
            self.set_address(variable, start as u32);
            (start.saturating_add(self.layout.size(ty))).min(u32::MAX.into())
        });
        end as u32
    }

    /// The driver allocates local arguments from address 0, so they are moved up by `local_base`.
    fn read_parameters(&mut self, kernel: Function, local_base: u32) -> Translated<()> {
        let tests_null = needs::advice(kernel, Need::NonzeroAddresses).is_some();
        for (index, parameter) in kernel.parameters().into_iter().enumerate() {
            if !parameter.is_used() {
                continue;
            }
            let Some(arguments) = &self.arguments else {
                let words = self.isel.input(index as u8).map(WideValue::from);
                self.values.insert(parameter, words.into());
                continue;
            };
            if kernel.passed_in_memory(index).is_some() {
                return Err(unsupported("a parameter that is passed by reference"));
            }
            let buffer = MemOperand {
                kind: MemoryKind::Arguments,
                base: Operand::Constant(0),
                offset: 0,
                alignment: 4,
                is_volatile: false,
            };
            let argument = &arguments.arguments()[index];
            let (mem, kind) = (buffer.after(argument.offset()), argument.kind());
            let mut value = self.load(mem, parameter.ty())?;
            match kind {
                ArgumentKind::Local => {
                    value[0] = self.isel.add(&value[0], &Operand::from(local_base).into());
                }
                ArgumentKind::Global | ArgumentKind::Constant if tests_null => {
                    value[0] = self.nullable(value[0].low());
                }
                // clang makes it a pointer, but it is an integer.
                ArgumentKind::Sampler => value[0] = self.in_register(parameter.ty(), &value[0]),
                _ => {}
            }
            self.values.insert(parameter, value.into());
        }
        Ok(())
    }

    /// Adds a block, with a parameter for each leaf of its phis.
    fn declare(&mut self, block: Block) -> Translated<()> {
        let phis = block.phis();
        let widths = phis.iter().map(|it| self.widths(it.ty()));
        let widths = widths.collect::<Translated<Vec<_>>>()?;
        let (id, parameters) = self.isel.add_block(&widths.concat());
        let mut parameters = parameters.into_iter();
        for (index, (phi, widths)) in phis.into_iter().zip(widths).enumerate() {
            let leaves = parameters.by_ref().take(widths.len()).collect();
            self.values.insert(phi, leaves);
            for (value, from) in phi.incoming() {
                // A phi names a block once for each of its edges.
                let passed = self.passed.entry((from, block)).or_default();
                passed.resize(index + 1, value);
            }
        }
        self.blocks.insert(block, id);
        Ok(())
    }

    pub fn widths(&self, ty: Type) -> Translated<Vec<u32>> {
        let leaves = shape::leaves(self.layout, ty)?;
        Ok(leaves.iter().map(|it| it.bits).collect())
    }

    fn translate_instruction(&mut self, instruction: Value) -> Translated<()> {
        use Opcode::*;
        match instruction.opcode() {
            Some(LLVMPHI | LLVMAlloca | LLVMRet | LLVMUnreachable) => {}
            Some(LLVMBr) => match self.edges(instruction)?[..] {
                [ref then, ref otherwise] => {
                    let condition = self.scalar(instruction.condition())?.low();
                    (self.isel).branch(condition, then.clone(), otherwise.clone());
                }
                ref edges => self.isel.jump(edges[0].clone()),
            },
            Some(LLVMSwitch) => self.switch(instruction)?,
            _ => {
                let value = self.compute(instruction)?;
                self.values.insert(instruction, value.into());
            }
        }
        Ok(())
    }

    fn edges(&mut self, terminator: Value) -> Translated<Vec<Edge>> {
        let from = terminator.block();
        let edge_to = |to| {
            let mut leaves = Vec::new();
            for value in self.passed.get(&(from, to)).cloned().unwrap_or_default() {
                leaves.extend_from_slice(&self.value(value)?);
            }
            Ok(edge(self.blocks[&to], &leaves))
        };
        from.successors().into_iter().map(edge_to).collect()
    }

    /// Lowers a switch to a chain of comparisons.
    fn switch(&mut self, switch: Value) -> Translated<()> {
        let (selector, mut edges) = (self.scalar(switch.operand(0))?, self.edges(switch)?);
        let default = edges.remove(0);
        for (case, taken) in switch.cases().into_iter().zip(edges) {
            let case = self.scalar(case)?;
            let matches = self.isel.is_equal(&selector, &case);
            let (next, _) = self.isel.add_block(&[]);
            self.isel.branch(matches, taken, edge(next, &[]));
            self.isel.move_to(next);
        }
        self.isel.jump(default);
        Ok(())
    }

    pub fn scalar(&mut self, value: Value) -> Translated<WideValue> {
        match &*self.value(value)? {
            [only] => Ok(only.clone()),
            _ => Err(unsupported(format_args!("`{}` in this place", value.ty()))),
        }
    }

    /// A constant is materialized at each use, since a constant expression may need instructions.
    pub fn value(&mut self, value: Value) -> Translated<Leaves> {
        if let Some(known) = self.values.get(&value) {
            return Ok(known.clone());
        }
        let (ty, refusal) = (value.ty(), || {
            unsupported(format_args!("`{}`", value.printed()))
        });
        if let Some(words) = value.constant_words() {
            return Ok(Rc::new([WideValue::from_fn(ty.bits(), |it| {
                words[it].into()
            })]));
        }
        if let Some(&address) = self.constant_data.addresses.get(&value) {
            return Ok(Rc::new([Operand::Constant(address).into()]));
        }
        if value.is_blank() {
            let widths = self.widths(ty)?.into_iter();
            let zeros = Vec::from_iter(widths.map(|bits| WideValue::constant(bits, 0)));
            return Ok(self.all_in_registers(ty, &zeros)?.into());
        }
        if value.is_constant() && value.opcode().is_some() {
            return Ok(self.compute(value)?.into());
        }
        self.widths(ty)?;
        let count = (ty.member_count().or(ty.lanes())).filter(|_| value.is_constant());
        let mut leaves = Vec::new();
        for index in 0..count.ok_or_else(refusal)? {
            leaves.extend_from_slice(&self.value(value.member(index).ok_or_else(refusal)?)?);
        }
        Ok(leaves.into())
    }
}
