//! The instructions that the real programs' launches execute, and their kernels' vector registers.

use radeon_target::Subtarget;
use radeon_target::codegen::Backend;
use radeon_target::emulate::{Launch, Outputs};
use radeon_target::inspect::CompiledObject;
use radeon_target::simulate::Simulator;
use test_support::work::{in_parallel, mean_ratio};
use test_support::{launch, launches};

use crate::prepared::{PreparedIr, cached};
use crate::{Request, listing};

/// Each figure is for the direct back end and then for LLVM's.
struct Kernel {
    name: String,
    /// `None` if it is not launched.
    instructions: Option<[f64; 2]>,
    registers: [f64; 2],
}

/// The instructions and the registers of a program.
fn sums(kernels: &[Kernel]) -> [[f64; 2]; 2] {
    let add = |sum: [f64; 2], it: [f64; 2]| [sum[0] + it[0], sum[1] + it[1]];
    [
        (kernels.iter().filter_map(|it| it.instructions)).fold([0.0; 2], add),
        kernels.iter().map(|it| it.registers).fold([0.0; 2], add),
    ]
}

pub fn compare(request: &Request, subtarget: &Subtarget) -> Vec<String> {
    let (chip, programs) = (subtarget.chip().unwrap(), request.programs());
    let results = in_parallel(&programs, |it| measure(request, it, subtarget));
    println!("\n| {chip} | instructions | LLVM's | ratio | vector registers | LLVM's | ratio |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let cells = |[ours, theirs]: [f64; 2]| format!("{ours} | {theirs} | {:.2}", ours / theirs);
    let (mut all, mut failures) = (Vec::new(), Vec::new());
    for (program, result) in programs.iter().zip(results) {
        let (kernels, differences) = result.unwrap_or_else(|error| (Vec::new(), vec![error]));
        failures.extend(differences.iter().map(|it| format!("{program}: {it}")));
        if kernels.is_empty() {
            continue;
        }
        let [instructions, registers] = sums(&kernels).map(cells);
        println!("| {program} | {instructions} | {registers} |");
        for it in kernels.iter().filter(|_| request.prints_each) {
            let instructions = it.instructions.map_or("| |".into(), cells);
            println!(
                "|     {} | {instructions} | {} |",
                it.name,
                cells(it.registers)
            );
        }
        all.push(kernels);
    }
    let print = |what: String, [instructions, registers]: [f64; 2]| {
        println!("| geometric mean of {what} | | | {instructions:.3} | | | {registers:.3} |");
    };
    let of_programs = [0, 1].map(|figure| mean_ratio(all.iter().map(|it| sums(it)[figure])));
    print(format!("{} programs", all.len()), of_programs);
    let launched = Vec::from_iter(all.iter().flatten().filter(|it| it.instructions.is_some()));
    let of_kernels = [
        mean_ratio(launched.iter().filter_map(|it| it.instructions)),
        mean_ratio(launched.iter().map(|it| it.registers)),
    ];
    print(format!("{} launched kernels", launched.len()), of_kernels);
    failures
}

/// A program's kernels, and where the results of the back ends differ.
fn measure(
    request: &Request,
    program: &str,
    subtarget: &Subtarget,
) -> Result<(Vec<Kernel>, Vec<String>), String> {
    let generate = |backend| {
        let prepared = PreparedIr::of_program(request, program, subtarget, backend)?;
        Ok::<_, String>(prepared.generate()?.object)
    };
    let theirs = cached(request, (program, subtarget, "o"), || {
        Ok(generate(Backend::Llvm)?.elf().into())
    })?;
    let objects = [
        generate(Backend::Direct)?,
        CompiledObject::parse(&theirs).unwrap(),
    ];
    let rows = launches::of(program);
    let (launches, arguments): (Vec<_>, Vec<_>) =
        rows.iter().map(|it| launch!(it, objects[1])).unzip();
    if let Some(folder) = &request.listings {
        let stem = format!(
            "{}.{}",
            program.replace('/', "."),
            subtarget.chip().unwrap()
        );
        for (object, side) in objects.iter().zip(["direct", "llvm"]) {
            let launches = rows.iter().map(|it| it.kernel).zip(&launches);
            let text = listing::with_counts(object, subtarget, launches);
            std::fs::create_dir_all(folder).unwrap();
            std::fs::write(folder.join(format!("{stem}.{side}.s")), text).unwrap();
        }
    }

    let run_all = |object| -> Result<Vec<_>, String> {
        (launches.iter().map(|it| run(object, subtarget, it))).collect()
    };
    let theirs = cached(request, (program, subtarget, "runs"), || {
        let runs = run_all(&objects[1]).map_err(|it| format!("with LLVM's back end: {it}"))?;
        Ok(postcard::to_stdvec(&runs).unwrap())
    })?;
    let runs = [
        run_all(&objects[0])?,
        postcard::from_bytes(&theirs).unwrap(),
    ];
    let mut differences = Vec::new();
    for (number, (row, arguments)) in rows.iter().zip(&arguments).enumerate() {
        let outputs = runs.each_ref().map(|it| &it[number].1);
        differences.extend(row.difference(arguments, |it| outputs.map(|side| side.bytes(it))));
    }
    let kernels = objects[1].kernels().iter().map(|kernel| {
        let name = kernel.name();
        let number = rows.iter().position(|it| it.kernel == name);
        Kernel {
            name: name.into(),
            instructions: number.map(|number| runs.each_ref().map(|it| it[number].0 as f64)),
            registers: (objects.each_ref()).map(|it| it.kernel(name).unwrap().registers().into()),
        }
    });
    Ok((kernels.collect(), differences))
}

/// The instructions that all waves executed, and the results.
fn run(
    object: &CompiledObject,
    subtarget: &Subtarget,
    launch: &Launch,
) -> Result<(u64, Outputs), String> {
    let simulator = Simulator::new().profile();
    let outputs = (simulator.run_object(object, subtarget, launch)).map_err(|it| it.to_string())?;
    Ok((
        simulator.profiles()[outputs.kernel()].instructions(),
        outputs,
    ))
}
