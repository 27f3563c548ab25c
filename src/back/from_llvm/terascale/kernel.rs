//! Translates one kernel or shader: its parameters and variables, and each kind of instruction.

use inkwell::module::Module;
use rustc_hash::FxHashMap;

use super::private::PrivateArrays;
use super::{ConstantData, floats, writes};
use crate::back::from_llvm::function::{Family, Translator};
use crate::back::from_llvm::instruction::{is_on_reals, unknown};
use crate::back::from_llvm::static_data::local_addresses;
use crate::back::from_llvm::{Translated, unsupported};
use crate::back::ir::Operand;
use crate::back::isel::integer::WideValue;
use crate::back::isel::{Op, ZERO};
use crate::back::terascale::arrays::{ArrayLayout, ArrayStorage};
use crate::back::terascale::ir::KernelIr;
use crate::back::terascale::ir::graphics::ShaderEntry;
use crate::back::terascale::isel::memory::{MemOperand, MemoryKind};
use crate::back::terascale::isel::{Selector, TeraScale};
use crate::common::diagnostic::{Cause, Diagnostic};
use crate::description::abi::{ArgumentKind, ArgumentLayout, Need};
use crate::description::device::shader::ShaderResources;
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Function, Layout, Opcode, Type, Value};
use crate::transforms::launch::{needs, notes, parameters};
use crate::transforms::provenance::Provenance;
use crate::transforms::soft_float::native::DoubleOperation;
use crate::transforms::target::Target;

/// The bias of pointers, since Clover puts the first buffer at offset 0. It preserves any alignment,
/// and leaves room for a pointer that steps below a buffer's start.
pub(super) const GLOBAL_BASE: u32 = 1 << 28;

pub(super) struct Kernel<'a> {
    /// `None` for a shader.
    pub arguments: Option<ArgumentLayout>,
    pub origins: &'a Provenance,
    pub arrays: FxHashMap<Value, ArrayStorage>,
    /// The storage that all private arrays share, if some pointer may point into any of them.
    pub frame: Option<ArrayStorage>,
    pub has_constant_data: bool,
    pub constant_data: &'a ConstantData,
}

impl Family for Kernel<'_> {
    type Lowering = TeraScale;

    fn compute(
        this: &mut Translator<Self>,
        value: Value,
        opcode: Opcode,
    ) -> Translated<Vec<WideValue>> {
        use Opcode::*;
        if let Some(operation) = DoubleOperation::of(this.target, value) {
            return this.each_lane(value, |this, inputs, _| {
                Some(operation.apply(&mut this.isel, inputs))
            });
        }
        let constant = Some(llvm::space(AddressSpace::Constant));
        let leaves = match opcode {
            LLVMCall => this.call(value),
            LLVMLoad | LLVMStore | LLVMFence | LLVMAtomicRMW | LLVMAtomicCmpXchg => {
                this.access(value, opcode)
            }
            LLVMGetElementPtr => this.element_address(value),
            // No pointer in another address space can reach constant data.
            LLVMAddrSpaceCast
                if this.family.has_constant_data
                    && value.operand(0).ty().scalar().space() == constant =>
            {
                Err(unknown(value))
            }
            _ if is_on_reals(opcode) => this.each_lane(value, |this, inputs, bits| {
                this.float(value, opcode, inputs, bits)
            }),
            _ => this.common(value, opcode),
        }?;
        this.check_table_reads()?;
        Ok(leaves)
    }

    /// A block that is given no edge returns.
    fn leave(_: &mut Translator<Self>, _: Value) -> Translated<()> {
        Ok(())
    }

    fn address(this: &mut Translator<Self>, global: Value) -> Option<WideValue> {
        let (start, _) = this.family.constant_data.range_of(global)?;
        Some(Operand::Constant(start).into())
    }

    fn memory(this: &Translator<Self>, pointer: Value) -> Option<MemoryKind> {
        this.memory_kind(pointer)
    }

    fn pointer_bias(this: &Translator<Self>, space: u32) -> u32 {
        let is_offset = space == this.target.processor().backend().implicit_arguments_space
            || ShaderResources::get().constant_spaces().contains(&space);
        match is_offset || llvm::null_is_all_ones(space) {
            true => 0,
            false => GLOBAL_BASE,
        }
    }

    fn update_real(
        isel: &mut Selector,
        name: &str,
        ty: Type,
        operands: [&WideValue; 2],
    ) -> Option<WideValue> {
        floats::on_floats(isel, name, &operands, 32).filter(|_| ty.is_float())
    }
}

impl<'a> Translator<'a, Kernel<'a>> {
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
                let tables = constant_data.0.bytes[..].into();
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
        let family = Kernel {
            arguments,
            origins: &private.origins,
            arrays: FxHashMap::default(),
            frame: (array_layout.arrays.first().map(|it| it.0)).filter(|_| private.sizes.is_mixed),
            has_constant_data: reachable
                .iter()
                .any(|&it| constant_data.range_of(it).is_some()),
            constant_data,
        };
        let mut this = Translator::new(target, Layout::of(module), isel, family);
        let (addresses, end) = local_addresses(this.layout, reachable, 0);
        for (variable, address) in addresses {
            this.define(variable, [Operand::Constant(address).into()]);
        }
        let local_bytes = (this.family.arguments.as_ref())
            .and_then(|it| notes::local_base(it, end))
            .unwrap_or(end);
        this.isel.function.frame.local_bytes = local_bytes;
        for (&slot, &(storage, address)) in private.slots.iter().zip(&array_layout.arrays) {
            this.define(slot, [Operand::Constant(address).into()]);
            this.family.arrays.insert(slot, storage);
        }
        this.read_parameters(kernel, local_bytes)?;
        this.translate_body(kernel)?;
        Ok(this.isel.finish())
    }

    /// The driver allocates local arguments from address 0, so they are moved up by `local_base`.
    fn read_parameters(&mut self, kernel: Function, local_base: u32) -> Translated<()> {
        let tests_null = needs::advice(kernel, Need::NonzeroAddresses).is_some();
        for (index, parameter) in kernel.parameters().into_iter().enumerate() {
            if !parameter.is_used() {
                continue;
            }
            let Some(arguments) = &self.family.arguments else {
                let words = self.isel.input(index as u8).map(WideValue::from);
                self.define(parameter, words);
                continue;
            };
            if kernel.passed_in_memory(index).is_some() {
                return Err(unsupported("a parameter that is passed by reference"));
            }
            let buffer = MemOperand::new(MemoryKind::Arguments, &ZERO.into(), 4);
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
            self.define(parameter, value);
        }
        Ok(())
    }

    /// A buffer argument from a runtime that passes 0 only for null.
    fn nullable(&mut self, offset: Operand) -> WideValue {
        let null = GLOBAL_BASE.wrapping_neg().into();
        self.isel.op(Op::IfZero, [offset, null, offset]).into()
    }
}
