//! clang's arguments, both for the front end and for build systems that run clang themselves.

#[cfg(feature = "_llvm")]
use std::ffi::OsString;

use crate::description::device::{Abilities, Capability, Processor};
use crate::description::subtarget::Subtarget;

/// The nesting limit for brackets and named types, which keeps recursive parsers from overflowing
/// the stack.
#[cfg(feature = "_llvm")]
pub(crate) const MAX_NESTING: usize = 256;

/// The `RADEON_*` macros that describe the device to a kernel.
pub(crate) fn macros(subtarget: &Subtarget) -> Vec<(String, u32)> {
    let chip = subtarget.nearest_chip();
    let capabilities = Capability::ALL.iter().map(|&capability| {
        let name = format!("CAP_{}", capability.name().to_uppercase());
        (name, subtarget.mode(capability) as u32)
    });
    let abilities = Abilities::all().iter_names().map(|(name, ability)| {
        let has = chip.processor().abilities().contains(ability);
        (format!("EMITS_{name}"), has.into())
    });
    let limits = [
        ("WAVEFRONT_SIZE".into(), subtarget.wavefront_size()),
        ("MAX_WORK_GROUP_SIZE".into(), chip.max_work_group_size()),
        ("LOCAL_MEMORY_SIZE".into(), chip.local_memory_per_group()),
    ];
    let all = capabilities.chain(abilities).chain(limits);
    all.map(|(name, value)| (format!("RADEON_{name}"), value))
        .collect()
}

/// The target and macro arguments, which every use of clang shares.
fn device(processor: Processor, macros: &[(String, u32)]) -> Vec<String> {
    let target = [
        format!("--target={}", processor.triple()),
        format!("-mcpu={processor}"),
    ];
    let definitions = macros
        .iter()
        .map(|(name, value)| format!("-D{name}={value}"));
    target.into_iter().chain(definitions).collect()
}

fn to_front_end(option: &str, value: &str) -> [String; 4] {
    ["-Xclang", option, "-Xclang", value].map(String::from)
}

/// The arguments with which clang compiles to an object by itself.
pub(crate) fn to_object(subtarget: &Subtarget, libclc: Option<&str>) -> Vec<String> {
    let chip = subtarget.nearest_chip();
    let mut arguments = device(chip.processor(), &macros(subtarget));
    let implied = Subtarget::from(chip).llvm_features().to_string();
    for feature in subtarget.llvm_features().to_string().split_terminator(',') {
        if !implied.split(',').any(|it| it == feature) {
            arguments.extend(to_front_end("-target-feature", feature));
        }
    }
    // Last, because in a CMake list a lone `[` in the path would swallow what follows.
    arguments.extend(
        libclc
            .into_iter()
            .flat_map(|path| to_front_end("-mlink-builtin-bitcode", path)),
    );
    arguments
}

/// The arguments with which clang writes to standard output one line for each header, followed by
/// unoptimised bitcode.
#[cfg(feature = "_llvm")]
pub(crate) fn to_bitcode(
    processor: Processor,
    macros: &[(String, u32)],
    debug_info: bool,
    user: &[OsString],
) -> Vec<OsString> {
    let mut words = vec!["-c", "-emit-llvm", "-o", "-"];
    words.extend([
        "-fno-crash-diagnostics",
        "-fno-color-diagnostics",
        "-Qunused-arguments",
    ]);
    // At -O0 clang would drop the bodies of C99 inline functions. The pipeline applies the real
    // level later.
    words.extend(["-O2", "-Xclang", "-disable-llvm-passes"]);
    // Always emit line tables, so that diagnostics have source locations.
    words.push(if debug_info {
        "-g"
    } else {
        "-gline-tables-only"
    });
    // The names of a kernel's arguments go into its description.
    words.push("-cl-kernel-arg-info");
    words.extend(["-gdwarf-4", "-fdebug-compilation-dir=."]);
    if !user.iter().any(|argument| argument == "-Werror") {
        // These are errors only in recent clangs, and are common in older kernels.
        words.extend([
            "-Wno-error=incompatible-pointer-types",
            "-Wno-error=incompatible-function-pointer-types",
            "-Wno-error=int-conversion",
            "-Wno-error=implicit-int",
            "-Wno-error=return-mismatch",
            "-Wno-error=parentheses",
            // Likewise for C++, where AMD's compiler followed C++03.
            "-Wno-error=c++11-narrowing",
            "-Wno-error=register",
        ]);
    }
    let own = device(processor, macros)
        .into_iter()
        .chain(words.into_iter().map(String::from))
        .chain(to_front_end("-header-include-file", "/dev/stdout"))
        .chain([format!("-fbracket-depth={}", MAX_NESTING)]);
    own.map(Into::into).chain(user.iter().cloned()).collect()
}
