//! Inputs as people save and name them, and where outputs go.

use std::fs;

use radeon_target::codegen::BuildOptions;

use super::*;

#[test]
fn one_output_is_a_file_and_several_fill_a_directory() {
    let directory = directory(&[("k.cl", STORE)]);
    let here = directory.path();
    run(
        here,
        &["compile", "k.cl", "-d", "cypress", "-o", "deep/named.bin"],
        0,
    );
    run(
        here,
        &[
            "compile", "k.cl", "-d", "cypress", "-o", "one/", "--emit", "asm",
        ],
        0,
    );
    run(
        here,
        &[
            "compile",
            "k.cl",
            "-d",
            "cypress:Cape Verde:SI",
            "-o",
            "many",
        ],
        0,
    );
    assert_eq!(listing(&here.join("deep")), ["named.bin"]);
    assert_eq!(listing(&here.join("one")), ["k.cypress.s"]);
    assert_eq!(
        listing(&here.join("many")),
        ["k.SI.o", "k.cypress.o", "k.verde.o"]
    );
    assert_has(
        &run(
            here,
            &[
                "compile", "k.cl", "-d", "cypress", "-o", "-", "--emit", "llvm-ir",
            ],
            0,
        ),
        &["store i32 7"],
    );
    run(
        here,
        &["compile", "k.cl", "-d", "cypress:cayman", "-o", "k.cl"],
        2,
    );
}

#[test]
fn inputs_with_one_stem_get_outputs_of_their_own() {
    let empty = "define amdgpu_kernel void @k() { ret void }";
    let directory = directory(&[
        ("src/a/k.cl", STORE),
        ("src/b/k.cl", STORE),
        ("src/b/k.ll", empty),
        ("src/z.cl", STORE),
    ]);
    run(
        directory.path(),
        &["compile", "src", "./src/z.cl", "-d", "cedar", "-o", "out"],
        0,
    );
    assert_eq!(
        listing(&directory.path().join("out")),
        [
            "a-k.cedar.o",
            "b-k.cl.cedar.o",
            "b-k.ll.cedar.o",
            "z.cedar.o"
        ]
    );
}

#[test]
fn an_output_never_replaces_an_input_nor_becomes_one() {
    let directory = directory(&[
        ("k.cl", &format!("#include \"k.h\"\n{STORE}")),
        ("k.h", "// kept"),
    ]);
    let here = directory.path();
    std::os::unix::fs::symlink("k.cl", here.join("link")).unwrap();
    for output in ["k.cl", "./k.cl", "link", "k.h"] {
        assert_has(
            &run(here, &["compile", "k.cl", "-d", "cedar", "-o", output], 1),
            &["is an input"],
        );
    }
    assert_eq!(fs::read_to_string(here.join("k.h")).unwrap(), "// kept");
    for _ in 0..2 {
        run(
            here,
            &["compile", ".", "-d", "cedar", "--emit", "llvm-ir"],
            0,
        );
    }
    assert_eq!(listing(here), ["k.cedar.ll", "k.cl", "k.h", "link"]);
}

#[test]
fn sources_as_people_save_them_give_the_same_object() {
    let cases = [
        ("cl", format!("// caf\u{e9}\n#define \\\n N 7\n{STORE}")),
        (
            "ll",
            "; caf\u{e9}\ndefine amdgpu_kernel void @k() {\n ret void\n}\n".into(),
        ),
    ];
    for (extension, text) in cases {
        let utf16 = |bytes: fn(u16) -> [u8; 2]| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(bytes)
                .collect::<Vec<_>>()
        };
        let saved = [
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            format!("\u{feff}{text}").into_bytes(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            text.chars().map(|c| c as u8).collect(),
        ];
        let compiler = compiler(options());
        let object = |bytes: &[u8]| {
            compiler.compile(
                &Source::memory(format!("k.{extension}"), bytes),
                &subtarget("cypress"),
                Emit::Object,
            )
        };
        saved
            .iter()
            .for_each(|bytes| assert_eq!(object(bytes).unwrap(), object(text.as_bytes()).unwrap()));
        assert_has(
            &object(&utf16(u16::to_le_bytes)[2..])
                .unwrap_err()
                .to_string(),
            &["UTF-16"],
        );
    }
}

