//! FileCheck tests of the files in `tests/data/errata/` and `tests/data/stages/`.
//!
//! Each file names its `DEVICE`, and has up to three kinds of check line:
//! - `STOCK`: what `llc` prints, which shows the erratum.
//! - `OURS`: what the whole pipeline says and emits.
//! - `ALONE`: the IR after its `STAGE`, with no other stage run, if this LLVM has the erratum.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use inkwell::context::Context;

use super::{SHARED, names, unshared};
use crate::common::program::{Backend, Emit, Era, Options, Source};
use crate::description::device::{Chip, Errata, Processor};
use crate::description::llvm_target::Erratum;
use crate::description::subtarget::Subtarget;
use crate::llvm::{self, ModuleExt};
use crate::pipeline::Codegen;
use crate::toolchain::Environment;
use crate::toolchain::linked::LLVM_VERSION;
use crate::transforms::stage::{StageContext, When};

struct CheckFile {
    path: PathBuf,
    text: String,
}

fn tests() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data")
}

impl CheckFile {
    fn read(path: PathBuf) -> CheckFile {
        let text = std::fs::read_to_string(&path)
            .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        CheckFile { path, text }
    }

    fn setting(&self, key: &str) -> Option<&str> {
        let prefix = format!("; {key}: ");
        self.text
            .lines()
            .find_map(|line| line.strip_prefix(&prefix))
    }

    fn target(&self) -> Codegen {
        let subtarget = Subtarget::new(self.setting("DEVICE").unwrap(), "").unwrap();
        let options = Options::new()
            .era(Era::Modern)
            .backend(Backend::Llvm)
            .environment(&Environment::from_env().unwrap());
        Codegen::with_options(&subtarget, options).unwrap()
    }

    fn matches(&self, prefix: &str, text: &str) -> bool {
        let mut checker = Command::new(format!("FileCheck-{LLVM_VERSION}"))
            .arg(&self.path)
            .args(["--check-prefix", prefix])
            .stdin(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("scripts/test installs FileCheck");
        checker
            .stdin
            .take()
            .unwrap()
            .write_all(text.as_bytes())
            .unwrap();
        let code = checker.wait().unwrap().code();
        assert!(
            matches!(code, Some(0 | 1)),
            "{} has no valid {prefix} line",
            self.path.display()
        );
        code == Some(0)
    }

    /// All that `llc` prints, and how it ends.
    fn stock(&self, processor: Processor) -> String {
        let script = r#"ulimit -c 0; ulimit -S -t 2; "$@" 2>&1
            case $? in 152) echo out of time ;; 13?) echo killed by a signal ;; esac"#;
        let output = Command::new("sh")
            .args([
                "-c",
                script,
                "sh",
                &format!("llc-{LLVM_VERSION}"),
                "-o",
                "-",
            ])
            .arg(format!("-mtriple={}", processor.triple()))
            .arg(format!("-mcpu={processor}"))
            .arg(&self.path)
            .env("LLVM_DISABLE_SYMBOLIZATION", "1")
            .output()
            .unwrap();
        String::from_utf8_lossy(&output.stdout).into()
    }
}

fn errata() -> impl Iterator<Item = (Errata, CheckFile)> {
    Errata::all().iter_names().map(|(name, erratum)| {
        let path = tests().join(format!("errata/{}.ll", name.to_lowercase()));
        (erratum, CheckFile::read(path))
    })
}

/// Whether its program shows it with this LLVM. If not, the pipeline may still work around it.
fn is_confirmed(erratum: Errata) -> bool {
    Erratum::each_of(erratum, LLVM_VERSION).all(Erratum::is_confirmed)
}

#[test]
fn stock_llvm_has_each_erratum_in_just_the_versions_stated() {
    for (erratum, file) in errata() {
        let target = file.target();
        let printed = file.stock(target.target.processor());
        assert_eq!(
            file.matches("STOCK", &printed),
            target.target.suffers(erratum) && is_confirmed(erratum),
            "{erratum:?}: {printed}"
        );
    }
}

#[test]
fn the_pipeline_answers_each_erratum() {
    let mut failures = Vec::new();
    for (erratum, file) in errata() {
        let target = file.target();
        let result = target.compile_source(&Source::file(&file.path), Emit::Assembly);
        let printed = match &result {
            Ok(output) => {
                let said = output.diagnostics().iter().map(|it| format!("{it}\n"));
                said.collect::<String>() + str::from_utf8(output.bytes()).unwrap()
            }
            Err(error) => error.to_string(),
        };
        let is_right = match (target.target.suffers(erratum), is_confirmed(erratum)) {
            (true, true) => file.matches("OURS", &printed),
            // The check lines may not fit the code of a version that does not show it.
            (true, false) => result.is_ok() || file.matches("OURS", &printed),
            (false, _) => result.is_ok(),
        };
        failures.extend((!is_right).then(|| format!("{erratum:?}: {printed}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn each_rewrite_works_alone() {
    let paths = ["errata", "stages"]
        .into_iter()
        .flat_map(|folder| tests().join(folder).read_dir().unwrap());
    // Such a rewrite may use passes that only the versions with the erratum have.
    let absent = errata().filter(|(erratum, file)| !file.target().target.suffers(*erratum));
    let absent: HashSet<_> = absent.map(|(_, file)| file.path).collect();
    let mut tested = HashSet::new();
    for file in paths.map(|entry| CheckFile::read(entry.unwrap().path())) {
        let Some(name) = file.setting("STAGE") else {
            continue;
        };
        tested.insert(name.to_owned());
        if absent.contains(&file.path) {
            continue;
        }
        let (target, context) = (file.target(), Context::create());
        let text = format!(
            "target datalayout = \"{}\"\n{}",
            target.target.optimizer.layout(),
            file.text
        );
        let module = llvm::parse(&context, "test", text.as_bytes()).unwrap();
        target.target.optimizer.retarget(&module);
        let path = file.path.display();
        assert!(
            !file.matches("ALONE", &module.text()),
            "{path} passes with no stage"
        );
        let mut own = unshared();
        match SHARED.iter().find(|stage| stage.name == name) {
            Some(stage) => stage.work.run(&target.target.optimizer, &module),
            None => own
                .find(|stage| stage.name == name)
                .unwrap()
                .work
                .run(&target.target, &module),
        }
        .unwrap();
        assert_eq!(module.verifier_errors(), None, "{path}");
        assert!(
            file.matches("ALONE", &module.text()),
            "{path}: {}",
            module.text()
        );
    }
    let shared = SHARED.iter().map(|stage| (stage.name, stage.when));
    let own = unshared().map(|stage| (stage.name, stage.when));
    for (name, when) in shared.chain(own) {
        assert!(
            matches!(when, When::Always) || tested.contains(name),
            "no file tests `{name}` alone"
        );
    }
}

#[test]
fn devices_that_share_stages_need_the_same_ones() {
    for chip in Chip::all() {
        let target = Codegen::with_options(&chip.into(), Options::new())
            .unwrap()
            .target;
        for stage in SHARED {
            let is_run = target.optimizer.needs(stage.when);
            assert_eq!(is_run, target.needs(stage.when), "{} on {chip}", stage.name);
        }
    }
}

#[test]
fn no_two_stages_share_a_name() {
    assert_eq!(names().collect::<HashSet<_>>().len(), names().count());
}
