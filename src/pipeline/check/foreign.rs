//! Checks for intrinsics and inline assembly that are meant for another chip.

use crate::common::diagnostic::{Cause, Diagnostic};
use crate::description::device::processor::IntrinsicsData;
use crate::description::device::{Abilities, Chip, Isa, Processor};
use crate::description::generated::intrinsics::{ASSEMBLER, INTRINSICS};
use crate::isa::InstructionSet;
use crate::llvm::{Value, is_under};
use crate::transforms::target::Target;

pub(super) fn of_instruction(target: &Target, call: Value) -> Option<Diagnostic> {
    let assembly = call.called()?.assembly();
    let (refusal, can): (_, Box<dyn Fn(Chip) -> bool>) = match assembly {
        Some(text) => {
            let text = text.to_ascii_lowercase();
            let used = gcn_mnemonics(&text);
            let is_plain = is_plain(&text);
            if target.chip.isa() == Isa::Gcn && !is_plain {
                return None;
            }
            let refusal = of_assembly(target.chip, call, &used)?;
            let takes = move |chip| !is_plain || used.iter().all(|name| assembles(chip, name));
            (
                refusal,
                Box::new(move |chip| chip.isa() == Isa::Gcn && takes(chip)),
            )
        }
        None => {
            let name = call.intrinsic()?;
            let refusal = of_intrinsic(target.processor(), &name)?;
            (refusal, Box::new(move |chip| has(chip.processor(), &name)))
        }
    };
    let function = call.block().function();
    let is_shader = function.is_entry() && !function.is_kernel();
    let runs_it =
        |chip: Chip| is_shader || chip.processor().abilities().contains(Abilities::MEMORY_OPS);
    Some(refusal.possible_on(|chip| can(chip) && runs_it(chip)))
}

fn of_intrinsic(processor: Processor, name: &str) -> Option<Diagnostic> {
    let belongs_to = |it: Processor| name.starts_with(it.backend().intrinsic_prefix);
    let reason = if has(processor, name) {
        return None;
    } else if !Processor::all().any(belongs_to) {
        group_of(name).map(|_| "belongs to another architecture")?
    } else if !Processor::all().any(|other| has(other, name)) {
        "needs a later chip than Sea Islands"
    } else if belongs_to(processor) {
        "needs an instruction that the chip lacks"
    } else {
        "belongs to the other family's back end"
    };
    let refusal = Diagnostic::error(Cause::Unsupported, format!("`llvm.{name}` {reason}"));
    Some(refusal.with_help("use an OpenCL built-in"))
}

/// Whether the processor supports `intrinsic`.
fn has(processor: Processor, intrinsic: &str) -> bool {
    match group_of(intrinsic) {
        Some(group) => group.encodings.contains(&processor.encoding()),
        None => intrinsic.starts_with(processor.backend().intrinsic_prefix),
    }
}

fn group_of(intrinsic: &str) -> Option<&'static IntrinsicsData> {
    let stems = INTRINSICS
        .iter()
        .flat_map(|group| group.stems.iter().map(move |it| (*it, group)));
    let longest = stems
        .filter(|it| is_under(intrinsic, it.0))
        .max_by_key(|it| it.0.len());
    longest.map(|it| it.1)
}

fn of_assembly(chip: Chip, call: Value, used: &[String]) -> Option<Diagnostic> {
    let message = if chip.isa() == Isa::Gcn {
        let lacking = used.iter().find(|name| !assembles(chip, name))?;
        match Chip::all().any(|other| assembles(other, lacking)) {
            true => format!("the chip has no instruction `{lacking}`"),
            false => format!("`{lacking}` is no instruction of any chip up to Sea Islands"),
        }
    } else if let Some(first) = used.first() {
        format!("`{first}` is GCN assembly, which does not apply to a TeraScale chip")
    } else {
        let mut inputs = call.operands().filter(|it| !it.is_inline_asm());
        if call.ty().is_void() && inputs.all(Value::is_constant) {
            return None;
        }
        "the back end has no registers for inline assembly on a TeraScale chip".into()
    };
    let help = "use an OpenCL built-in, or put the assembly under `#if` for the chips that have it";
    // Only a warning here, so that the program's other kernels can still run as IR; see `is_deferred`.
    Some(Diagnostic::warning(Cause::Unsupported, message).with_help(help))
}

fn assembles(chip: Chip, mnemonic: &str) -> bool {
    chip.isa() == Isa::Gcn
        && (InstructionSet::from(chip).has(mnemonic) || ASSEMBLER[0].aliases.contains(&mnemonic))
}

/// Whether each line can be checked alone. Macros and conditionals are left to the assembler.
fn is_plain(text: &str) -> bool {
    let hiding = [".macro", ".if", ".irp", ".rept", ".include", "/*"];
    !hiding.iter().any(|directive| text.contains(directive))
}

/// The mnemonics in `text` that look like GCN's.
fn gcn_mnemonics(text: &str) -> Vec<String> {
    let [assembler] = &ASSEMBLER;
    let mnemonic = |line: &str| {
        let code = line.split(';').next()?.split("//").next()?;
        let word = code.split_whitespace().find(|word| !word.ends_with(':'))?;
        let plain = word.chars().all(|c| c == '_' || c.is_ascii_alphanumeric());
        let assigns = code.contains('=') || code.contains(" :");
        let is_gcn = assembler.prefixes.iter().any(|it| word.starts_with(it));
        let bare = assembler
            .suffixes
            .iter()
            .find_map(|it| word.strip_suffix(it));
        (plain && is_gcn && !assigns).then(|| bare.unwrap_or(word).to_owned())
    };
    text.lines().filter_map(mnemonic).collect()
}

/// Whether a finding is a warning while the module only runs as IR, and an error once code is emitted.
pub(in crate::pipeline) fn is_deferred(finding: &Diagnostic) -> bool {
    finding.cause() == Cause::Unsupported && !finding.is_error()
}
