//! `radeon-target verify`

use radeon_target::report::VerifyReport;

use crate::disassemble::CodeInput;
use crate::{Context, Failure, output};

pub fn run(input: CodeInput, context: &Context) -> Result<(), Failure> {
    input.with_code(context, |code| {
        let report = VerifyReport::new(code);
        if context.json {
            output::json(&report)?;
        } else {
            output::print(&report);
        }
        match report.finding_count() {
            0 => Ok(()),
            1 => Err(input.refused("the code breaks a rule")),
            count => Err(input.refused(format_args!("the code breaks rules in {count} places"))),
        }
    })
}
