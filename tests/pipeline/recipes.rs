//! The examples for other people's build systems.

#[path = "../../examples/build_script.rs"]
mod build_script;

use std::fs;
use std::time::{Duration, SystemTime};

use radeon_target::inspect::CompiledObject;

use super::*;

const SOURCE: &str =
    "#include \"scale.h\"\nkernel void saxpy(global float *y) { *y == 0; *y *= SCALE; }";

/// The object for each device of the recipes, which must be for that device.
fn objects(directory: &Path) -> [Vec<u8>; 2] {
    ["cypress", "tahiti"].map(|device| {
        let bytes = fs::read(directory.join(format!("saxpy.{device}.o"))).unwrap();
        let object = CompiledObject::parse(&bytes).unwrap();
        assert!(object.processor().name() == device && object.kernel("saxpy").is_some());
        bytes
    })
}

/// The script needs a process of its own, for its directory, its variables and its output. So this
/// test starts itself again, as Cargo would start the script.
#[test]
fn the_build_script_writes_objects_and_names_what_they_depend_on() {
    if std::env::var_os("IS_BUILD_SCRIPT").is_some() {
        return build_script::main().unwrap();
    }
    let package = directory(&[
        ("kernels/saxpy.cl", SOURCE),
        ("kernels/scale.h", "#define SCALE 2"),
    ]);
    let mut script = Command::new(std::env::current_exe().unwrap());
    script.args(["--nocapture", "recipes::the_build_script"]);
    script
        .env("IS_BUILD_SCRIPT", "1")
        .env("OUT_DIR", package.path())
        .current_dir(&package);
    assert_has(
        &finish(&mut script, 0),
        &[
            "cargo::rerun-if-changed=kernels/saxpy.cl\n",
            "\ncargo::rerun-if-changed=kernels/scale.h\n",
            "\ncargo::warning=kernels/saxpy.cl:2:41: warning: ",
        ],
    );
    objects(package.path());
    fs::write(package.path().join("kernels/scale.h"), "").unwrap();
    assert_has(
        &finish(&mut script, 101),
        &["undeclared identifier 'SCALE'"],
    );
}

#[test]
fn cmake_compiles_again_only_when_a_header_changes() {
    for generator in ["Ninja", "Unix Makefiles"] {
        let project = directory(&[
            (
                "my kernels/CMakeLists.txt",
                include_str!("../../examples/CMakeLists.txt"),
            ),
            ("my kernels/saxpy.cl", SOURCE),
            ("my kernels/scale.h", "#define SCALE 2"),
        ]);
        let cmake = |arguments: &[&str]| {
            finish(
                Command::new("cmake").args(arguments).current_dir(&project),
                0,
            )
        };
        let command = concat!("-DRADEON_TARGET=", env!("CARGO_BIN_EXE_radeon-target"));
        cmake(&[
            "-S",
            "my kernels",
            "-B",
            "my build",
            "-G",
            generator,
            command,
        ]);
        let builds = || cmake(&["--build", "my build"]).contains("Generating saxpy");
        assert_eq!([builds(), builds()], [true, false], "{generator}");
        let before = objects(&project.path().join("my build"));

        let header = project.path().join("my kernels/scale.h");
        fs::write(&header, "#define SCALE 3").unwrap();
        let later = SystemTime::now() + Duration::from_secs(5);
        fs::File::open(header).unwrap().set_modified(later).unwrap();
        assert!(builds(), "{generator}");
        let after = objects(&project.path().join("my build"));
        assert!(
            before[0] != after[0] && before[1] != after[1],
            "{generator}"
        );
    }
}
