//! Translates device IR to host IR, an instruction at a time.
//!
//! The host module is new, and the device's is not changed. A pointer becomes an integer of the
//! device's width, and address arithmetic follows the device's data layout. Each pointer is paired
//! with the region that it came from, and each access is checked against that region.
//!
//! Nothing that can cause undefined behaviour is carried over: no flags, metadata or poison. A
//! wrong kernel therefore gives a fault or some value, but cannot harm the process.
//!
//! - `body`: functions, blocks and control flow.
//! - `instruction`: arithmetic, casts and aggregates.
//! - `memory`, `call`, `intrinsic`: accesses, calls and intrinsics.
//! - `constant`: constants and global variables.
//! - `prelude.ll`: the checks that translated code calls.

mod body;
mod call;
mod constant;
mod instruction;
mod intrinsic;
mod memory;

use std::collections::HashMap;

use inkwell::module::Module;

use super::runtime::{self, CodeRequirements};
use crate::llvm::{self, Builder, Function, Layout, ModuleExt, Opcode, Type, Value};
use crate::runtime::RunError;
use crate::runtime::signature::Signature;
use body::Body;

/// The name of something that has no meaning on the host.
struct Unsupported(String);

type Result<T> = std::result::Result<T, Unsupported>;

pub(super) struct HostModule<'ctx> {
    pub module: Module<'ctx>,
    /// A [`runtime::Entry`].
    pub entry: Function,
    pub requirements: CodeRequirements,
}

/// What the functions of one translation share.
struct HostProgram {
    layout: Layout,
    bounds_checks: bool,
    /// The functions of `prelude.ll`.
    prelude: HashMap<String, Function>,
    /// The host's function for each of the device's that the kernel can reach.
    functions: HashMap<Function, Function>,
    untranslated: Vec<Function>,
    addresses: HashMap<Value, u64>,
    /// The functions whose address is taken.
    pointed_to: Vec<Function>,
    /// By the signature of an indirect call.
    resolvers: HashMap<Type, Function>,
    requirements: CodeRequirements,
}

/// Translates `kernel` and all that it uses.
pub(super) fn translate<'ctx>(
    device: &Module<'ctx>,
    kernel: Function,
    signature: &Signature,
    bounds_checks: bool,
) -> std::result::Result<HostModule<'ctx>, RunError> {
    let module = llvm::parse(
        device.get_context(),
        "prelude.ll",
        include_bytes!("prelude.ll"),
    )
    .map_err(RunError::Host)?;
    let mut program = HostProgram {
        layout: Layout::of(device),
        bounds_checks,
        prelude: module
            .functions()
            .into_iter()
            .map(|function| (function.name(), function))
            .collect(),
        functions: HashMap::new(),
        untranslated: Vec::new(),
        addresses: HashMap::new(),
        pointed_to: Vec::new(),
        resolvers: HashMap::new(),
        requirements: CodeRequirements {
            variables: Vec::new(),
            free_addresses: runtime::VARIABLES,
            frame_bytes: 0,
            has_calls: false,
            barriers: 0,
        },
    };
    let entry = program
        .translate(kernel, signature)
        .map_err(|Unsupported(what)| RunError::Unsupported {
            kernel: kernel.name(),
            what,
        })?;
    let builder = Builder::at_end(entry.blocks()[0]);
    for (name, address) in runtime::callbacks() {
        let declaration = program.prelude[name];
        declaration.replace_uses(builder.cast(
            Opcode::LLVMIntToPtr,
            builder.int(64).constant(address as i64),
            declaration.ty(),
        ));
    }
    Ok(HostModule {
        module,
        entry,
        requirements: program.requirements,
    })
}

impl HostProgram {
    fn translate(&mut self, kernel: Function, signature: &Signature) -> Result<Function> {
        // It has the signature of an entry: a work-item in, nothing out.
        let model = self.prelude["stop"];
        let entry = model.add_sibling("entry", model.value_type());
        Body::new(self, entry).launch(kernel, signature)?;
        while let Some(function) = self.untranslated.pop() {
            let host = self.functions[&function];
            Body::new(self, host).translate(function)?;
        }
        self.define_resolvers();
        Ok(entry)
    }

    /// The host's function for a defined one. It takes the work-item first.
    fn function(&mut self, device: Function) -> Function {
        if let Some(&host) = self.functions.get(&device) {
            return host;
        }
        let model = self.prelude["stop"];
        let own = device
            .parameters()
            .into_iter()
            .map(|parameter| self.layout.on_host(parameter.ty()));
        let parameters: Vec<Type> = model
            .parameters()
            .into_iter()
            .map(Value::ty)
            .chain(own)
            .collect();
        let result = self.layout.on_host(device.value_type().result());
        let host = model.add_sibling(
            &format!("device.{}", device.name()),
            result.function(&parameters),
        );
        host.make_internal();
        host.add_attribute("nounwind");
        self.functions.insert(device, host);
        self.untranslated.push(device);
        host
    }
}
