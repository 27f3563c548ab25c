//! A `Compiler` in a host that behaves as C programs do. Each test changes the state of its whole
//! process, and so runs in one of its own.

#![expect(unsafe_code)]

use std::os::fd::AsRawFd;
use std::{env, fs, ptr, thread};

use radeon_target::codegen::{BuildOptions, ErrorKind};

use super::*;

/// Runs the calling test again in a new process, where this runs `test`.
fn alone(test: impl FnOnce()) {
    const INSIDE: &str = "TEST_IS_ALONE";
    if env::var_os(INSIDE).is_some() {
        return test();
    }
    let name = thread::current().name().unwrap().to_owned();
    let mut command = Command::new(env::current_exe().unwrap());
    command
        .args(["--exact", &name, "--nocapture"])
        .env(INSIDE, "1");
    assert_has(&finish(&mut command, 0), &["1 passed"]);
}

fn set_action(signal: libc::c_int, action: libc::sighandler_t) {
    // SAFETY: each action of these tests is safe in a handler.
    unsafe { libc::signal(signal, action) };
}

fn compile(compiler: &Compiler, source: &Source) -> Result<Output, Error> {
    compiler.compile(source, &subtarget("cypress"), Emit::Object)
}

/// The ids of this process's children.
fn children() -> Vec<String> {
    let threads = fs::read_dir("/proc/self/task").unwrap();
    let lists = threads.filter_map(|it| fs::read_to_string(it.ok()?.path().join("children")).ok());
    lists
        .collect::<String>()
        .split_whitespace()
        .map(Into::into)
        .collect()
}

/// A compiler that has compiled, and the id of its worker.
fn started() -> (Compiler, String) {
    let compiler = compiler(options());
    compile(&compiler, &cl(STORE)).unwrap();
    let [worker] = children().try_into().unwrap();
    (compiler, worker)
}

/// A compiler whose clang is this shell script.
fn with_clang(directory: &Path, script: &str) -> Compiler {
    let (path, llvm) = (directory.join("script"), Toolchain::LINKED_LLVM.unwrap());
    let text = format!("#!/bin/sh\n[ \"$1\" != -dumpversion ] || exec echo {llvm}\n{script}");
    fs::write(&path, text).unwrap();
    finish(Command::new("chmod").arg("+x").arg(&path), 0);
    let lookup = |name: &str| (name == Environment::CLANG).then(|| path.clone().into());
    compiler(Options::new().environment(&Environment::from_lookup(lookup).unwrap()))
}

/// More than a pipe holds.
fn large(extension: &str) -> Source {
    Source::memory(format!("k.{extension}"), "\n".repeat(1 << 20))
}

#[test]
fn a_child_that_stops_reading_raises_no_sigpipe() {
    alone(|| {
        set_action(libc::SIGPIPE, libc::SIG_DFL);
        let (directory, script) = (directory(&[]), "exec <&-; sleep 0.3; exit 9");
        let error = compile(&with_clang(directory.path(), script), &large("cl")).unwrap_err();
        assert_has(&error.to_string(), &["clang died"]);
        let deaf = Compiler::new(options()).worker("sh", &["-c", script]);
        let error = compile(&deaf, &large("ll")).unwrap_err();
        assert_has(&error.to_string(), &["worker died"]);
    });
}

fn works_without_exit_statuses(action: libc::sighandler_t) {
    let directory = directory(&[]);
    let killed = with_clang(directory.path(), "kill -s KILL $$");
    set_action(libc::SIGCHLD, action);
    let (compiler, worker) = started();
    // For this the worker itself runs clang. It also takes several attempts of the front end.
    let doubles = cl("kernel void k(global double *o) { *o = amd_pack(1.f) + cbrt(*o); }");
    compile(&compiler, &doubles).unwrap();
    let wrong = compile(&compiler, &cl("wrong")).unwrap_err();
    assert_eq!(wrong.causes().next(), Some(Cause::Source));

    // SAFETY: this takes no pointer.
    unsafe { libc::kill(worker.parse().unwrap(), libc::SIGKILL) };
    while children().contains(&worker) {
        thread::yield_now();
    }
    compile(&compiler, &cl(STORE)).unwrap();
    let aborts = compiler.check(&ll(faults::ABORTS), &subtarget("tahiti"));
    assert_has(
        &aborts.unwrap_err().to_string(),
        &["kernel `fatal`", "Cannot select"],
    );

    assert_eq!(
        compile(&killed, &cl(STORE)).unwrap_err().kind(),
        ErrorKind::Fault
    );
    let absent = Compiler::new(options()).worker("/absent", &[]);
    assert_eq!(
        compile(&absent, &cl(STORE)).unwrap_err().kind(),
        ErrorKind::Setup
    );
    drop((compiler, killed));
    assert_eq!(children(), [""; 0]);
}

