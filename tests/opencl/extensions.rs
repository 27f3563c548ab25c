//! On every chip, an extension's macro is defined exactly when all of its functions compile.
//!
//! What an extension's functions are is read from clang's own header.

use std::collections::{BTreeSet, HashSet};
use std::process::Command;

use radeon_target::codegen::{Emit, OptLevel, Options};
use radeon_target::inspect::CompiledObject;
use radeon_target::{Chip, Environment, Extension, Feature, Isa, Subtarget, Toolchain};
use regex_lite::Regex;

use crate::cl;
use crate::support::{compiler, compiler_with, subtarget};

/// Every chip, and the features that bear on an extension.
fn subtargets() -> Vec<Subtarget> {
    let featured = [
        "barts +soft-fp64",
        "cypress -fp64",
        "cypress +soft-images",
        "cypress -byte_addressable_store",
        "tahiti -fp64",
        "tahiti +soft-images",
    ];
    (Chip::all()
        .map(Subtarget::from)
        .chain(featured.map(subtarget)))
    .collect()
}

/// Sources choose their kernels' parameters by the macros of images, so those wait to be asked for.
fn is_announced(subtarget: &Subtarget, extension: Extension) -> bool {
    let is_held_back = extension == Extension::Image3dWrites
        && subtarget.chip().unwrap().isa() != Isa::Gcn
        && !subtarget.has_feature(Feature::SoftImages);
    subtarget.has_extension(extension) && !is_held_back
}

#[test]
fn each_chip_defines_the_macros_that_its_subtarget_names() {
    let (subtargets, mut seen) = (subtargets(), 0);
    let names = Extension::ALL.iter().map(|it| it.name());
    let probe = |name| format!("#ifdef {name}\nkernel void has{name}_() {{}}\n#endif\n");
    let text: String = names.chain(["__IMAGE_SUPPORT__"]).map(probe).collect();
    let sources = ["-cl-std=CL1.2", "-cl-std=CL2.0"].map(|it| cl(&text, it));
    compiler().compile_all(&sources, &subtargets, Emit::Object, |_, index, result| {
        let (subtarget, output) = (&subtargets[index], result.unwrap());
        let object = CompiledObject::parse(output.object()).unwrap();
        let is_defined = |name| object.kernel(&format!("has{name}_")).is_some();
        for &extension in Extension::ALL {
            let wanted = is_announced(subtarget, extension);
            assert_eq!(
                is_defined(extension.name()),
                wanted,
                "{extension} on {subtarget}"
            );
        }
        let has_images = subtarget.has_feature(Feature::SoftImages);
        assert_eq!(is_defined("__IMAGE_SUPPORT__"), has_images, "{subtarget}");
        seen += 1;
    });
    assert_eq!(seen, 2 * subtargets.len());
}

/// The declarations of clang's header with only these extensions on.
fn declarations(extensions: &str, version: &str) -> BTreeSet<String> {
    let clang = Toolchain::discover(&Environment::from_env().unwrap()).clang();
    let mut clang = Command::new(clang.unwrap());
    clang.args([
        "--target=r600--",
        version,
        "-cl-no-stdinc",
        "-E",
        "-P",
        "-Xclang",
    ]);
    clang.args([&format!("-cl-ext=-all{extensions}"), "-D__IMAGE_SUPPORT__"]);
    let output = clang
        .args(["-include", "opencl-c.h", "-x", "cl", "/dev/null"])
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let text = String::from_utf8(output.stdout).unwrap();
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    let text = lines.collect::<Vec<_>>().join(" ");
    let declared = text.split(';').filter(|it| it.contains("overloadable"));
    declared.map(|it| it.trim().to_owned()).collect()
}

