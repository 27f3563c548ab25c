//! `flags`, by really building with sh and CMake from paths with hostile characters.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use radeon_target::Toolchain;
use radeon_target::inspect::CompiledObject;
use serde_json::json;

use crate::toolchain::libclc;
use crate::{command, fail, json, text};

const HOSTILE: &str = "it's \"a\" $(touch pwned) `touch pwned` ${x} @y@ ;#&|*[é\\n\n";

const KERNEL: &str = "
#if !defined(RADEON_CAP_DOUBLE_OPS) || RADEON_CAP_LOCAL_MEM != 2
#error the defines are missing
#endif
kernel void k(global float *p) { p[get_global_id(0)] = RADEON_WAVEFRONT_SIZE; }
";

fn llvm() -> u32 {
    Toolchain::LINKED_LLVM.unwrap_or(22)
}

/// A directory with a kernel and a file of settings, whose libclc is under a hostile name.
fn project(format: &str, devices: &str) -> (tempfile::TempDir, PathBuf) {
    let project = tempfile::tempdir().unwrap();
    let hostile = project.path().join(HOSTILE);
    std::os::unix::fs::symlink(libclc(llvm()), &hostile).unwrap();
    let mut flags = command(["flags", "-d", devices, "--format", format]);
    fs::write(
        project.path().join("settings"),
        text(flags.env("RADEON_TARGET_LIBCLC", &hostile)),
    )
    .unwrap();
    fs::write(project.path().join("k.cl"), KERNEL).unwrap();
    (project, hostile)
}

fn assert_built(project: &Path, devices: &[&str]) {
    for device in devices {
        let object =
            CompiledObject::parse(&fs::read(project.join(format!("{device}.o"))).unwrap()).unwrap();
        assert_eq!(
            (object.processor().name(), object.undefined_symbols()),
            (*device, &[][..])
        );
    }
    assert!(!project.join("pwned").exists());
}

#[test]
fn sh_builds_with_the_exports() {
    let (project, hostile) = project("sh", "cedar::tahiti:cedar");
    let script = r#"
        . ./settings
        for device in $RADEON_DEVICES; do
            eval "eval \"set -- \$RADEON_${device}_CLANG_FLAGS\""
            "$RADEON_CLANG" "$@" -O2 -c k.cl -o "$device.o"
        done
        printf %s "$RADEON_LLVM_FOUND $RADEON_cedar_LIBCLC""#;
    let printed = text(
        Command::new("sh")
            .args(["-euc", script])
            .current_dir(&project),
    );
    assert_eq!(printed, format!("1 {}/cedar-r600--.bc", hostile.display()));
    assert_built(project.path(), &["cedar", "tahiti"]);
}

#[test]
fn cmake_builds_with_the_variables() {
    let (project, hostile) = project("cmake", "cayman:bonaire");
    let script = r#"
        include(settings)
        foreach(device IN LISTS RADEON_DEVICES)
          execute_process(COMMAND "${RADEON_CLANG}" ${RADEON_${device}_CLANG_FLAGS} -O2 -c k.cl -o ${device}.o
                          COMMAND_ERROR_IS_FATAL ANY)
        endforeach()
        file(WRITE path "${RADEON_cayman_LIBCLC}")"#;
    fs::write(
        project.path().join("build.cmake"),
        script.replace("settings", "${CMAKE_CURRENT_LIST_DIR}/settings"),
    )
    .unwrap();
    text(
        Command::new("cmake")
            .args(["-P", "build.cmake"])
            .current_dir(&project),
    );
    assert_eq!(
        Path::new(&fs::read_to_string(project.path().join("path")).unwrap()),
        hostile.join("cayman-r600--.bc")
    );
    assert_built(project.path(), &["cayman", "bonaire"]);
}

#[test]
fn clang_reads_the_arguments_as_a_response_file() {
    let (project, _) = project("clang", "hd5870");
    let arguments = ["@settings", "-O2", "-c", "k.cl", "-o", "cypress.o"];
    text(
        Command::new(format!("clang-{}", llvm()))
            .args(arguments)
            .current_dir(&project),
    );
    assert_built(project.path(), &["cypress"]);
}

