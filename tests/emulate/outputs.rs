//! Where outputs go, and in which format.

use std::fs;
use std::path::Path;
use std::process::Command;

use radeon_target::emulate::DataType;

use crate::support::{command, directory};

const HELLO: &str = r#"kernel void k(global int *o) { *o = 3; printf("hello\n"); }"#;

/// The file `log` after a shell has run `script`, in which `$0` is the command.
fn log_of(directory: &Path, script: &str) -> Vec<u8> {
    let mut shell = Command::new("sh");
    shell.args(["-ec", script, env!("CARGO_BIN_EXE_radeon-target")]);
    let output = shell.current_dir(directory).output().unwrap();
    assert!(output.status.success(), "{script}: {output:?}");
    fs::read(directory.join("log")).unwrap()
}

#[test]
fn an_open_stream_is_written_to_and_never_replaced() {
    let directory = directory(&[("k.cl", HELLO)]);
    let log = |script: &str| String::from_utf8(log_of(directory.path(), script)).unwrap();
    log(r#""$0" compile k.cl -d tahiti -o k.o; ln -s /dev/stdout link; : >log"#);
    let run = r#""$0" run k.o -a 'int[1]' --save-text"#;
    for name in [
        "-",
        "/dev/stdout",
        "/dev/fd/1",
        "/proc/self/fd/1",
        "link",
        "log",
    ] {
        let script = format!("(echo first; {run} 0={name} --save-text 0={name}; echo last) >log");
        assert_eq!(log(&script), "first\nhello\n3\n3\nlast\n", "{name}");
    }
    for (name, number) in [("/dev/stderr", 2), ("/dev/fd/5", 5)] {
        let script =
            format!("(echo first >&{number}; {run} 0={name}; echo last >&{number}) {number}>log");
        assert_eq!(log(&script), "first\n3\nlast\n", "{name}");
    }
    let script = format!("mkfifo pipe; cat pipe >log & {run} 0=pipe; wait; test -p pipe");
    assert_eq!(log(&script), "3\n");
    assert_eq!(
        log(r#""$0" run k.o -a 'int[1]' --save 0=- >log"#),
        "\x03\0\0\0"
    );
    assert!(!directory.path().join("-").exists());

    let compile = r#""$0" compile k.cl -d tahiti --emit asm -o /dev/stdout --depfile -"#;
    let text = log(&format!("(echo first; {compile}; echo last) >log"));
    assert!(
        text.starts_with("first\n") && text.contains("s_endpgm") && text.ends_with("k.cl\nlast\n"),
        "{text}"
    );
}

#[test]
fn a_file_gets_the_format_that_its_name_says() {
    let directory = directory(&[("k.cl", "kernel void k(global uchar2 *o) {}")]);
    let say = |arguments: &str| command(directory.path(), arguments);
    say("compile k.cl -d cypress -o k.o");
    let saved = |flag: &str, name: &str| {
        let (code, _, stderr) = say(&format!("run k.o -a uchar2[]=1,2,3,4 {flag} 0={name}"));
        assert_eq!(code, 0, "{stderr}");
        fs::read(directory.path().join(name)).unwrap()
    };
    for (flag, name, contents) in [
        ("--save", "a.CSV", "1,2\n3,4\n"),
        ("--save", "a.tsv", "1\t2\n3\t4\n"),
        ("--save", "a.txt", "1 2\n3 4\n"),
        ("--save", "a.u8", "\x01\x02\x03\x04"),
        ("--save-text", "b.csv", "1,2\n3,4\n"),
        ("--save-text", "b.dat", "1 2\n3 4\n"),
    ] {
        assert_eq!(saved(flag, name), contents.as_bytes(), "{name}");
    }
    let (array, uchar) = (saved("--save", "a.NPY"), "uchar".parse::<DataType>());
    assert!(array.starts_with(b"\x93NUMPY"));
    assert_eq!(uchar.unwrap().encode(array).unwrap(), [1, 2, 3, 4]);
    for form in ["@", "raw@"] {
        let printed = say(&format!("run k.o -a uchar[]={form}a.NPY")).1;
        assert_eq!(printed, "0: uchar[4] = 1 2 3 4\n");
    }

    // The kernel's name is wrong too, which a launch would find.
    for (request, reason) in [
        ("--save 0=c.png", "pass it as an image"),
        ("--save 0=c.JPG", "that format is not written"),
        ("--save-text 0=c.npy", "use `--save`"),
        ("--save-text 0=- --json", "--json takes standard output"),
    ] {
        let (code, _, stderr) = say(&format!("run k.o -k absent -a uchar2[1] {request}"));
        assert!(code == 2 && stderr.contains(reason), "{request}: {stderr}");
    }
}
