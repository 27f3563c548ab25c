//! With the feature `static-worker`, links LLVM and clang's front end into the worker. Otherwise it
//! does nothing.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "static-worker")]
    static_worker::link();
}

#[cfg(feature = "static-worker")]
mod static_worker {
    use std::path::Path;
    use std::process::Command;

    const SOURCE: &str = "src/bin/radeon-target-worker/clang.cpp";

    const CLANG_LIBRARIES: &str = "CodeGen Frontend Driver Options Parse Serialization Sema \
        APINotes AnalysisLifetimeSafety Analysis ASTMatchers Edit AST Lex Basic Support";

    const LLVM_COMPONENTS: &str = "amdgpu native orcjit passes lto coverage option windowsdriver \
        frontenddriver frontendhlsl frontendopenmp hipstdpar extensions plugins";

    pub fn link() {
        println!("cargo::rerun-if-changed={SOURCE}");
        println!("cargo::rerun-if-env-changed=LLVM_SYS_221_PREFIX");
        let directory = llvm_config("--libdir").concat();
        assert!(
            Path::new(&directory).join("libclangCodeGen.a").exists(),
            "`static-worker` needs clang's static libraries in {directory} (on Debian, libclang-22-dev)"
        );
        let objects = compile();
        let clang = CLANG_LIBRARIES.split(' ').map(|it| format!("-lclang{it}"));
        let llvm = llvm_config(&format!("--link-static --libs {LLVM_COMPONENTS}"));
        let system = llvm_config("--link-static --system-libs");

        // A position-independent executable of this size spends milliseconds on its relocations.
        let mut arguments = vec!["-no-pie".into(), format!("-L{directory}")];
        arguments.extend(objects.iter().map(|it| it.display().to_string()));
        arguments.push("-Wl,--start-group".into());
        arguments.extend(clang.chain(llvm));
        arguments.extend(["-Wl,--end-group".into(), standard_library()]);
        arguments.extend(system);
        // The command never calls LLVM, and would pay for the constructors in these archives.
        for argument in arguments {
            println!("cargo::rustc-link-arg-bin=radeon-target-worker={argument}");
        }
        // A package has no tests or benchmarks, and Cargo refuses arguments for them there.
        let targets = ["tests", "benches", "examples"].into_iter();
        for target in targets.filter(|it| Path::new(it).is_dir()) {
            println!("cargo::rustc-link-arg-{target}=-L{directory}");
            println!("cargo::rustc-link-arg-{target}=-lLLVM");
        }
    }

    fn compile() -> Vec<std::path::PathBuf> {
        let mut build = cc::Build::new();
        for flag in llvm_config("--cxxflags") {
            build.flag(flag);
        }
        // It runs once, and its headers are long.
        build.cpp(true).opt_level(0).debug(false).warnings(false);
        build
            .define("NDEBUG", None)
            .file(SOURCE)
            .compile_intermediates()
    }

    /// The static one if there is one, since the shared one takes 11,000 relocations at each start.
    fn standard_library() -> String {
        let mut compiler = cc::Build::new().cpp(true).get_compiler().to_command();
        let output = compiler.arg("-print-file-name=libstdc++.a").output();
        let path = output.map(|it| String::from_utf8_lossy(&it.stdout).trim().to_owned());
        (path.ok().filter(|it| Path::new(it).is_absolute())).unwrap_or("-lstdc++".into())
    }

    /// Looks where llvm-sys does.
    fn llvm_config(arguments: &str) -> Vec<String> {
        let prefix = std::env::var_os("LLVM_SYS_221_PREFIX");
        let directory = prefix.map(|it| Path::new(&it).join("bin"));
        let run = |name| {
            let program = directory.clone().unwrap_or_default().join(name);
            let output = Command::new(program).args(arguments.split(' ')).output();
            output.ok().filter(|it| it.status.success())
        };
        let output = ["llvm-config-22", "llvm-config"].into_iter().find_map(run);
        let output = output.expect("`static-worker` needs llvm-config and LLVM's static libraries");
        let words = String::from_utf8_lossy(&output.stdout);
        words.split_whitespace().map(String::from).collect()
    }
}
