//! How the direct back end's time and memory grow when a kernel is ten times as large.

use std::fmt::Write;

use fastrand::Rng;
use radeon_target::Subtarget;
use radeon_target::codegen::{Backend, OptLevel, Options, Source};

use crate::Request;
use crate::prepared::PreparedIr;

const TURNS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Straight,
    Branches,
    Loops,
}

/// Picks the label to which the `goto` at a place jumps, out of so many.
type Jump = fn(&mut Rng, usize, usize) -> usize;

pub fn measure(request: &Request, subtarget: &Subtarget) -> Vec<String> {
    let chip = subtarget.chip().unwrap();
    println!("\n| {chip} | small | large | time grows | memory grows |\n|---|--:|--:|--:|--:|");
    let mut failures = Vec::new();
    let mut row = |title: String, level, sources: [Source; 2]| {
        if title.contains(&request.only) {
            let options = Options::new().backend(Backend::Direct).opt_level(level);
            match growth(&sources, subtarget, &options) {
                Ok(cells) => println!("| {title} | {cells} |"),
                Err(error) => failures.push(format!("{title}: {error}")),
            }
        }
    };
    for (title, flow, width) in [
        ("one block", Flow::Straight, 8),
        ("branches", Flow::Branches, 8),
        ("loops", Flow::Loops, 8),
        ("one block that spills", Flow::Straight, 700),
        ("branches that spill", Flow::Branches, 700),
        ("loops that spill", Flow::Loops, 700),
    ] {
        let sources = [10_000, 100_000].map(|it| long_kernel(it, flow, width));
        row(
            format!("10,000 to 100,000 instructions: {title}"),
            OptLevel::O0,
            sources,
        );
    }
    let jumps: [(&str, Jump); 3] = [
        ("forward", |random, at, all| random.usize(at + 1..=all)),
        ("backward", |random, at, _| random.usize(..=at)),
        ("irreducible", |random, _, all| random.usize(..all)),
    ];
    for (title, jump) in jumps {
        for (kind, seed) in [("divergent", "get_global_id(0)"), ("uniform", "s")] {
            let sources = [30, 300].map(|it| kernel_with_gotos(it, jump, seed));
            row(
                format!("30 to 300 gotos: {title}, {kind}"),
                OptLevel::O2,
                sources,
            );
        }
    }
    failures
}

fn growth(
    sources: &[Source; 2],
    subtarget: &Subtarget,
    options: &Options,
) -> Result<String, String> {
    let prepare = |source| PreparedIr::new(source, subtarget, options.clone());
    let sizes = [prepare(&sources[0])?, prepare(&sources[1])?];
    let mut costs = [(f64::INFINITY, 0.0); 2];
    // The two take turns, so that a change in the machine's speed falls on both.
    for size in [0, 1].repeat(TURNS) {
        let it = sizes[size].generate()?;
        costs[size] = (costs[size].0.min(it.seconds), it.bytes as f64);
    }
    let [small, large] = costs.map(|(seconds, bytes)| {
        format!("{:.1} ms, {:.2} MiB", 1000.0 * seconds, bytes / 1048576.0)
    });
    let (time, memory) = (costs[1].0 / costs[0].0, costs[1].1 / costs[0].1);
    Ok(format!("{small} | {large} | {time:.1} | {memory:.1}"))
}

/// A kernel of about so many instructions, which keeps `width` divergent values alive.
fn long_kernel(instructions: usize, flow: Flow, width: usize) -> Source {
    const GLOBAL: &str = "ptr addrspace(1)";
    let mut text = format!(
        "target triple = \"amdgcn--\"
        define amdgpu_kernel void @k({GLOBAL} %base, i32 %s) {{
        %id = call i32 @llvm.amdgcn.workitem.id.x()
        %p = getelementptr i32, {GLOBAL} %base, i32 %id
        br label %e0\ne0:\n"
    );
    let mut line = |line: String| writeln!(text, "{line}").unwrap();
    let rounds = instructions / 4;
    for n in 0..rounds {
        let earlier = n
            .checked_sub(width)
            .map_or("%s".into(), |it| format!("%v{it}"));
        line(format!(
            "%a{n} = getelementptr i32, {GLOBAL} %p, i32 {n}
            %x{n} = load volatile i32, {GLOBAL} %a{n}
            %y{n} = mul i32 %x{n}, {earlier}
            %v{n} = xor i32 %y{n}, {n}"
        ));
        if flow == Flow::Straight || n % 12 != 11 {
            continue;
        }
        // Every other condition is uniform.
        let (block, next) = (n / 12, n / 12 + 1);
        let bound = [format!("%v{n}"), "%s".into()][block % 2].clone();
        line(match flow {
            Flow::Loops => format!(
                "br label %t{n}\nt{n}:
                %i{n} = phi i32 [0, %e{block}], [%j{n}, %t{n}]
                store volatile i32 %i{n}, {GLOBAL} %p
                %j{n} = add i32 %i{n}, 1
                %c{n} = icmp ult i32 %j{n}, {bound}
                br i1 %c{n}, label %t{n}, label %e{next}\ne{next}:"
            ),
            _ => format!(
                "%c{n} = icmp eq i32 {bound}, {n}
                br i1 %c{n}, label %t{n}, label %e{next}\nt{n}:
                store volatile i32 {n}, {GLOBAL} %p
                br label %e{next}\ne{next}:"
            ),
        });
    }
    (rounds - width..rounds).for_each(|n| line(format!("store volatile i32 %v{n}, {GLOBAL} %p")));
    Source::memory("long.ll", text + "ret void\n}\n")
}

/// A row of blocks that each end in a conditional `goto`. The conditions derive from `seed`.
fn kernel_with_gotos(count: usize, jump: Jump, seed: &str) -> Source {
    let mut random = Rng::with_seed(1);
    let mut text = format!(
        "kernel void k(volatile global uint *p, uint s) {{
        p += get_global_id(0);
        uint x = {seed}, a = 1, b = 2, c = 3;\n"
    );
    for n in 0..count {
        let (variable, label) = (["a", "b", "c"][n % 3], jump(&mut random, n, count));
        let work = format!("x = x * 1664525 + {n}; {variable} += *p ^ x;");
        writeln!(
            text,
            "l{n}: {work} if (x >> 28 == {}) goto l{label};",
            n % 16
        )
        .unwrap();
    }
    Source::memory("gotos.cl", format!("{text}l{count}: *p = a ^ b ^ c; }}"))
}