#[test]
fn odd_names_are_only_names() {
    let names = [
        "-dash.cl",
        "with blank.CL",
        "@at.cl",
        "quo\"te\\n.cl",
        "-I dir/k.cl",
    ];
    let text = format!("#include \"n.h\"\n{STORE}");
    let mut files: Vec<_> = names.map(|name| (name, text.as_str())).into();
    files.extend([("n.h", ""), ("-I dir/n.h", ""), ("plain.txt", STORE)]);
    let directory = directory(&files);
    run(
        directory.path(),
        &[&["compile", "-d", "cedar", "-o", "out", "--"], &names[..]].concat(),
        0,
    );
    assert_eq!(listing(&directory.path().join("out")).len(), names.len());
    assert_has(
        &run(directory.path(), &["check", "plain.txt", "-d", "cedar"], 1),
        &["-x cl"],
    );
    run(
        directory.path(),
        &["check", "plain.txt", "-x", "cl", "-d", "cedar"],
        0,
    );
    assert_has(
        &run(directory.path(), &["check", "absent.cl", "-d", "cedar"], 1),
        &["absent.cl", "No such file"],
    );
    assert_has(
        &run(
            directory.path(),
            &["check", "/dev/zero", "-x", "ir", "-d", "cedar"],
            1,
        ),
        &["64 MiB"],
    );
}

#[test]
fn make_and_ninja_rebuild_when_a_header_changes() {
    let compile = format!(
        "'{}' compile k.cl -d cedar -I 'my $dir#' -D M=2 --build-options -w --deps -o k.o",
        env!("CARGO_BIN_EXE_radeon-target")
    )
    .replace('$', "$$");
    let makefile = format!("k.o:\n\t{compile}\n-include k.o.d\n");
    let ninja = format!("rule cl\n  command = {compile}\n  depfile = k.o.d\nbuild k.o: cl\n");
    for tool in ["make", "ninja"] {
        let source = "#include <n.h>\nkernel void k(global int *o) { *o = N * M; }";
        let directory = directory(&[
            ("k.cl", source),
            ("my $dir#/n.h", "#define N 1"),
            ("Makefile", &makefile),
            ("build.ninja", &ninja),
        ]);
        let builds =
            || finish(Command::new(tool).current_dir(directory.path()), 0).contains("compile");
        assert_eq!([builds(), builds()], [true, false], "{tool}");
        let header = fs::File::options()
            .write(true)
            .open(directory.path().join("my $dir#/n.h"))
            .unwrap();
        header
            .set_modified(std::time::SystemTime::now() + std::time::Duration::from_secs(5))
            .unwrap();
        assert!(builds(), "{tool}");
    }
}

#[test]
fn an_output_that_cannot_be_written_is_an_error_and_leaves_nothing() {
    let directory = directory(&[("k.cl", STORE), ("old.o", "old")]);
    let here = directory.path();
    assert_has(
        &run(
            here,
            &["compile", "k.cl", "-d", "cedar", "-o", "/dev/full"],
            1,
        ),
        &["No space left"],
    );
    assert_has(
        &run(
            here,
            &["compile", "k.cl", "-d", "cedar", "-o", "/proc/k.o"],
            1,
        ),
        &["cannot write /proc/k.o"],
    );
    run(here, &["compile", "k.cl", "-d", "rv770", "-o", "old.o"], 1);
    assert_eq!(
        (listing(here), fs::read(here.join("old.o")).unwrap()),
        (vec!["k.cl".into(), "old.o".into()], b"old".into())
    );
}

