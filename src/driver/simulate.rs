//! Compiling for the simulator, and for a card.

use super::Compiler;
use crate::common::diagnostic::Error;
use crate::common::program::{Emit, Source};
use crate::description::subtarget::Subtarget;
use crate::engine::card::{Card, CardEngine};
use crate::engine::simulator::launch::{ObjectCompiler, Simulator};
use crate::runtime::Runs;

impl ObjectCompiler for Compiler {
    fn compile_object(
        &self,
        source: &Source,
        subtarget: &Subtarget,
    ) -> Result<(Vec<u8>, Runs), Error> {
        let output = self.compile(source, subtarget, Emit::Object)?;
        let runs = Runs::empty(output.diagnostics().into(), output.headers().into());
        Ok((output.object().into(), runs))
    }
}

impl<'a> Simulator<'a> {
    /// A simulator that also takes OpenCL C and IR, and has `compiler` make objects of them.
    pub fn with_compiler(compiler: &'a Compiler) -> Self {
        let mut simulator = Simulator::new();
        simulator.compiler = Some(compiler);
        simulator
    }
}

impl<'a> CardEngine<'a> {
    /// An engine that also takes OpenCL C and IR, and has `compiler` make objects of them.
    pub fn with_compiler(card: Card, compiler: &'a Compiler) -> Self {
        let mut engine = CardEngine::new(card);
        engine.compiler = Some(compiler);
        engine
    }
}