#[test]
fn cal_has_a_default_and_a_wrong_one_lists_the_right_ones() {
    let versions = |arguments: &[&str]| {
        let report = json(command(["flags"]).args(arguments));
        json!(
            report["devices"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| &it["cal_version"])
                .collect::<Vec<_>>()
        )
    };
    assert_eq!(versions(&["-d", "rv610:cedar"]), json!([null, 1700]));
    assert_eq!(versions(&["-d", "cedar", "-F", "+cal=139"]), json!([139]));
    assert_eq!(
        versions(&["-d", "cedar", "-F", "+cal=139", "--cal", "sc137"]),
        json!([1331])
    );
    let report = json(&mut command(["flags", "-d", "cedar", "--cal", "1331"]));
    assert_eq!(report["devices"][0]["defines"]["RADEON_CAP_LONG_OPS"], 1);
    assert!(
        fail(
            &mut command(["flags", "-d", "cedar:tahiti", "--cal", "sc137"]),
            1
        )
        .contains("sc150 (1700)")
    );
}

#[test]
fn a_missing_toolchain_is_reported_and_an_unmet_request_refused() {
    let report =
        json(command(["flags", "-d", "cedar"]).env("RADEON_TARGET_CLANG", "/nonexistent/clang"));
    assert_eq!(report["llvm"]["found"], false);
    assert!(
        report["llvm"]["problem"]
            .as_str()
            .unwrap()
            .contains("apt-get install clang-")
    );
    assert!(
        fail(&mut command(["flags", "-d", "evergreen", "-F", "+fp64"]), 1)
            .contains("cedar: `+fp64`")
    );
}

/// Each work-item reports what it knows of the launch, through a private array that LLVM would share.
const SIZES: &str = "
kernel void k(global uint *out, int a, int b, int c, int d, int e, int f, int g) {
    size_t row = get_global_id(1) - get_global_offset(1), column = get_global_id(0) - get_global_offset(0);
    out += 7 * (row * get_global_size(0) + column);
    struct { char c; short s; } t[2] = {{a, b}, {c, d}};
    t[*out & 1].s = row * 10 + column;
    out[0] = t[out[1] & 1].s;
    out[1] = get_local_size(0), out[2] = get_local_size(1);
    out[3] = get_num_groups(0), out[4] = get_num_groups(1);
    out[5] = get_work_dim(), out[6] = get_global_id(1);
}";

#[test]
fn what_stock_clang_builds_computes_the_right_values() {
    let built = |device: &str, source: &str| {
        let (project, _) = project("clang", device);
        fs::write(project.path().join("k.cl"), source).unwrap();
        let mut clang = Command::new(format!("clang-{}", llvm()));
        clang.args(["@settings", "-Werror", "-O2", "-c", "k.cl", "-o", "k.o"]);
        text(clang.current_dir(&project));
        project
    };
    let run = |project: tempfile::TempDir, launch: &str| {
        let mut run = command(["run", "k.o"].into_iter().chain(launch.split(' ')));
        json(run.current_dir(&project))["buffers"][0]["values"].clone()
    };
    for device in ["cypress", "cayman", "tahiti", "bonaire"] {
        let saxpy = built(device, include_str!("../../examples/saxpy.cl"));
        let launch =
            "-g 6 --group-size 2 -a float[6]=1 -a float[]=1,2,3,4,5,6 -a float=2 -a uint=5";
        assert_eq!(run(saxpy, launch), json!([3, 5, 7, 9, 11, 1]), "{device}");
    }
    let item = |item: u32| [item / 6 * 10 + item % 6, 3, 4, 2, 1, 2, 7 + item / 6];
    let expected = json!(Vec::from_iter((0..24).flat_map(item)));
    for device in ["tahiti", "bonaire"] {
        let sizes = "-g 6,4 --group-size 3,4 --global-offset 5,7 -a uint[168]";
        let launch = format!("{sizes}{}", " -a int=0".repeat(7));
        assert_eq!(run(built(device, SIZES), &launch), expected, "{device}");
    }
}
