//! The rules of docs/contributing/architecture.md, held to the library's own text.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex_lite::Regex;

/// The description. Its modules are one table cut in parts, and use each other freely.
const CORE: [&str; 7] = [
    "abi",
    "device",
    "generated",
    "identify",
    "isa",
    "layout",
    "subtarget",
];

/// The other modules, from the bottom up. Each imports only from the core and from those before it.
const FLOORS: [&[&str]; 6] = [
    &[
        "input",
        "parallel",
        "toolchain",
        "diagnostic",
        "child",
        "object",
        "machine_code",
        "program",
        "flags",
    ],
    &["opencl", "llvm", "backend", "run"],
    &["simulate", "pipeline"],
    &["jit"],
    &["driver", "report"],
    &["codegen", "emulate", "inspect"],
];

struct File {
    /// Below `src/`.
    path: String,
    text: String,
}

impl File {
    fn module(&self) -> &str {
        self.path.split(['/', '.']).next().unwrap()
    }

    /// Without comments, whose links may lead anywhere.
    fn code(&self) -> String {
        let lines = self
            .text
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        lines.collect::<Vec<_>>().join("\n")
    }
}

fn library() -> Vec<File> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let paths = walkdir::WalkDir::new(&root)
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let files = paths
        .filter(|path| path.extension().is_some_and(|it| it == "rs"))
        .map(|path| File {
            path: path.strip_prefix(&root).unwrap().to_str().unwrap().into(),
            text: std::fs::read_to_string(path).unwrap(),
        });
    let files: Vec<_> = files
        .filter(|file| !["bin", "lib"].contains(&file.module()))
        .collect();
    assert!(files.len() > 100);
    files
}

/// 0 for the core.
fn height(module: &str) -> Option<usize> {
    let above = FLOORS.concat().iter().position(|&known| known == module);
    CORE.contains(&module)
        .then_some(0)
        .or(above.map(|index| index + 1))
}

fn matches<'a>(pattern: &Regex, text: &'a str) -> Vec<&'a str> {
    pattern
        .captures_iter(text)
        .map(|found| found.get(1).unwrap().as_str())
        .collect()
}

#[test]
fn imports_point_down_and_never_through_the_root() {
    let (absolute, relative) = (
        Regex::new(r"\bcrate::(\{|\w+)").unwrap(),
        Regex::new(r"\b((?:super::)+)").unwrap(),
    );
    let mut wrong = BTreeSet::new();
    for file in library() {
        let own = height(file.module()).unwrap_or_else(|| panic!("{} is on no floor", file.path));
        let code = file.code();
        for used in matches(&absolute, &code) {
            if height(used).is_none_or(|height| height > own) {
                wrong.insert(format!("{} uses crate::{used}", file.path));
            }
        }
        // Tests at the end of a file are a module deeper.
        let code = code.split("mod tests {").next().unwrap();
        let depth = file.path.trim_end_matches("/mod.rs").split('/').count();
        if matches(&relative, code)
            .iter()
            .any(|up| up.matches("super").count() >= depth)
        {
            wrong.insert(format!("{} reaches the root by `super`", file.path));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_top_floor_only_re_exports() {
    let import = Regex::new(r"#!?\[cfg.*\]|pub use [^;]*;").unwrap();
    for file in library()
        .iter()
        .filter(|file| FLOORS[5].contains(&file.module()))
    {
        assert_eq!(
            import.replace_all(&file.code(), "").trim(),
            "",
            "{}",
            file.path
        );
    }
}

#[test]
fn one_folder_names_the_c_api_and_few_places_are_unsafe() {
    let places = |word: &str| -> BTreeSet<_> {
        let folders = ["llvm/", "jit/runtime/"];
        let files = library()
            .into_iter()
            .filter(|file| file.code().contains(word));
        files
            .map(|file| {
                folders
                    .into_iter()
                    .find(|&it| file.path.starts_with(it))
                    .map_or(file.path.clone(), String::from)
            })
            .collect()
    };
    assert_eq!(Vec::from_iter(places("llvm_sys")), ["llvm/"]);
    assert_eq!(
        Vec::from_iter(places("unsafe_code")),
        [
            "child.rs",
            "driver/worker/serve.rs",
            "jit/emulator.rs",
            "jit/runtime/",
            "llvm/"
        ]
    );
}

#[test]
fn each_folder_opens_with_a_map_of_its_files() {
    let files = library();
    let mut wrong = BTreeSet::new();
    for folder in files
        .iter()
        .filter(|file| file.path.ends_with("/mod.rs") && file.module() != "generated")
    {
        let opening: String = folder
            .text
            .lines()
            .take_while(|line| line.starts_with("//!"))
            .collect();
        let children = Regex::new(r"\bmod (\w+);").unwrap();
        for child in matches(&children, &folder.code()) {
            if !opening.contains(&format!("`{child}")) {
                wrong.insert(format!("{} does not say what `{child}` is", folder.path));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// A public type is told from its namesake by its path, which users write out.
#[test]
fn no_two_private_types_share_a_name() {
    let private = Regex::new(r"(?m)^(?:pub\([\w :]+\) )?(?:struct|enum|trait) (\w+)").unwrap();
    let mut homes = BTreeMap::<_, Vec<_>>::new();
    for file in library() {
        for name in matches(&private, &file.text) {
            homes
                .entry(name.to_owned())
                .or_default()
                .push(file.path.clone());
        }
    }
    homes.retain(|_, files| files.len() > 1);
    assert!(homes.is_empty(), "{homes:#?}");
}

/// A program that embeds the library has flags of its own, or none. The command adds its flags to a
/// message by the diagnostic's `Remedy`, or by the variant of the error.
#[test]
fn no_message_of_the_library_names_a_flag_or_a_subcommand() {
    let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("api/flags.txt");
    let released = std::fs::read_to_string(released).unwrap();
    let subcommands: Vec<_> = released.lines().filter(|it| !it.contains(' ')).collect();
    // A flag in prose has a blank or a backquote before it; an argument for another tool has not.
    let mention = Regex::new(&format!(
        r"[ `(]--[a-z][-a-z]+|`-[adFgjklox][ `]|radeon-target ({})\b",
        subcommands.join("|")
    ))
    .unwrap();
    for message in [
        "pass `-F +x`",
        "raise --time-limit",
        "see `radeon-target list`",
    ] {
        assert!(mention.is_match(message), "{message}");
    }
    let mut wrong = BTreeSet::new();
    for file in library().iter().filter(|it| !it.path.ends_with("tests.rs")) {
        let code = file.code();
        let of_ours = |line: &&str| !line.contains("cargo install");
        let lines = code.lines().filter(of_ours);
        let found = lines.filter_map(|line| mention.find(line));
        wrong.extend(found.map(|it| format!("{}: {}", file.path, it.as_str())));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
