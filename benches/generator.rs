//! Measures the direct back end beside LLVM's on cypress, and prints the figures of docs/performance.md.
//!
//! Arguments choose parts: `piglit`, `real` and `scaling`. `--only=PART` keeps the programs with PART in
//! their names, and `--each` prints a line for each program.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use radeon_target::codegen::{Backend, Codegen, Compiler, Emit, Options, Source};
use radeon_target::emulate::piglit::{Status, TestFile, Tester};
use radeon_target::inkwell::context::Context;
use radeon_target::inkwell::module::Module;
use radeon_target::inspect::CompiledObject;
use radeon_target::machine_code::MachineCode;
use radeon_target::simulate::Simulator;
use radeon_target::{Environment, Subtarget};
use test_support::work::{in_parallel, mean_ratio, processor_time};
use test_support::{apps, piglit, source};

const BACK_ENDS: [Backend; 2] = [Backend::Direct, Backend::Llvm];
/// A program is left out if LLVM's back end cannot compile it in this time.
const PATIENCE: Duration = Duration::from_secs(4);

struct Program {
    name: String,
    source: Source,
    /// The file with its cases.
    test: Option<PathBuf>,
}

/// Each figure of one program, for the direct back end and then for LLVM's.
#[derive(Debug)]
struct Figures {
    groups: Option<[f64; 2]>,
    registers: [f64; 2],
    seconds: [f64; 2],
}

fn main() {
    let (flags, parts): (Vec<_>, Vec<_>) = std::env::args()
        .skip(1)
        .partition(|it| it.starts_with("--"));
    let is_wanted = |part: &str| parts.is_empty() || parts.iter().any(|it| it == part);
    let only = flags.iter().find_map(|it| it.strip_prefix("--only="));
    let is_kept = |name: &str| name.contains(only.unwrap_or(""));
    let prints_each = flags.iter().any(|it| it == "--each");

    println!("| programs | both compile | groups | registers | times as fast | in sum |");
    println!("|---|--:|--:|--:|--:|--:|");
    if is_wanted("piglit") {
        let sample = piglit::programs()
            .into_iter()
            .filter(|it| it.in_sample && is_kept(&it.name));
        let programs = sample.map(|it| Program {
            source: source!(it),
            name: it.name,
            test: Some(it.test),
        });
        compare("piglit, groups executed", programs.collect(), prints_each);
    }
    if is_wanted("real") {
        let programs = apps::names().filter(|it| is_kept(it)).map(|name| Program {
            name: name.into(),
            source: source!(apps::app(name)),
            test: None,
        });
        compare("real, groups in the code", programs.collect(), prints_each);
    }
    if is_wanted("scaling") {
        scaling();
    }
}

fn options(backend: Backend) -> Options {
    let environment = Environment::from_env().unwrap();
    Options::new().environment(&environment).backend(backend)
}

fn compare(title: &str, programs: Vec<Program>, prints_each: bool) {
    let subtarget = Subtarget::new("cypress", "").unwrap();
    let compilers = BACK_ENDS.map(|it| {
        let worker = env!("CARGO_BIN_EXE_radeon-target-worker");
        Compiler::new(options(it))
            .worker(worker, &[])
            .time_limit(PATIENCE)
    });
    let all = in_parallel(&programs, |program| {
        let figures = measure(program, &subtarget, &compilers);
        if prints_each {
            eprintln!("{}\t{figures:.4?}", program.name);
        }
        figures
    });
    let all: Vec<_> = all.into_iter().flatten().collect();
    let groups: Vec<_> = all.iter().filter_map(|it| it.groups).collect();
    let sum = |side: usize| all.iter().map(|it| it.seconds[side]).sum::<f64>();
    println!(
        "| {title} | {} | {:.2} ({} programs) | {:.2} | {:.1} | {:.1} |",
        all.len(),
        mean_ratio(groups.clone()),
        groups.len(),
        mean_ratio(all.iter().map(|it| it.registers)),
        1.0 / mean_ratio(all.iter().map(|it| it.seconds)),
        sum(1) / sum(0),
    );
}

/// `None` if the program has no kernel, or if a back end does not compile it.
fn measure(program: &Program, subtarget: &Subtarget, compilers: &[Compiler; 2]) -> Option<Figures> {
    // LLVM's back end may crash or hang, so it is first tried in a worker.
    compilers[1].check(&program.source, subtarget).ok()?;
    let context = Context::create();
    let codegens = BACK_ENDS.map(|it| Codegen::with_options(subtarget, options(it)).unwrap());
    let module = codegens[0].load(&context, &program.source).ok()?;
    let [ours, theirs] = codegens.each_ref().map(|it| generate(it, module.clone()));
    let [(ours, our_time), (theirs, their_time)] = [ours?, theirs?];
    let objects = [&ours, &theirs];
    let registers = objects.map(|it| {
        it.kernels()
            .iter()
            .map(|it| f64::from(it.registers()))
            .sum()
    });
    let groups = match &program.test {
        Some(test) => executed_groups(&TestFile::read(test).unwrap(), subtarget, compilers),
        None => Some(objects.map(groups_in)),
    };
    (!ours.kernels().is_empty()).then_some(Figures {
        groups: groups.filter(|it| !it.contains(&0.0)),
        registers,
        seconds: [our_time, their_time].map(|it| it.as_secs_f64()),
    })
}

