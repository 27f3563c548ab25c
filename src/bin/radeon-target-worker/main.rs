//! The worker process in which `radeon-target` runs LLVM, so that a crash there is only an error.
//!
//! With `--clang PATH ARGUMENT…` it stands in for the clang at that path.

mod clang;

use std::io::IsTerminal;

fn main() {
    match &Vec::from_iter(std::env::args_os().skip(1))[..] {
        [] if !std::io::stdin().is_terminal() => radeon_target::codegen::serve(),
        [flag, command @ ..] if flag == "--clang" && !command.is_empty() => clang::run(command),
        _ => {
            eprintln!("radeon-target starts this program itself; see `radeon-target --help`");
            std::process::exit(2);
        }
    }
}
