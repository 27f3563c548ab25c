//! Stands in for clang. Loading clang's shared libraries takes longer than parsing a small kernel,
//! so with the feature `static-worker` its front end is linked into this program.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::Command;

/// Does what `command` would, whose first word is the path of clang.
pub fn run(command: &[OsString]) -> ! {
    #[cfg(feature = "static-worker")]
    run_linked(command);
    let error = Command::new(&command[0]).args(&command[1..]).exec();
    eprintln!("error: cannot run {}: {error}", command[0].display());
    std::process::exit(1);
}

/// Ends the process, unless the command needs more of clang than is linked.
#[cfg(feature = "static-worker")]
#[expect(unsafe_code)]
fn run_linked(command: &[OsString]) {
    use std::ffi::{CString, c_char, c_int};
    use std::os::unix::ffi::OsStrExt;

    unsafe extern "C" {
        fn radeon_target_run_clang(count: c_int, words: *const *const c_char);
    }
    let terminated = |word: &OsString| CString::new(word.as_bytes()).expect("no argument has NUL");
    let words = Vec::from_iter(command.iter().map(terminated));
    let pointers = Vec::from_iter(words.iter().map(|word| word.as_ptr()));
    // SAFETY: these are that many C strings, and they outlive the call.
    unsafe { radeon_target_run_clang(pointers.len() as c_int, pointers.as_ptr()) }
}
