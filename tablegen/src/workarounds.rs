//! The page in docs/ that lists LLVM's faults and their workarounds.

use std::fmt::Write;

use serde_json::Value;

use crate::Result;
use crate::records::{Record, Records};

const OPENING: &str = "\
# Workarounds for LLVM

Written by `scripts/regenerate` from `td/llvm.td`; do not edit.

These are the faults of LLVM's back ends that the pipeline avoids. The evidence is LLVM's output and the simulator, not a
card. A fault in **bold** gives wrong code and no error. Each named one has a program in `tests/data/errata/` that shows
it, and the workarounds are in `src/back/llvm/`. To *hide* a value is to compute it in a way that LLVM cannot see through.

The column LLVM has the versions in which that program shows the fault. Only 19 and 22 were searched for faults, and 23 was
not tried. So 20 and 21 are also taken to give the wrong code of either, and to have any other fault that both have. LLVM 23 is
taken to have the faults of 22.

Some workarounds change only the object. So give emitted IR back to `radeon-target`, not to `llc`. For the same reason
`--emit asm` says in its first line if the object differs from it; `disassemble` shows what runs. A kernel
that grows in the object moves the later kernels and tables, and its table of source lines is not adjusted.
";

pub fn page(records: &Records) -> Result<String> {
    let mut page = String::from(OPENING);
    let processors = records.of("Processor")?;
    for backend in records.of("Backend")? {
        let triple = backend.text("triple")?;
        writeln!(page, "\n## `{triple}`\n")?;
        writeln!(
            page,
            "| Erratum | LLVM | Fault | Workaround |\n|---|---|---|---|"
        )?;
        let own = Vec::from_iter(processors.iter().filter(|it| is_of(it, backend)));
        for erratum in records.of("Erratum")? {
            let mut affected = own.clone();
            affected.retain(|it| has(it, erratum));
            if !affected.is_empty() {
                let only = (affected.len() < own.len()).then(|| only_on(records, &affected));
                row(&mut page, erratum, &only.transpose()?.unwrap_or_default())?;
            }
        }
        for other in records
            .of("Workaround")?
            .iter()
            .filter(|it| is_of(it, backend))
        {
            let (fault, workaround) = (other.text("doc")?, other.text("workaround")?);
            writeln!(page, "| | | {fault} | {workaround} |")?;
        }
    }
    Ok(page)
}

fn is_of(record: &Record, backend: Record) -> bool {
    record.fields["backend"]["def"] == backend.def
}

fn has(processor: &Record, erratum: Record) -> bool {
    let mut errata = processor.fields["errata"].as_array().into_iter().flatten();
    errata.any(|it| it["def"] == erratum.def)
}

/// The instruction sets of `processors`, as a remark.
fn only_on(records: &Records, processors: &[&Record]) -> Result<String> {
    let mut names = Vec::new();
    for processor in processors {
        names.push(records.resolve(processor.get("encoding")?)?.text("name")?);
    }
    names.dedup();
    Ok(format!(" ({})", names.join(", ")))
}

fn row(page: &mut String, erratum: Record, only_on: &str) -> Result<()> {
    let versions = Vec::from_iter(erratum.list("llvm")?.iter().map(Value::to_string));
    let emphasis = if erratum.get("silent")? == 0 {
        ""
    } else {
        "**"
    };
    Ok(writeln!(
        page,
        "| `{}`{only_on} | {} | {emphasis}{}{emphasis} | {} |",
        erratum.text("name")?,
        versions.join(", "),
        erratum.text("doc")?,
        erratum.text("workaround")?
    )?)
}