#[test]
fn a_host_may_ignore_sigchld() {
    alone(|| works_without_exit_statuses(libc::SIG_IGN));
}

#[test]
fn a_host_may_reap_every_child() {
    extern "C" fn reap(_: libc::c_int) {
        // SAFETY: `waitpid` may be called in a handler, and errno is this thread's own.
        unsafe {
            let errno = *libc::__errno_location();
            while libc::waitpid(-1, ptr::null_mut(), libc::WNOHANG) > 0 {}
            *libc::__errno_location() = errno;
        }
    }
    alone(|| works_without_exit_statuses(reap as *const () as _));
}

#[test]
fn a_forked_child_leaves_its_parents_worker_alone() {
    alone(|| {
        let (compiler, worker) = started();
        let wanted = compile(&compiler, &cl(STORE)).unwrap();
        for compiles in [false, true] {
            // SAFETY: no other thread is at work, and the child leaves by `_exit`.
            unsafe {
                let (child, mut status) = (libc::fork(), -1);
                if child == 0 {
                    let works =
                        || compile(&compiler, &cl(STORE)) == Ok(wanted) && children().len() == 1;
                    let is_right = !compiles || works();
                    drop(compiler);
                    libc::_exit((!is_right).into());
                }
                libc::waitpid(child, &mut status, 0);
                assert_eq!(status, 0);
            }
            assert!(compile(&compiler, &cl(STORE)).unwrap() == wanted);
            assert_eq!(children(), [worker.as_str()]);
        }
    });
}

#[test]
fn a_worker_inherits_no_file_and_no_blocked_signal() {
    alone(|| {
        let file = fs::File::open("/dev/zero").unwrap();
        // SAFETY: the file is open, and `sigfillset` initialises the set.
        unsafe {
            libc::fcntl(file.as_raw_fd(), libc::F_SETFD, 0);
            let mut all = std::mem::zeroed();
            libc::sigfillset(&mut all);
            libc::pthread_sigmask(libc::SIG_SETMASK, &all, ptr::null_mut());
        }
        let (_compiler, worker) = started();
        let status = fs::read_to_string(format!("/proc/{worker}/status")).unwrap();
        assert_has(&status, &["SigBlk:\t0000000000000000"]);
        for descriptor in fs::read_dir(format!("/proc/{worker}/fd")).unwrap() {
            assert_ne!(
                descriptor.unwrap().path().read_link().unwrap(),
                Path::new("/dev/zero")
            );
        }
    });
}

#[test]
fn a_host_may_close_its_standard_input() {
    alone(|| {
        // SAFETY: nothing reads it.
        unsafe { libc::close(0) };
        compile(&compiler(options()), &cl(STORE)).unwrap();
    });
}

#[test]
fn a_worker_outlives_the_thread_that_started_it() {
    alone(|| {
        let (compiler, worker) = thread::spawn(started).join().unwrap();
        compile(&compiler, &cl(STORE)).unwrap();
        assert_eq!(children(), [worker]);
    });
}

#[test]
fn a_relative_include_directory_follows_the_working_directory() {
    alone(|| {
        let directory = directory(&[("1/n.h", "#define N 1"), ("2/n.h", "#define N 2")]);
        let source = cl(&format!("#include <n.h>\n{}", STORE.replace('7', "N")));
        let source = source.build_options(BuildOptions::parse("-I .").unwrap());
        let compiler = compiler(options());
        for n in ["1", "2"] {
            env::set_current_dir(directory.path().join(n)).unwrap();
            let ir = text(compiler.compile(&source, &subtarget("tahiti"), Emit::Ir));
            assert_has(&ir, &[&format!("store i32 {n},")]);
        }
    });
}
