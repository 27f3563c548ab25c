//! The fences of OpenCL C, which libclc lacks for r600.

use inkwell::module::Module;

use super::mangle::Symbol;
use crate::diagnostic::Error;
use crate::llvm::Builder;
use crate::pipeline::optimizer::Optimizer;

const FENCES: [&str; 3] = ["mem_fence", "read_mem_fence", "write_mem_fence"];

pub(super) fn provide(_: &Optimizer, module: &Module<'_>, names: &[String]) -> Result<(), Error> {
    for function in super::wanted(module, names) {
        let name = function.name();
        if FENCES
            .map(|it| Symbol::new(it, "j"))
            .contains(&Symbol::parse(&name))
        {
            for call in function
                .calls()
                .into_iter()
                .filter(|call| call.ty().is_void())
            {
                Builder::before(call).fence();
                call.erase();
            }
        }
    }
    Ok(())
}
