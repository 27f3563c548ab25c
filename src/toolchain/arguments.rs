//! clang's arguments, for a build system that runs stock clang and for the pipeline alike.

#[cfg(feature = "_llvm")]
use std::ffi::OsString;

use crate::description::device::{Abilities, Capability, Processor};
use crate::description::subtarget::Subtarget;

/// How deeply brackets and named types may nest. Parsers recurse, and stacks end.
#[cfg(feature = "_llvm")]
pub(crate) const MAX_NESTING: usize = 256;

/// The macros by which a kernel learns what its device can do.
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

/// What a source sees of its device, whoever runs clang.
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

/// For clang to go all the way by itself.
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

/// For clang to write to standard output a line for each header, and then unoptimised bitcode.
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
    // At -O0 clang would drop the bodies of C99 inline functions. The level is the pipeline's to apply.
    words.extend(["-O2", "-Xclang", "-disable-llvm-passes"]);
    // Lines are always wanted, for the checks to cite.
    words.push(if debug_info {
        "-g"
    } else {
        "-gline-tables-only"
    });
    // The names of a kernel's arguments go into its description.
    words.push("-cl-kernel-arg-info");
    words.extend(["-gdwarf-4", "-fdebug-compilation-dir=."]);
    if !user.iter().any(|argument| argument == "-Werror") {
        // Errors only in the newest clangs, and common in the kernels of these cards' time.
        words.extend([
            "-Wno-error=incompatible-pointer-types",
            "-Wno-error=incompatible-function-pointer-types",
            "-Wno-error=int-conversion",
            "-Wno-error=implicit-int",
            "-Wno-error=return-mismatch",
            "-Wno-error=parentheses",
            // The same of C++, where AMD's compiler followed the standard of 2003.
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