/// A kernel that calls the declared function on what it reads, and stores the result.
fn caller(index: usize, declaration: &str, parameter: &Regex) -> String {
    let (head, parameters) = declaration.trim_end_matches(')').split_once('(').unwrap();
    let (result, name) = head.trim().rsplit_once(' ').unwrap();
    let (mut own, mut arguments) = (String::new(), Vec::new());
    for (place, ty) in parameter.find_iter(parameters).enumerate() {
        let ty = ty.as_str().trim_start_matches(',');
        arguments.push(match ty {
            _ if ty.contains("image") || ty.contains("sampler") => {
                own += &format!(", {ty} p{place}");
                format!("p{place}")
            }
            _ if !ty.contains('*') => format!("*(global {ty} *)(g + {place})"),
            _ if ty.contains("global") => format!("({ty})g"),
            _ if ty.contains("local") => format!("({ty})l"),
            _ if ty.contains("constant") => format!("({ty})c"),
            _ => format!("({ty})&p"),
        });
    }
    let store = match result.trim() {
        "void" => String::new(),
        _ => format!("*(global {result} *)g ="),
    };
    format!(
        "kernel void k{index}(global long16 *g, local long16 *l, constant long16 *c{own}) {{
            long4 p = g->s0123; {store} {name}({});
        }}\n",
        arguments.join(", ")
    )
}

/// A program that calls one width of the functions that `extension` adds, taking one in `step`.
fn program(extension: Extension, version: &str, step: usize) -> String {
    let regex = |pattern| Regex::new(pattern).unwrap();
    let attribute = regex(r"__attribute__\(\((?:[^()]|\([^()]*\))*\)\)");
    let parameter = regex(
        r"(?:^|,)[^,]*?\b(?:u?(?:char|short|int|long)|half|float|double|\w+_t)\d*\b(?: const)? *\**",
    );
    let (varying, mut kinds) = (regex(r"\d+\b|\d+_|_sat|_rt[enpz]|\s"), HashSet::new());
    let all = declarations(&format!(",+{extension}"), version);
    let mut text = format!("#pragma OPENCL EXTENSION {extension} : enable\n");
    for declaration in all.difference(&declarations("", version)) {
        let declaration = attribute.replace_all(declaration, "");
        // Its name, whatever the width and the rounding, and the memories that it reaches.
        let name = declaration
            .split('(')
            .next()
            .unwrap()
            .trim()
            .rsplit(' ')
            .next()
            .unwrap();
        let spaces = ["global", "local", "image"].map(|it| declaration.contains(it));
        if kinds.insert((varying.replace_all(name, "").into_owned(), spaces))
            && kinds.len() % step == 0
        {
            text += &caller(kinds.len(), &declaration, &parameter);
        }
    }
    // The one extension that adds no function.
    assert_eq!(
        kinds.is_empty(),
        extension == Extension::ByteAddressableStore,
        "{extension}"
    );
    text + "kernel void bytes(global char *o) { o[1] = o[2]; }"
}

fn compile_where_the_subtarget_says(extensions: &[Extension], version: &str, step: usize) {
    let compiler = compiler_with(Options::new().opt_level(OptLevel::O0));
    for &extension in extensions {
        let (source, mut tried) = (
            cl(&program(extension, version, step), version),
            HashSet::new(),
        );
        for subtarget in subtargets() {
            let (has, chip) = (
                subtarget.has_extension(extension),
                subtarget.chip().unwrap(),
            );
            // The chips of one instruction set that give one answer share a compilation.
            if tried.insert((chip.processor().encoding(), has)) {
                let error = compiler.check(&source, &subtarget).err();
                let said = error.as_ref().map(ToString::to_string).unwrap_or_default();
                assert_eq!(error.is_none(), has, "{extension} on {subtarget}: {said}");
            }
        }
    }
}

#[test]
fn some_functions_on_doubles_compile_where_the_subtarget_says() {
    compile_where_the_subtarget_says(&[Extension::Fp64], "-cl-std=CL1.2", 12);
}

#[test]
#[ignore = "takes a minute"]
fn all_functions_on_doubles_compile_where_the_subtarget_says() {
    compile_where_the_subtarget_says(&[Extension::Fp64], "-cl-std=CL1.2", 1);
}

#[test]
fn the_functions_on_halves_compile_where_the_subtarget_says() {
    compile_where_the_subtarget_says(&[Extension::Fp16], "-cl-std=CL1.2", 1);
}

#[test]
fn the_other_functions_compile_where_the_subtarget_says() {
    use Extension::*;
    let later = [Subgroups, MipmapImage, MipmapImageWrites];
    let mut others = Extension::ALL.to_vec();
    others.retain(|it| !later.contains(it) && ![Fp64, Fp16].contains(it));
    compile_where_the_subtarget_says(&others, "-cl-std=CL1.2", 1);
    compile_where_the_subtarget_says(&later, "-cl-std=CL2.0", 1);
}
