//! Calls. After inlining, only those of intrinsics are left.

use super::kernel::Kernel;
use crate::back::from_llvm::function::Translator;
use crate::back::from_llvm::intrinsic::is_on_floats;
use crate::back::from_llvm::{Translated, unsupported};
use crate::back::ir::Operand;
use crate::back::isel::integer::WideValue;
use crate::description::abi::LaunchValue;
use crate::llvm::Value;

impl Translator<'_, Kernel<'_>> {
    pub fn call(&mut self, call: Value) -> Translated<Vec<WideValue>> {
        let assembly = call.called().and_then(Value::assembly);
        // Empty inline assembly is only an optimisation barrier, and has done its work.
        if call.ty().is_void() && assembly.is_some_and(|text| text.trim().is_empty()) {
            return Ok(Vec::new());
        }
        let Some(name) = call.intrinsic_stem() else {
            return Err(match call.callee() {
                Some(callee) => unsupported(format_args!("a call of `{}`", callee.name())),
                None => unsupported("inline assembly, or a call through a pointer"),
            });
        };
        let full = format!("llvm.{name}");
        if self.isel.is_shader()
            && let Some(results) = self.graphics(call)?
        {
            Ok(results)
        } else if full == self.target.processor().backend().barrier {
            self.isel.barrier();
            Ok(Vec::new())
        } else if let Some(word) = self.launch_value(&full) {
            Ok(vec![word.into()])
        } else if is_on_floats(call, &name) {
            self.float_intrinsic(call, &name)
        } else {
            self.common_intrinsic(call, &name)
        }
    }

    /// An id, a size, or the address of the implicit arguments.
    fn launch_value(&mut self, name: &str) -> Option<Operand> {
        let (backend, abi) = (
            self.target.processor().backend(),
            self.target.processor().abi(),
        );
        if name == backend.implicit_arguments {
            let mut suffix = (self.family.arguments.as_ref()?.implicit_arguments())
                .skip(abi.data().prefix.len());
            return Some((suffix.next()?.offset() - abi.data().suffix.first()?.offset()).into());
        }
        let (stem, axis) = name.rsplit_once('.')?;
        let axis = ["x", "y", "z"].iter().position(|&it| it == axis)?;
        if stem == backend.local_id {
            return Some(self.isel.local_id(axis));
        } else if stem == backend.group_id {
            return Some(self.isel.group_id(axis));
        }
        let sizes = [
            (backend.local_size, LaunchValue::LocalSize),
            (backend.global_size, LaunchValue::GlobalSize),
            (backend.group_count, LaunchValue::GroupCount),
        ];
        let (_, value) = sizes.into_iter().find(|it| it.0 == stem)?;
        Some(self.isel.launch_size(value, axis))
    }
}