#[test]
fn a_quoted_header_is_taken_from_beside_the_source() {
    let directory = directory(&[
        ("1.cl", "#error the wrong header"),
        ("up.h", "#define A 1"),
        ("src/1.cl", "#define B 2"),
        ("src/headers", "#define C 4"),
        (
            "src/k.cl",
            "#include \"../up.h\"\n#include \"1.cl\"\n#include \"headers\"
            kernel void k(global int *o) { *o = A + B + C; }",
        ),
    ]);
    let here = directory.path();
    let arguments = ["compile", "src/k.cl", "-dcedar", "--emit=llvm-ir", "-o-"];
    let mut compile = command(here, &arguments);
    assert_has(
        &finish(compile.env("TMPDIR", "/absent"), 0),
        &["store i32 7"],
    );
}

#[test]
fn macros_mean_what_they_mean_to_clang() {
    let directory = directory(&[("first.h", "#define FROM_HEADER ((uint)N)")]);
    let header = format!("-include {}/first.h", directory.path().display());
    let cases = [
        ("-DN", "N", 1),
        ("-DN=2 -UN -DN=3", "N", 3),
        (
            "'-DN(x)=x == 4' -Weverything -Wno-unsafe-buffer-usage -Werror",
            "N(4)",
            1,
        ),
        ("'-DN=5 // five'", "N", 5),
        ("'-DN=6 /* six */' -DM=1", "N * M", 6),
        (r#"'-DN="a\n"'"#, "sizeof N", 3),
        // The default header comes after them.
        ("-DCHAR_BIT=9", "CHAR_BIT", 8),
        (&format!("-DN=7 {header}"), "FROM_HEADER", 7),
    ];
    for (given, expression, value) in cases {
        let source = cl(&format!(
            "kernel void k(global int *o) {{ *o = {expression}; }}\n"
        ));
        let source = source.build_options(BuildOptions::parse(given).unwrap());
        assert_has(&ir(&source, "cypress"), &[&format!("store i32 {value},")]);
    }
    let source = cl(STORE).build_options(BuildOptions::new().define("1x"));
    assert_has(
        &refused(&source, "cypress", options(), Cause::Source),
        &["<command line>:", "macro name must be an identifier"],
    );
}

/// A limit on the size of files stands in for a full disk, which only root could set up.
#[test]
fn no_room_is_named_and_leaves_what_was_there() {
    let directory = directory(&[("k.cl", STORE), ("k.o", "old")]);
    let here = directory.path();
    let mut limited = Command::new("sh");
    limited
        .args(["-c", r#"trap '' XFSZ; ulimit -f 0; exec "$@""#, "sh"])
        .arg(env!("CARGO_BIN_EXE_radeon-target"))
        .args(["compile", "k.cl", "-d", "cedar", "-o", "k.o"]);
    assert_has(&finish(limited.current_dir(here), 1), &["cannot write k.o"]);
    assert_eq!(listing(here), ["k.cl", "k.o"]);
    assert_eq!(fs::read(here.join("k.o")).unwrap(), b"old");
}

#[test]
fn a_pipe_serves_every_device() {
    let directory = directory(&[("k.cl", STORE)]);
    let mut piped = Command::new("sh");
    piped
        .args(["-c", r#"cat k.cl | "$@""#, "sh"])
        .arg(env!("CARGO_BIN_EXE_radeon-target"))
        .args(["check", "/dev/stdin", "-xcl", "-dcedar:tahiti"]);
    assert_eq!(
        finish(piped.current_dir(&directory), 0),
        "/dev/stdin on cedar: ok\n/dev/stdin on tahiti: ok\n"
    );
}

#[test]
fn a_device_as_a_header_is_not_read_for_ever() {
    let source = cl(&format!("#include \"/dev/zero\"\n{STORE}"));
    assert_has(&ir(&source, "cedar"), &["store i32 7"]);
}
