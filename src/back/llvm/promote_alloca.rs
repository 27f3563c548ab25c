//! The switch for `amdgpu-promote-alloca`, which moves private arrays to vectors or to local memory.
//!
//! Both back ends miscompile some of its results: see `entry` and `r600::arrays`.

use inkwell::module::Module;

use crate::llvm::ModuleExt;
use crate::transforms::attributes::FEATURES;
use crate::transforms::target::Target;

pub(super) fn disable(target: &Target, module: &Module<'_>) {
    let features = format!("{},-promote-alloca", target.subtarget.llvm_features());
    for function in module.definitions() {
        function.set_string_attribute(FEATURES, features.trim_start_matches(','));
    }
}