/// The object, and the time from the optimised IR to it. That includes verifying the code.
fn generate(codegen: &Codegen, module: Module<'_>) -> Option<(CompiledObject, Duration)> {
    let prepared = codegen.prepare(module).ok()?;
    let start = processor_time();
    let output = codegen.emit(prepared, Emit::Object).ok()?;
    let time = processor_time() - start;
    Some((output.describe().unwrap(), time))
}

/// `None` unless every case that can run passes with both back ends.
fn executed_groups(
    file: &TestFile,
    subtarget: &Subtarget,
    compilers: &[Compiler; 2],
) -> Option<[f64; 2]> {
    let run = |compiler| {
        let simulator = Simulator::with_compiler(compiler).profile();
        let cases = Tester::with_engine(&simulator).run(file, subtarget).ok()?;
        let has_failed = cases
            .iter()
            .any(|it| it.outcome().status() == Status::Failed);
        let groups = simulator
            .profiles()
            .values()
            .map(|it| it.groups() as f64)
            .sum();
        (!has_failed).then_some(groups)
    };
    Some([run(&compilers[0])?, run(&compilers[1])?])
}

fn groups_in(object: &CompiledObject) -> f64 {
    let mut groups = Vec::new();
    let code = MachineCode::of_object(object, object.chip()).unwrap();
    for (number, routine) in code.routines().iter().enumerate() {
        let Ok(()) = routine.disassemble(|line| {
            groups.extend(line.group().map(|it| (number, it)));
            Ok::<_, std::convert::Infallible>(())
        });
    }
    groups.dedup();
    groups.len() as f64
}

/// A kernel of about so many instructions, which keeps `width` values alive and may have a branch
/// after every fifty.
fn long_kernel(instructions: usize, width: usize, branches: bool) -> String {
    let mut text = String::from("define amdgpu_kernel void @k(ptr addrspace(1) %p) {\n");
    let mut line = |line: String| writeln!(text, "{line}").unwrap();
    let (rounds, first) = (instructions / 4, |n: usize| n.checked_sub(width));
    for n in 0..rounds {
        let earlier = first(n).map_or("1".into(), |it| format!("%v{it}"));
        line(format!(
            "%a{n} = getelementptr i32, ptr addrspace(1) %p, i32 {n}"
        ));
        line(format!("%x{n} = load volatile i32, ptr addrspace(1) %a{n}"));
        line(format!(
            "%y{n} = mul i32 %x{n}, {earlier}\n%v{n} = xor i32 %y{n}, {n}"
        ));
        if branches && n % 12 == 0 {
            line(format!(
                "%c{n} = icmp eq i32 %v{n}, 0\nbr i1 %c{n}, label %t{n}, label %e{n}"
            ));
            line(format!(
                "t{n}:\nstore volatile i32 {n}, ptr addrspace(1) %p\nbr label %e{n}\ne{n}:"
            ));
        }
    }
    (rounds - width..rounds)
        .for_each(|n| line(format!("store volatile i32 %v{n}, ptr addrspace(1) %p")));
    text + "ret void\n}\n"
}

fn scaling() {
    println!("\n| kernel | 10,000 instructions | 100,000 | time grows | memory grows |");
    println!("|---|--:|--:|--:|--:|");
    let directory = tempfile::tempdir().unwrap();
    for (title, width, branches) in [
        ("one block", 8, false),
        ("branches", 8, true),
        ("one block that spills", 700, false),
        ("branches that spill", 700, true),
    ] {
        let files = [10_000, 100_000].map(|count| {
            let kernel = long_kernel(count, width, branches);
            let file = directory.path().join(format!("{count}.ll"));
            std::fs::write(&file, format!("target triple = \"r600--\"\n{kernel}")).unwrap();
            file
        });
        // The two take turns, so that a change in the machine's speed falls on both.
        let mut turns = [(); 7].map(|()| files.each_ref().map(|file| cost_of(file)));
        let growth = |[few, many]: &[(f64, f64); 2]| many.0 / few.0;
        turns.sort_by(|a, b| growth(a).total_cmp(&growth(b)));
        let [few, many] = turns[turns.len() / 2];
        let cell = |(seconds, memory): (f64, f64)| format!("{seconds:.2} s, {memory:.0} MiB");
        let (time, memory) = (many.0 / few.0, many.1 / few.1);
        println!(
            "| {title} | {} | {} | {time:.1} | {memory:.1} |",
            cell(few),
            cell(many)
        );
    }
}

/// The command's processor seconds, and its largest process's MiB.
fn cost_of(file: &Path) -> (f64, f64) {
    let mut timed = Command::new("/usr/bin/time");
    timed.args(["-f", "%U %S %M", env!("CARGO_BIN_EXE_radeon-target")]);
    timed.args(["compile", "-O0", "-d", "cypress", "--backend", "direct"]);
    let output = timed
        .arg(file)
        .arg("-o")
        .arg(file.with_extension("o"))
        .output();
    let output = output.expect("GNU time is missing: it is Debian's package `time`");
    let text = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{text}");
    let figures = text.lines().last().unwrap().split(' ');
    let figures: Vec<f64> = figures.map(|it| it.parse().unwrap()).collect();
    (figures[0] + figures[1], figures[2] / 1024.0)
}
