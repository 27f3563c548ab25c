//! The worker process in which `radeon-target` runs LLVM, so that a crash there is only an error.

use std::io::IsTerminal;

fn main() {
    if std::env::args_os().len() > 1 || std::io::stdin().is_terminal() {
        eprintln!("radeon-target starts this program itself; see `radeon-target --help`");
        std::process::exit(2);
    }
    radeon_target::codegen::serve()
}
