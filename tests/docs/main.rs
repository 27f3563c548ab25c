//! Runs the `console` blocks of README.md and the pages under docs/, and follows their links.
//!
//! A line that begins with `$ ` is given to `sh`, and goes on while it ends with `\`. The lines up
//! to the next command are its stdout and stderr; `...` stands for any lines, or for any text
//! within a line. A page's commands share a scratch directory that holds a copy of `examples/`.
//!
//! Words after `console`, or in a `<!-- console: WORD… -->` line for the rest of the page:
//! - `llvm`: run only in a build with LLVM; `llvm22`: only with LLVM 22.
//! - `fails`: the commands may exit with a code other than 0, as may any that prints `error`.
#![cfg(all(unix, feature = "cli"))]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use regex_lite::{Match, Regex};
use walkdir::WalkDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const COMMAND: &str = env!("CARGO_BIN_EXE_radeon-target");

struct Example {
    line: usize,
    command: String,
    expected: Vec<String>,
    may_fail: bool,
}

fn pages() -> impl Iterator<Item = PathBuf> {
    let docs = WalkDir::new(Path::new(ROOT).join("docs")).into_iter();
    docs.map(|entry| entry.unwrap().into_path())
        .filter(|page| page.extension().is_some_and(|it| it == "md"))
        .chain(["README.md", "CHANGELOG.md"].map(|name| Path::new(ROOT).join(name)))
}

#[test]
fn links_lead_to_a_file_and_a_heading() {
    let (link, dropped) = (r"\]\(([^)#:]*)(?:#([^)]+))?\)", r"[^\w -]");
    let [link, dropped] = [link, dropped].map(|it| Regex::new(it).unwrap());
    let anchor = |heading: &str| dropped.replace_all(heading, "").trim().replace(' ', "-");
    let (mut count, mut broken) = (0, Vec::new());
    for page in pages() {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            let target = match &found[1] {
                "" => page.clone(),
                path => page.with_file_name(path),
            };
            let text = fs::read_to_string(&target)
                .unwrap_or_default()
                .to_lowercase();
            let mut headings = text.lines().filter(|line| line.starts_with('#'));
            let has = |name: Match<'_>| headings.any(|it| anchor(it) == name.as_str());
            count += 1;
            if !target.exists() || !found.get(2).is_none_or(has) {
                broken.push(format!("{}: {}", page.display(), &found[0]));
            }
        }
    }
    assert!(count > 0 && broken.is_empty(), "{broken:#?}");
}

#[test]
fn console_examples_print_what_the_docs_say() {
    let (mut count, mut failures) = (0, Vec::new());
    for page in pages() {
        let scratch = scratch();
        for example in examples(&fs::read_to_string(&page).unwrap()) {
            count += 1;
            if let Err(report) = run(&example, scratch.path()) {
                failures.push(format!("{}:{}: {report}", page.display(), example.line));
            }
        }
    }
    assert!(count > 0, "no example was found");
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn elisions_match_only_what_they_should() {
    assert!(lines_match(&["a", "...", "d...f"], &["a", "b", "c", "def"]));
    assert!(!lines_match(&["a", "...", "d...f"], &["a", "b", "defg"]));
    assert!(!lines_match(&["a"], &["a", "b"]));
}

fn examples(page: &str) -> Vec<Example> {
    let mut examples = Vec::<Example>::new();
    let mut page_words = "";
    let mut lines = page.lines().zip(1..);
    while let Some((line, _)) = lines.next() {
        page_words = line.strip_prefix("<!-- console:").unwrap_or(page_words);
        let Some(words) = line.strip_prefix("```console") else {
            continue;
        };
        let has = |word| {
            words
                .split([' ', ','])
                .chain(page_words.split(' '))
                .any(|it| it == word)
        };
        let skip =
            has("llvm") && !cfg!(feature = "_llvm") || has("llvm22") && !cfg!(feature = "llvm22-1");
        let first = examples.len();
        for (text, line) in lines
            .by_ref()
            .take_while(|(text, _)| *text != "```")
            .filter(|_| !skip)
        {
            match (text.strip_prefix("$ "), examples[first..].last_mut()) {
                (Some(command), _) => examples.push(Example {
                    line,
                    command: command.into(),
                    expected: Vec::new(),
                    may_fail: has("fails"),
                }),
                (None, Some(last)) if last.command.ends_with('\\') => {
                    last.command += &format!("\n{text}")
                }
                (None, Some(last)) => last.expected.push(text.into()),
                (None, None) => panic!("line {line}: a console block must begin with `$ `"),
            }
        }
    }
    examples
}

fn scratch() -> tempfile::TempDir {
    let scratch = tempfile::tempdir().unwrap();
    let examples = Path::new(ROOT).join("examples");
    let copy = Command::new("cp")
        .arg("-R")
        .arg(examples)
        .arg(scratch.path())
        .status();
    assert!(copy.unwrap().success());
    fs::create_dir(scratch.path().join("scripts")).unwrap();
    std::os::unix::fs::symlink(COMMAND, scratch.path().join("scripts/run")).unwrap();
    scratch
}

fn run(example: &Example, directory: &Path) -> Result<(), String> {
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let ours = Path::new(COMMAND).parent().map(PathBuf::from);
    let path = std::env::join_paths(ours.into_iter().chain(std::env::split_paths(&inherited)));
    let output = Command::new("sh")
        .args(["-c", &format!("exec 2>&1\n{}", example.command)])
        .current_dir(directory)
        .env("PATH", path.unwrap())
        .env("NO_COLOR", "1")
        .env_remove("RADEON_TARGET_DEVICE")
        .env_remove("RADEON_TARGET_FEATURES")
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    let actual: Vec<_> = printed.trim_end().lines().map(str::trim_end).collect();
    let expected = example.expected.join("\n");
    let may_fail = example.may_fail || expected.contains("error");
    let expected: Vec<_> = expected.trim_end().lines().map(str::trim_end).collect();
    if lines_match(&expected, &actual) && (output.status.success() || may_fail) {
        return Ok(());
    }
    Err(format!(
        "$ {}\n({})\n{printed}",
        example.command, output.status
    ))
}

fn lines_match(expected: &[&str], actual: &[&str]) -> bool {
    match (expected, actual) {
        ([], _) => actual.is_empty(),
        ([dots, rest @ ..], _) if dots.trim() == "..." => {
            (0..=actual.len()).any(|skipped| lines_match(rest, &actual[skipped..]))
        }
        ([pattern, rest @ ..], [line, others @ ..]) => {
            line_matches(pattern, line) && lines_match(rest, others)
        }
        (_, []) => false,
    }
}

fn line_matches(pattern: &str, line: &str) -> bool {
    let Some((before, after)) = pattern.split_once("...") else {
        return pattern == line;
    };
    line.strip_prefix(before).is_some_and(|rest| {
        (0..=rest.len()).any(|skipped| {
            rest.get(skipped..)
                .is_some_and(|it| line_matches(after, it))
        })
    })
}
