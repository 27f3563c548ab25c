//! Finding clang and libclc, and checking their versions.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use radeon_target::{Environment, Processor, Toolchain};

/// The directory of Debian's libclc of a version.
pub fn libclc(llvm: u32) -> PathBuf {
    match llvm {
        19 => Path::new(env!("CARGO_MANIFEST_DIR")).join("target/debian/libclc-19/usr/lib/clc"),
        _ => "/usr/lib/clc".into(),
    }
}

fn toolchain(llvm: u32, variables: &[(&str, &Path)]) -> Toolchain {
    let lookup = |name: &str| {
        variables
            .iter()
            .find(|it| it.0 == name)
            .map(|it| it.1.into())
    };
    Toolchain::new(llvm, &Environment::from_lookup(lookup).unwrap())
}

#[test]
fn every_processors_libclc_is_found_in_both_versions() {
    for llvm in [19, 22] {
        let toolchain = toolchain(llvm, &[(Environment::LIBCLC, &libclc(llvm))]);
        for processor in Processor::all() {
            assert_eq!(
                toolchain.libclc(processor).ok(),
                processor.libclc_file().map(|it| libclc(llvm).join(it))
            );
        }
        assert!(
            toolchain
                .clang()
                .unwrap()
                .ends_with(format!("clang-{llvm}"))
        );
    }
}

#[test]
fn another_version_is_refused_unless_the_check_is_off() {
    let (cedar, old) = ("cedar".parse().unwrap(), libclc(19));
    let mut variables = vec![
        (Environment::LIBCLC, &*old),
        (Environment::CLANG, Path::new("clang-19")),
    ];
    let strict = toolchain(22, &variables);
    assert!(
        strict
            .libclc(cedar)
            .unwrap_err()
            .to_string()
            .contains("is libclc 19, but LLVM is 22")
    );
    assert!(
        strict
            .clang()
            .unwrap_err()
            .to_string()
            .contains("apt-get install clang-22")
    );
    variables.push((Environment::NO_VERSION_CHECK, Path::new("1")));
    let lax = toolchain(22, &variables);
    assert!(lax.libclc(cedar).is_ok() && lax.clang().is_ok());
}

#[test]
fn the_compilers_libclc_may_be_older_than_llvm_but_not_newer() {
    let found = |llvm, own| toolchain(llvm, &[(Environment::LIBCLC, &libclc(own))]).hsa_libclc();
    for llvm in 19..=23 {
        assert_eq!(found(llvm, 19), Ok(libclc(19).join("amdgcn--amdhsa.bc")));
    }
    assert_eq!(found(23, 22), Ok(libclc(22).join("amdgcn-amd-amdhsa.bc")));
    let error = found(21, 22).unwrap_err().to_string();
    assert!(error.contains("is libclc 22, but LLVM is 21"), "{error}");
}

#[test]
fn a_wrapper_is_asked_and_junk_is_refused() {
    let directory = tempfile::tempdir().unwrap();
    let wrapper = directory.path().join("clang");
    std::fs::write(&wrapper, "#!/bin/sh\necho 22.1.0\n").unwrap();
    std::fs::write(directory.path().join("cedar-r600--.bc"), b"BC\xc0\xde\x35").unwrap();
    let variables = [
        (Environment::CLANG, &*wrapper),
        (Environment::LIBCLC, directory.path()),
    ];
    assert!(
        toolchain(22, &variables)
            .clang()
            .unwrap_err()
            .to_string()
            .starts_with(Environment::CLANG)
    );
    assert!(
        toolchain(22, &variables)
            .libclc("cedar".parse().unwrap())
            .is_err()
    );

    // A copy made by another process, since a file that this one had open could be busy.
    let copy = directory.path().join("wrapper");
    crate::text(std::process::Command::new("cp").args([&wrapper, &copy]));
    std::fs::set_permissions(&copy, PermissionsExt::from_mode(0o755)).unwrap();
    assert_eq!(
        toolchain(22, &[(Environment::CLANG, &copy)]).clang(),
        Ok(copy.clone())
    );
    assert!(
        toolchain(19, &[(Environment::CLANG, &copy)])
            .clang()
            .is_err()
    );
}
