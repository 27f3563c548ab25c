//! Each kernel's parameters as the source declared them.
//!
//! Later passes change their types and drop their names, and the module is serialised as bitcode between
//! stages. So they are read once, and stored as metadata of the kernel.

use inkwell::module::Module;

use crate::common::diagnostic::{Cause, Diagnostic, Error};
use crate::description::abi::{Abi, AbiError, ArgumentLayout, ParameterType, ValueType};
use crate::description::layout::AddressSpace;
use crate::llvm::{self, Function, Layout, ModuleExt, Value};
use crate::transforms::optimizer::Optimizer;
use crate::transforms::printf;

/// For each parameter its name, its type's name, its kind, its size and its type's alignment.
const RECORD: &str = "radeon_target.parameters";

/// The alignment assumed for a local pointer that states none: that of the chips' widest access.
const UNSTATED_ALIGNMENT: u32 = 16;

pub(crate) fn record(target: &Optimizer, module: &Module<'_>) -> Result<(), Error> {
    let int = module.int_type(32);
    for kernel in module.kernels() {
        let layout = read(kernel, module, target.processor().abi()).map_err(|error| {
            let error = Diagnostic::error(Cause::Input, error.to_string());
            error
                .in_kernel(kernel.name())
                .with_help("pass the data in a buffer")
        })?;
        let fields = layout.arguments().iter().flat_map(|argument| {
            let [kind, size, align] = argument.stored().map(|it| int.constant(it.into()));
            let [name, ty] = [argument.name(), argument.type_name()].map(|it| module.text_node(it));
            [name, ty, kind, size, align]
        });
        kernel.set_metadata(RECORD, &fields.collect::<Vec<_>>());
    }
    Ok(())
}

/// The argument buffer of `kernel`. A kernel that was added to a prepared module has no record, and its
/// signature is read instead.
pub(crate) fn layout(
    kernel: Function,
    module: &Module<'_>,
    abi: Abi,
) -> Result<ArgumentLayout, AbiError> {
    let mut layout = recorded(kernel, abi).map_or_else(|| read(kernel, module, abi), Ok)?;
    layout.prints = printf::prints(kernel);
    Ok(layout)
}

fn recorded(kernel: Function, abi: Abi) -> Option<ArgumentLayout> {
    let fields = kernel.metadata(RECORD)?;
    let parameters = fields
        .as_chunks()
        .0
        .iter()
        .map(|&[name, ty, kind, size, align]| {
            let number = |field: Value| Some(field.as_int()? as u32);
            let stored = [number(kind)?, number(size)?, number(align)?];
            Some((
                ParameterType::from_stored(stored)?,
                name.as_text()?,
                ty.as_text()?,
            ))
        });
    abi.named_layout(parameters.collect::<Option<_>>()?).ok()
}

fn read(kernel: Function, module: &Module<'_>, abi: Abi) -> Result<ArgumentLayout, AbiError> {
    let [names, type_names, base_types] = ["name", "type", "base_type"].map(|what| {
        kernel
            .metadata(&format!("kernel_arg_{what}"))
            .unwrap_or_default()
    });
    let parameters = kernel
        .parameters()
        .into_iter()
        .enumerate()
        .map(|(index, parameter)| {
            let text = |list: &[Value]| list.get(index)?.as_text();
            let base_type = text(&base_types).unwrap_or_default();
            let ty = classify(kernel, index, parameter, &base_type, Layout::of(module));
            let name = text(&names).unwrap_or_else(|| parameter.name());
            Ok((
                ty.ok_or(AbiError::TooLarge)?,
                name,
                text(&type_names).unwrap_or_default(),
            ))
        });
    abi.named_layout(parameters.collect::<Result<_, _>>()?)
}

/// `base_type` is OpenCL's name for the type, if the module has it.
fn classify(
    kernel: Function,
    index: usize,
    parameter: Value,
    base_type: &str,
    data: Layout,
) -> Option<ParameterType> {
    use AddressSpace::{Constant, Generic, Global, Local};
    let value = |ty, align: Option<u32>| {
        let align = align.or_else(|| data.alignment(ty).try_into().ok())?;
        ValueType::new(data.size(ty).try_into().ok()?, align).map(ParameterType::Value)
    };
    if let Some((ty, align)) = kernel.passed_in_memory(index) {
        return value(ty, align);
    }
    let ty = parameter.ty();
    let mut space = [Global, Generic, Constant, Local].into_iter();
    Some(
        match space.find(|&space| ty.space() == Some(llvm::space(space))) {
            Some(Local) => {
                let align = kernel
                    .parameter_alignment(index)
                    .unwrap_or(UNSTATED_ALIGNMENT);
                ParameterType::Local(ValueType::new(align, align)?)
            }
            Some(_) if base_type == "sampler_t" => ParameterType::Sampler,
            None if base_type == "sampler_t" && ty.int_width() == Some(32) => {
                ParameterType::Sampler
            }
            Some(_) if base_type.starts_with("image") && base_type.ends_with("_t") => {
                ParameterType::Image
            }
            Some(Constant) => ParameterType::Constant,
            Some(_) => ParameterType::Global,
            None => value(ty, None)?,
        },
    )
}
