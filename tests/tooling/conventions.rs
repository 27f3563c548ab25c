//! What all subcommands share: exit codes, the environment, pipes, help.

use std::fs::File;

use crate::{command, fail, json, text};

#[test]
fn refusals_exit_with_1_and_usage_errors_with_2() {
    assert!(fail(&mut command(["describe", "cypres"]), 1).contains("did you mean `cypress`?"));
    assert!(fail(&mut command(["describe", ""]), 1).contains("empty"));
    assert!(fail(&mut command(["describe", "R7 250"]), 1).contains("verde, oland"));
    assert!(fail(&mut command(["describe", "evergreen"]), 1).contains("name one"));
    assert!(
        fail(
            &mut command(["describe", "cedar", "-F", "+a\n\u{1b}[31m,é"]),
            1
        )
        .contains("unknown feature")
    );
    assert!(fail(&mut command(["describe"]), 2).contains("RADEON_TARGET_DEVICE"));
    fail(&mut command(["flags", "-d", "::"]), 2);
    fail(&mut command(["layout", "cedar", "--dialect", "llvm3"]), 2);
}

#[test]
fn the_environment_gives_defaults_and_flags_win() {
    let described = |arguments: &[&str]| {
        let variables = [
            ("RADEON_TARGET_DEVICE", "hd5870"),
            ("RADEON_TARGET_FEATURES", "+cal=990"),
        ];
        let report = json(command(["describe"]).args(arguments).envs(variables));
        format!("{} {}", report["device_name"], report["features"])
    };
    assert_eq!(described(&[]), r#""cypress" "+cal=990""#);
    assert_eq!(described(&["cayman", "-F", "-fp64"]), r#""cayman" "-fp64""#);
    assert_eq!(described(&["-F", ""]), r#""cypress" """#);
}

#[test]
fn a_bad_variable_is_named() {
    for name in ["DEVICE", "FEATURES", "RELAXED_MATH", "NO_VERSION_CHECK"]
        .map(|it| format!("RADEON_TARGET_{it}"))
    {
        let mut describe = command(["describe"]);
        describe
            .env("RADEON_TARGET_DEVICE", "cedar")
            .env(&name, "bogus");
        assert!(fail(&mut describe, 1).contains(&name));
    }
}

#[test]
fn a_closed_pipe_is_no_failure_but_a_full_disk_is() {
    for arguments in [
        &["export"][..],
        &["list"],
        &["describe", "cedar"],
        &["man"],
        &["completions", "bash"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = command(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
    if cfg!(target_os = "linux") {
        let full = File::options().write(true).open("/dev/full").unwrap();
        assert_eq!(
            command(["list"])
                .stdout(full)
                .output()
                .unwrap()
                .status
                .code(),
            Some(1)
        );
    }
}

#[test]
fn colour_is_for_terminals() {
    assert!(!text(&mut command(["describe", "cedar"])).contains('\u{1b}'));
    assert!(
        text(
            command(["describe", "cedar"])
                .env_remove("NO_COLOR")
                .env("CLICOLOR_FORCE", "1")
        )
        .contains('\u{1b}')
    );
}

#[test]
fn completions_and_the_man_page_cover_the_subcommands() {
    let script = text(&mut command(["completions", "bash"]));
    crate::succeed(
        std::process::Command::new("bash").arg("-n"),
        script.as_bytes(),
    );
    assert!(script.contains("--sysfs"));
    let page = text(&mut command(["man"]));
    assert!(
        page.contains(".SH \"RADEON-TARGET OCCUPANCY\"") && page.contains("RADEON_TARGET_DEVICE")
    );
}

#[test]
fn each_subcommand_has_one_description_in_both_helps() {
    let help = text(&mut command(["-h"]));
    let listed = help.split("Commands:\n").nth(1).unwrap();
    let entries = listed
        .lines()
        .take_while(|line| !line.starts_with("  help"))
        .filter(|line| !line.starts_with("   "));
    let mut count = 0;
    for entry in entries {
        let (name, description) = entry.trim().split_once(' ').unwrap();
        let own = text(&mut command([name, "--help"]));
        assert!(own.starts_with(description.trim()), "{name}: {own}");
        count += 1;
    }
    assert!(count > 10);
}

#[test]
fn the_command_does_not_load_llvm() {
    let binary = std::fs::read(env!("CARGO_BIN_EXE_radeon-target")).unwrap();
    assert!(!String::from_utf8_lossy(&binary).contains("libLLVM"));
}
