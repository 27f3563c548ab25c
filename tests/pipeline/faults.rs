//! Processes that die, hang, are missing or are interrupted.

use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use super::*;

/// LLVM cannot select this intrinsic, which is for exception handling on Windows, and aborts.
pub(super) const ABORTS: &str = "define amdgpu_kernel void @harmless() { ret void }
    define amdgpu_kernel void @fatal(ptr addrspace(1) %o) {
        %v = call ptr @llvm.localaddress()
        store ptr %v, ptr addrspace(1) %o
        ret void
    }";

const ON_LLVM: &[&str] = &["-d", "cedar", "--backend", "llvm"];

/// Takes LLVM's back end minutes, and gigabytes.
const ENDLESS: &str = "kernel void endless(volatile global long *o) {
    _Pragma(\"unroll\") for (int i = 0; i < 16000; i++) { o[i] = o[i + 1] / o[i + 2]; o[i] = o[i + 1] % o[i + 2]; }
}";

#[test]
fn an_abort_names_its_kernel_spares_the_batch_and_can_be_reproduced() {
    let directory = directory(&[("a.ll", ABORTS), ("b.cl", STORE)]);
    let here = directory.path();
    assert_has(
        &run(
            here,
            &[
                "compile", "a.ll", "b.cl", "-d", "tahiti", "-j1", "-o", "out",
            ],
            3,
        ),
        &["kernel `fatal`:", "Cannot select", "--keep-reproducers"],
    );
    assert_eq!(listing(&here.join("out")), ["b.tahiti.o"]);
    run(
        here,
        &[
            "check",
            "a.ll",
            "-d",
            "tahiti",
            "--keep-reproducers",
            "kept",
        ],
        3,
    );
    assert_has(
        &run(here, &["check", "kept", "-d", "tahiti"], 3),
        &["Cannot select"],
    );
}

#[test]
fn the_limits_on_time_and_memory_hold() {
    let directory = directory(&[("a.cl", ENDLESS), ("b.cl", STORE)]);
    let check = |limit: &[&str]| {
        run(
            directory.path(),
            &[&["check", "a.cl", "b.cl", "-j1"], ON_LLVM, limit].concat(),
            3,
        )
    };
    assert_has(
        &check(&["--time-limit", "4"]),
        &["`endless`", "time limit of 4 s", "b.cl on cedar: ok"],
    );
    assert_has(
        &check(&["--memory-limit", "120"]),
        &["`endless`", "memory limit of 120 MiB", "b.cl on cedar: ok"],
    );
}

fn wait_until<T>(mut condition: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = condition() {
            return value;
        }
        assert!(
            start.elapsed() < Duration::from_secs(60),
            "it never happened"
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Starts a compile that does not end, and waits until its worker is at it. Returns that worker's id.
fn start_endless(here: &Path) -> (Child, String) {
    let mut command = command(here, &[&["compile", "a.cl", "-o", "a.o"], ON_LLVM].concat());
    let parent = command
        .env("TMPDIR", here)
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let worker = wait_until(|| {
        let found = Command::new("pgrep")
            .args(["-P", &parent.id().to_string(), "-f", "radeon-target-worker"])
            .output()
            .unwrap();
        let id = String::from_utf8(found.stdout).unwrap().trim().to_owned();
        let stat = std::fs::read_to_string(format!("/proc/{id}/stat"))
            .ok()
            .filter(|_| !id.is_empty())?;
        let ticks: u64 = stat.split(' ').nth(13)?.parse().ok()?;
        (ticks > 30).then_some(id)
    });
    (parent, worker)
}

fn signal(name: &str, id: &str) {
    finish(
        Command::new("sh").args(["-c", &format!("kill -s {name} {id}")]),
        0,
    );
}

fn is_gone(id: &str) -> Option<()> {
    std::fs::read_to_string(format!("/proc/{id}/stat"))
        .map_or(true, |stat| stat.contains(") Z "))
        .then_some(())
}

#[test]
fn an_interrupt_leaves_no_worker_and_no_file() {
    for name in ["INT", "TERM"] {
        let directory = directory(&[("a.cl", ENDLESS)]);
        let (mut parent, worker) = start_endless(directory.path());
        signal(name, &parent.id().to_string());
        assert_eq!(parent.wait().unwrap().code(), Some(130));
        assert_eq!(
            (is_gone(&worker), listing(directory.path())),
            (Some(()), vec!["a.cl".into()])
        );
    }
}

#[test]
fn an_ignored_hangup_stays_ignored() {
    let spin = "kernel void k(volatile global int *o) { while (!*o); }";
    let directory = directory(&[("k.cl", spin)]);
    let mut parent = Command::new("nohup")
        .arg(env!("CARGO_BIN_EXE_radeon-target"))
        .args("run k.cl -d cypress -a int[1] --time-limit 1".split(' '))
        .current_dir(directory.path())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let id = parent.id().to_string();
    // By the time that it has a child, it has set its handlers.
    let children = || Command::new("pgrep").args(["-P", &id]).output().unwrap();
    wait_until(|| children().status.success().then_some(()));
    signal("HUP", &id);
    // That of the time limit.
    assert_eq!(parent.wait().unwrap().code(), Some(1));
}

#[test]
fn a_buffer_past_the_memory_limit_names_the_limit() {
    let directory = directory(&[("k.cl", "kernel void k(global float *v) {}")]);
    // The first does not fit once, and the second not as often as the worker needs it.
    for floats in ["float[33554432]", "float[12582912]"] {
        let launch = format!(
            "run k.cl -d cypress --engine ir --memory-limit 128 -a {floats} --save 0=/dev/null"
        );
        let said = run(directory.path(), &Vec::from_iter(launch.split(' ')), 3);
        assert_has(&said, &["memory limit of 128 MiB", "--memory-limit"]);
    }
}

#[test]
fn a_worker_does_not_outlive_a_killed_parent() {
    let directory = directory(&[("a.cl", ENDLESS)]);
    let (mut parent, worker) = start_endless(directory.path());
    parent.kill().unwrap();
    parent.wait().unwrap();
    wait_until(|| is_gone(&worker));
}

#[test]
fn a_killed_worker_is_a_fault() {
    let directory = directory(&[("a.cl", ENDLESS)]);
    let (parent, worker) = start_endless(directory.path());
    signal("KILL", &worker);
    let output = parent.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), listing(directory.path())),
        (Some(3), vec!["a.cl".into()])
    );
    assert_has(
        &String::from_utf8_lossy(&output.stderr),
        &["`endless`", "was killed"],
    );
}

