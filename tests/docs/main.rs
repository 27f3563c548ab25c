//! Runs the `console` blocks of the manual, and follows its links. Each page has its own tests.
//!
//! A line that begins with `$ ` is given to `sh`, and goes on while it ends with `\`. The lines up
//! to the next command are its stdout and stderr; `...` stands for any lines, or for any text
//! within a line. A page's commands share a scratch directory that holds a copy of `examples/`.
//!
//! Words after `console`, or in a `<!-- console: WORD… -->` line for the rest of the page:
//! - `llvm`: run only in a build with LLVM; `llvm22`: only with LLVM 22.
//! - `fails`: if no command of the block prints an error, its last must exit with 1.
//! - `usage`: a command that prints an error must exit with 2.
//!
//! Otherwise a command must exit with 1 if it is shown to print an error, and with 0 if not.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::{Arguments, Failed, Trial};
use regex_lite::Regex;
use walkdir::WalkDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const COMMAND: &str = env!("CARGO_BIN_EXE_radeon-target");

struct Example {
    line: usize,
    command: String,
    expected: Vec<String>,
    exit_code: i32,
}

fn main() {
    let mut trials = vec![Trial::test("elisions", || {
        elisions_match_only_what_they_should();
        Ok(())
    })];
    let (mut link_count, mut example_count) = (0, 0);
    for page in pages() {
        let name = page.strip_prefix(ROOT).unwrap().display().to_string();
        let text = fs::read_to_string(&page).unwrap();
        let (links, examples) = (links(&text), examples(&text));
        link_count += links.len();
        example_count += examples.len();
        if !links.is_empty() {
            let test = move || report(links.into_iter().filter(|it| is_broken(&page, it)));
            trials.push(Trial::test(format!("links::{name}"), test));
        }
        if !examples.is_empty() {
            trials.push(Trial::test(format!("examples::{name}"), move || {
                let scratch = scratch();
                report(
                    examples
                        .iter()
                        .filter_map(|it| run(it, scratch.path()).err()),
                )
            }));
        }
    }
    assert!(link_count > 0 && example_count > 0, "the manual is empty");
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn report(failures: impl Iterator<Item = String>) -> Result<(), Failed> {
    match Vec::from_iter(failures) {
        failures if failures.is_empty() => Ok(()),
        failures => Err(failures.join("\n").into()),
    }
}

fn pages() -> impl Iterator<Item = PathBuf> {
    let top = WalkDir::new(ROOT).max_depth(1).into_iter();
    top.chain(WalkDir::new(Path::new(ROOT).join("docs")))
        .map(|entry| entry.unwrap().into_path())
        .filter(|page| page.extension().is_some_and(|it| it == "md"))
}

/// The targets of a page's relative links.
fn links(page: &str) -> Vec<String> {
    let link = Regex::new(r"\]\(([^):]*)\)").unwrap();
    link.captures_iter(page).map(|it| it[1].into()).collect()
}

/// Whether the file or the heading that a link names is missing.
fn is_broken(page: &Path, link: &str) -> bool {
    let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = match path {
        "" => page.into(),
        path => page.with_file_name(path),
    };
    let dropped = Regex::new(r"[^\w -]").unwrap();
    let text = fs::read_to_string(&target).unwrap_or_default();
    let headings = text.lines().filter(|line| line.starts_with('#'));
    let mut anchors = headings.map(|it| dropped.replace_all(it, "").trim().replace(' ', "-"));
    !target.exists() || !anchor.is_empty() && !anchors.any(|it| it.to_lowercase() == anchor)
}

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
                    exit_code: 0,
                }),
                (None, Some(last)) if last.command.ends_with('\\') => {
                    last.command += &format!("\n{text}")
                }
                (None, Some(last)) => {
                    if text.starts_with("error:") || text.starts_with("  \"error\": {") {
                        last.exit_code = if has("usage") { 2 } else { 1 };
                    }
                    last.expected.push(text.into());
                }
                (None, None) => panic!("line {line}: a console block must begin with `$ `"),
            }
        }
        let block = &mut examples[first..];
        if has("fails")
            && block.iter().all(|it| it.exit_code == 0)
            && let Some(last) = block.last_mut()
        {
            last.exit_code = 1;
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
    let expected: Vec<_> = expected.trim_end().lines().map(str::trim_end).collect();
    if lines_match(&expected, &actual) && output.status.code() == Some(example.exit_code) {
        return Ok(());
    }
    Err(format!(
        "line {}: $ {}\n({}; expected {})\n{printed}",
        example.line, example.command, output.status, example.exit_code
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
