//! Every built-in that clang declares for OpenCL C 1.2 has a provider.

use std::process::Command;

use inkwell::context::Context;
use regex_lite::Regex;

use crate::common::program::Options;
use crate::description::subtarget::Subtarget;
use crate::front;
use crate::llvm::{self, ModuleExt};
use crate::pipeline::Codegen;
use crate::toolchain::linked::LLVM_VERSION;
use crate::toolchain::{Environment, Toolchain};
use crate::transforms::link;

/// Images and the extensions that add functions have tests of their own.
const ELSEWHERE: [&str; 5] = ["image", "sub_group", "amd_", "atom_", "dot_"];

/// A function that calls each one of clang's header.
fn callers(environment: &Environment) -> Vec<String> {
    let mut clang = Command::new(Toolchain::new(LLVM_VERSION, environment).clang().unwrap());
    let arguments = "--target=amdgcn-mesa-mesa3d -nogpulib -cl-std=CL1.2 -cl-no-stdinc -include opencl-c.h -E -P -x cl /dev/null";
    let header =
        String::from_utf8(clang.args(arguments.split(' ')).output().unwrap().stdout).unwrap();
    let declaration = Regex::new(r"\)\)\s*(\w+)\(([^()]*)\)$").unwrap();
    let type_word =
        Regex::new(r"^(u?(char|short|int|long)|half|float|double)\d*$|_t$|^cl_|^$").unwrap();
    let caller = |(index, text): (usize, &str)| {
        let is_here =
            text.contains("overloadable") && !ELSEWHERE.iter().any(|it| text.contains(it));
        let [name, parameters] = declaration.captures(text).filter(|_| is_here)?.extract().1;
        let types = parameters
            .split(',')
            .filter(|it| *it != "void")
            .map(|parameter| {
                let front = parameter.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
                if type_word.is_match(&parameter[front.len()..]) {
                    parameter
                } else {
                    front
                }
            });
        let (parameters, arguments): (Vec<_>, Vec<_>) = (types.enumerate())
            .map(|(at, ty)| (format!("{ty} p{at}"), format!("p{at}")))
            .unzip();
        Some(format!(
            "void f{index}({}) {{ (void){name}({}); }}\n",
            parameters.join(","),
            arguments.join(",")
        ))
    };
    header.split(';').enumerate().filter_map(caller).collect()
}

#[test]
fn every_declared_function_is_provided() {
    let environment = Environment::from_env().unwrap();
    let callers = callers(&environment);
    assert!(callers.len() > 10_000, "{}", callers.len());
    let source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n".to_owned() + &callers.concat();
    for device in ["cypress", "tahiti"] {
        let options = Options::new().environment(&environment);
        let target = Codegen::with_options(&Subtarget::new(device, "").unwrap(), options).unwrap();
        let bitcode =
            front::compile_builtins(&environment, target.target.processor(), &source, "all");
        let context = Context::create();
        let module = llvm::parse(&context, "all", &bitcode.unwrap()).unwrap();
        assert!(module.undefined().len() > 10_000);
        super::provide(&target.target.optimizer, &module).unwrap();
        let left: Vec<_> = module.undefined().iter().map(|it| it.name()).collect();
        assert!(left.is_empty(), "{device} lacks {left:?}");
        link::check_calls(&module).unwrap();
        assert_eq!(module.verifier_errors(), None);
    }
}