#[test]
fn a_missing_tool_is_named_once_with_what_to_install() {
    let source = "kernel void k(global float *o) { *o = sin(*o); }";
    let directory = directory(&[("a.cl", source), ("b.cl", source)]);
    let cases = [
        (Environment::CLANG, "/absent", "apt-get install clang-"),
        (Environment::LIBCLC, "/absent", "apt-get install libclc-"),
        (Environment::WORKER, "/absent", "cargo install"),
        (Environment::WORKER, "/bin/pwd", "cargo install"),
    ];
    for (variable, value, help) in cases {
        let said = finish(
            command(directory.path(), &["check", ".", "-d", "cedar"]).env(variable, value),
            1,
        );
        assert_eq!(said.matches(help).count(), 1, "{said}");
    }
}

#[test]
fn the_command_itself_does_not_load_llvm() {
    let loads_llvm = |program| finish(Command::new("ldd").arg(program), 0).contains("libLLVM");
    assert_eq!(
        [
            env!("CARGO_BIN_EXE_radeon-target"),
            env!("CARGO_BIN_EXE_radeon-target-worker")
        ]
        .map(loads_llvm),
        [false, true]
    );
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let parentheses = |depth| {
        let (open, close) = ("(".repeat(depth), ")".repeat(depth));
        cl(&STORE.replace('7', &format!("{open}7{close}")))
    };
    let types = |depth: usize| {
        let chain = (1..depth).map(|n| format!("%t{n} = type {{ %t{} }}\n", n + 1));
        ll(&format!(
            "{}%t{depth} = type {{ i32 }}\n%list = type {{ %list* }}
            define amdgpu_kernel void @k(%t1 %a) {{ ret void }}",
            chain.collect::<String>()
        ))
    };
    for within in [parentheses(250), types(256)] {
        assert_has(&ir(&within, "tahiti"), &["@k("]);
    }
    for (source, cause) in [
        (parentheses(100_000), Cause::Source),
        (types(257), Cause::Input),
    ] {
        assert_has(&refused(&source, "tahiti", options(), cause), &["of 256"]);
    }
}

#[test]
fn a_stack_that_runs_out_is_named() {
    let nodes = (0..200_000).map(|n| format!("!{n} = !{{!{}}}\n", n + 1));
    let metadata = nodes.collect::<String>() + "!200000 = !{}\n!all = !{!0}";
    let operators = STORE.replace('7', &("~".repeat(200_000) + "7"));
    for source in [ll(&metadata), cl(&operators)] {
        let error = build(&source, "cedar", options(), Emit::Object).unwrap_err();
        assert_has(&error.to_string(), &["out of stack", "help: "]);
    }
}
