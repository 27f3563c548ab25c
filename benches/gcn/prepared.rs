//! The IR that a back end gets, kept as bitcode so that code can be generated from it many times.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};

use radeon_target::codegen::{Backend, Codegen, Emit, Options, Source};
use radeon_target::inkwell::context::Context;
use radeon_target::inkwell::memory_buffer::MemoryBuffer;
use radeon_target::inkwell::module::Module;
use radeon_target::inspect::CompiledObject;
use radeon_target::{Environment, Subtarget};
use test_support::work::processor_time;
use test_support::{apps, source};

use crate::Request;
use crate::heap;

pub struct PreparedIr {
    codegen: Codegen,
    bitcode: Vec<u8>,
}

/// An object, and what it took to generate and verify it.
pub struct Generated {
    pub object: CompiledObject,
    pub seconds: f64,
    /// The peak of Rust's heap, which does not include LLVM's.
    pub bytes: usize,
}

/// The bytes from `make`, which are kept in a file for `--cached`.
pub fn cached(
    request: &Request,
    (program, subtarget, what): (&str, &Subtarget, &str),
    make: impl FnOnce() -> Result<Vec<u8>, String>,
) -> Result<Vec<u8>, String> {
    let chip = subtarget.chip().unwrap();
    let file = test_support::path(&format!("target/tmp/gcn/{program}.{chip}.{what}"));
    if request.is_cached && file.exists() {
        return Ok(fs::read(file).unwrap());
    }
    let bytes = make()?;
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, &bytes).unwrap();
    Ok(bytes)
}

fn codegen(subtarget: &Subtarget, options: Options) -> Codegen {
    let options = options.environment(&Environment::from_env().unwrap());
    Codegen::with_options(subtarget, options).unwrap()
}

fn prepare(codegen: &Codegen, source: &Source) -> Result<Vec<u8>, String> {
    let context = Context::create();
    let module = codegen.load(&context, source);
    let prepared = (module.and_then(|it| codegen.prepare(it))).map_err(|it| it.to_string())?;
    let bitcode = prepared.module().write_bitcode_to_memory();
    Ok(bitcode.as_slice().into())
}

impl PreparedIr {
    pub fn new(source: &Source, subtarget: &Subtarget, options: Options) -> Result<Self, String> {
        let codegen = codegen(subtarget, options);
        let bitcode = prepare(&codegen, source)?;
        Ok(PreparedIr { codegen, bitcode })
    }

    /// That of a real program. The back ends get the same, but for the workarounds that LLVM's needs.
    pub fn of_program(
        request: &Request,
        program: &str,
        subtarget: &Subtarget,
        backend: Backend,
    ) -> Result<Self, String> {
        let codegen = codegen(subtarget, Options::new().backend(backend));
        let key = (program, subtarget, &*format!("{backend:?}.bc"));
        let bitcode = cached(request, key, || {
            prepare(&codegen, &source!(apps::app(program)))
        })?;
        Ok(PreparedIr { codegen, bitcode })
    }

    pub fn generate(&self) -> Result<Generated, String> {
        // Preparing the IR again would optimise it again, so it is linked into an empty prepared module.
        let context = Context::create();
        let empty = self.codegen.module(&context, "program");
        let prepared = self.codegen.prepare(empty).unwrap();
        let buffer = MemoryBuffer::create_from_memory_range_copy(&self.bitcode, "program");
        let module = Module::parse_bitcode_from_buffer(&buffer, &context).unwrap();
        prepared.module().link_in_module(module).unwrap();

        let emit = AssertUnwindSafe(|| self.codegen.emit(prepared, Emit::Object));
        let start = processor_time();
        let (output, bytes) = heap::peak_of(|| catch_unwind(emit));
        let seconds = (processor_time() - start).as_secs_f64();
        let output = output.map_err(|_| "the back end panicked")?;
        Ok(Generated {
            object: output.map_err(|it| it.to_string())?.describe().unwrap(),
            seconds,
            bytes,
        })
    }
}
