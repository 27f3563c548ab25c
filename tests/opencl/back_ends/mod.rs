//! Judges the direct back end's code for GCN on the real programs and on piglit's.
//!
//! - The launches of the real programs must give the results that LLVM's code gives.
//! - `llvm-mc` must assemble each listing to the same bytes.
//! - Each form of instruction must be one that LLVM or Mesa emits: see `forms`.

mod forms;

use radeon_target::Subtarget;
use radeon_target::codegen::{Backend, Emit, Options, Source};
use radeon_target::inspect::CompiledObject;
use radeon_target::machine_code::MachineCode;
use radeon_target::simulate::Simulator;
use test_support::work::in_parallel;
use test_support::{apps, launch, launches, llvm_mc, piglit, source};

use self::forms::Forms;
use crate::support::{compiler_with, subtarget};

const CHIPS: [&str; 2] = ["tahiti", "bonaire"];

struct Program {
    name: String,
    source: Source,
    launches: Vec<launches::Launch>,
}

/// The real programs, and `forms.cl`.
fn programs() -> impl Iterator<Item = Program> {
    let forms = Program {
        name: "forms.cl".into(),
        source: Source::memory("forms.cl", include_str!("forms.cl")),
        launches: Vec::new(),
    };
    let real = apps::names().map(|name| {
        let launches = launches::of(name);
        assert!(!launches.is_empty(), "{name} has no launch");
        Program {
            name: name.into(),
            source: source!(apps::app(name)),
            launches,
        }
    });
    real.chain([forms])
}

fn of_piglit(program: piglit::Program) -> Program {
    Program {
        source: source!(program),
        name: program.name,
        launches: Vec::new(),
    }
}

/// The forms of the direct back end and of LLVM's. With `is_whole`, kernels with no launch count too.
fn judge(program: &Program, chip: &str, is_whole: bool) -> Result<[Forms; 2], String> {
    let subtarget = subtarget(chip);
    let compile = |backend, emit| {
        let kernels = program.launches.iter().filter(|_| !is_whole);
        let options = (kernels.map(|it| it.kernel)).fold(Options::new(), Options::kernel);
        let options = Option::into_iter(backend).fold(options, Options::backend);
        compiler_with(options).compile(&program.source, &subtarget, emit)
    };
    let theirs = match compile(Some(Backend::Llvm), Emit::Object) {
        Ok(output) => output.describe().unwrap(),
        // A few of piglit's programs are for other chips.
        Err(_) if program.launches.is_empty() => return Ok(Default::default()),
        Err(error) => return Err(format!("with LLVM's back end: {error}")),
    };
    let output = match compile(Some(Backend::Direct), Emit::Assembly) {
        Ok(output) => output,
        // By default, some of piglit's inline assembly goes to LLVM's back end.
        Err(_) if program.launches.is_empty() && compile(None, Emit::Object).is_ok() => {
            return Ok(Default::default());
        }
        Err(error) => return Err(error.to_string()),
    };
    let objects = [output.describe().unwrap(), theirs];
    for launch in &program.launches {
        compare_results(launch, &objects, &subtarget)?;
    }
    let code = (objects.each_ref()).map(|it| MachineCode::of_object(it, it.chip()).unwrap());
    let bytes = Vec::from_iter(code[0].routines().iter().map(|it| it.code()));
    if llvm_mc::assemble(chip, str::from_utf8(output.bytes()).unwrap()) != bytes.concat() {
        return Err("llvm-mc assembles the listing to other bytes".into());
    }
    Ok(code.each_ref().map(forms::of))
}

fn compare_results(
    row: &launches::Launch,
    objects: &[CompiledObject; 2],
    subtarget: &Subtarget,
) -> Result<(), String> {
    let (launch, arguments) = launch!(row, objects[1]);
    let simulator = Simulator::new().detect_global_races();
    let [ours, theirs] =
        (objects.each_ref()).map(|it| simulator.run_object(it, subtarget, &launch));
    let theirs = theirs.map_err(|error| format!("with LLVM's back end: {error}"))?;
    let ours = ours.map_err(|error| error.to_string())?;
    let difference = row.difference(&arguments, |it| [ours.bytes(it), theirs.bytes(it)]);
    difference.map_or(Ok(()), Err)
}

/// What is wrong with these programs, each on its chip.
fn failures(cases: impl Iterator<Item = (Program, &'static str)>, is_whole: bool) -> String {
    let cases = Vec::from_iter(cases);
    let results = in_parallel(&cases, |(program, chip)| judge(program, chip, is_whole));
    let of_llvm = results.iter().flatten().flat_map(|[_, theirs]| theirs);
    let mut known: Forms = of_llvm.cloned().chain(forms::of_aco()).collect();
    let mut failures = String::new();
    for ((program, chip), result) in cases.iter().zip(results) {
        let errors = match result {
            Ok([ours, _]) => (ours.into_iter().filter(|it| known.insert(it.clone())))
                .map(|it| format!("neither LLVM nor ACO is known to emit `{it}`"))
                .collect(),
            Err(error) => vec![error],
        };
        for error in errors {
            failures += &format!("{} on {chip}: {error}\n", program.name);
        }
    }
    failures
}

#[test]
fn the_real_programs_and_some_of_piglit_pass_on_one_chip_each() {
    let sample = piglit::programs().into_iter().filter(|it| it.in_sample);
    let programs = programs().chain(sample.step_by(5).map(of_piglit));
    let failures = failures(programs.zip(CHIPS.into_iter().cycle()), false);
    assert!(failures.is_empty(), "{failures}");
}

#[test]
#[ignore = "compiles every program four times"]
fn all_programs_pass_on_both_chips() {
    let failures = CHIPS.map(|chip| {
        let programs = programs().chain(piglit::programs().into_iter().map(of_piglit));
        failures(programs.map(|it| (it, chip)), true)
    });
    assert!(failures.concat().is_empty(), "{}", failures.concat());
}
