//! The library's text, checked against the rules of docs/contributing/architecture.md.

use std::collections::BTreeSet;
use std::path::Path;

use regex_lite::Regex;

/// The top-level modules, from the bottom up. Each imports only from those before it.
const LAYERS: [&str; 15] = [
    "description",
    "isa",
    "toolchain",
    "common",
    "object",
    "front",
    "llvm",
    "runtime",
    "transforms",
    "back",
    "pipeline",
    "engine",
    "harness",
    "driver",
    "report",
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

fn height(module: &str) -> Option<usize> {
    LAYERS.iter().position(|&known| known == module)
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
    // A unit test may drive its module from above.
    for file in library()
        .iter()
        .filter(|it| !it.path.ends_with("/tests.rs") && !it.path.contains("/tests/"))
    {
        let own = height(file.module()).unwrap_or_else(|| panic!("{} is in no layer", file.path));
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
fn one_folder_names_the_c_api_and_few_places_are_unsafe() {
    let places = |word: &str| -> BTreeSet<_> {
        let folders = ["llvm/", "engine/jit/runtime/"];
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
            "common/process.rs",
            "driver/worker/serve.rs",
            "engine/card/node.rs",
            "engine/jit/emulator.rs",
            "engine/jit/runtime/",
            "llvm/",
            "runtime/host_memory.rs"
        ]
    );
}

/// A program that embeds the library has flags of its own, or none. The command adds its flags to a
/// message by the diagnostic's `Remedy`, or by the variant of the error.
#[test]
fn no_message_of_the_library_names_a_flag_or_a_subcommand() {
    let main = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/bin/radeon-target/main.rs");
    let main = std::fs::read_to_string(main).unwrap();
    let subcommands = matches(&Regex::new(r"Command::(\w+)").unwrap(), &main);
    // A flag in prose has a blank or a backquote before it; an argument for another tool has not.
    let mention = Regex::new(&format!(
        r"[ `(]--[a-z][-a-z]+|`-[adFgjklox][ `]|radeon-target ({})\b",
        subcommands.join("|").to_lowercase()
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
