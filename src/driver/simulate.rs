//! Compiling for the simulator.

use super::Compiler;
use crate::diagnostic::{Diagnostic, Error};
use crate::program::{Emit, Source};
use crate::simulate::simulator::{ObjectMaker, Simulator};
use crate::subtarget::Subtarget;

impl ObjectMaker for Compiler {
    fn make_object(
        &self,
        source: &Source,
        subtarget: &Subtarget,
    ) -> Result<(Vec<u8>, Vec<Diagnostic>), Error> {
        let output = self.compile(source, subtarget, Emit::Object)?;
        Ok((output.object().into(), output.into_diagnostics()))
    }
}

impl<'a> Simulator<'a> {
    /// A simulator that also takes OpenCL C and IR, and has `compiler` make objects of them.
    pub fn with_compiler(compiler: &'a Compiler) -> Self {
        let mut simulator = Simulator::new();
        simulator.maker = Some(compiler);
        simulator
    }
}
