//! Seeded random signatures: each argument lies where the library says, for Mesa and for the code.

use fastrand::Rng;
use radeon_target::abi::{NdRange, ParameterType, ScalarType, ValueType};
use radeon_target::codegen::OptLevel;
use radeon_target::inspect::{CompiledObject, Kernel};
use radeon_target::machine_code::MachineCode;
use radeon_target::{Chip, Isa, Toolchain};
use regex_lite::{Captures, Regex};

use crate::launch::{Launch, check_on};
use crate::rig::{HostArgument, Mesa, chips};
use crate::{binary, cl, on_llvm, options};

const KERNELS: usize = 24;

/// Kernels in OpenCL C, and what the core makes of their types with no compiler.
struct Program {
    rng: Rng,
    typedefs: String,
    signatures: Vec<Vec<(String, ParameterType)>>,
}

impl Program {
    fn new(seed: u64) -> Program {
        let mut program = Program {
            rng: Rng::with_seed(seed),
            typedefs: "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n".into(),
            signatures: Vec::new(),
        };
        for _ in 0..KERNELS {
            let signature = (0..program.rng.usize(1..10))
                .map(|_| program.parameter())
                .collect();
            program.signatures.push(signature);
        }
        program
    }

    fn number(&mut self) -> (String, ValueType) {
        let usable = |it: &&ScalarType| !matches!(it, ScalarType::Bool | ScalarType::Half);
        let scalars: Vec<_> = ScalarType::ALL.iter().filter(usable).collect();
        let lanes = self
            .rng
            .choice(["", "", "", "", "2", "3", "4", "8", "16"])
            .unwrap();
        let name = format!("{}{lanes}", self.rng.choice(scalars).unwrap().name());
        let ty = name.parse().unwrap();
        (name, ty)
    }

    fn value(&mut self, depth: u32) -> (String, ValueType) {
        if depth == 0 || self.rng.u8(..4) > 0 {
            return self.number();
        }
        let (mut body, mut members) = (String::new(), Vec::new());
        for index in 0..self.rng.usize(1..4) {
            let ((name, ty), length) = (self.value(depth - 1), self.rng.u32(1..4));
            body += &format!("{name} m{index}[{length}]; ");
            members.push(ty.array(length).unwrap());
        }
        let (attribute, ty) = match self.rng.u8(..4) {
            // clang aligns a struct of one member as that member, and version 19 any as its members.
            0 if members.len() > 1 && Toolchain::LINKED_LLVM != Some(19) => (
                "__attribute__((packed))",
                ValueType::new(members.iter().map(|it| it.size()).sum(), 1),
            ),
            _ => ("", ValueType::structure(&members)),
        };
        let name = format!("S{}", self.typedefs.len());
        self.typedefs += &format!("typedef struct {attribute} {{ {body}}} {name};\n");
        Some((name, ty.unwrap()))
            .filter(|(_, ty)| ty.size() <= 128)
            .unwrap_or_else(|| self.number())
    }

    fn parameter(&mut self) -> (String, ParameterType) {
        let (name, ty) = self.value(2);
        match self.rng.u8(..8) {
            0 => (format!("global {name} *"), ParameterType::Global),
            1 => (format!("constant {name} *"), ParameterType::Constant),
            2 | 3 => (format!("local {name} *"), ParameterType::Local(ty)),
            _ => (name, ParameterType::Value(ty)),
        }
    }

    /// Each kernel has `last` after its own parameters, and this body.
    fn source(&self, last: &str, body: &str) -> String {
        let kernels = self
            .signatures
            .iter()
            .enumerate()
            .map(|(number, signature)| {
                let own = signature
                    .iter()
                    .enumerate()
                    .map(|(index, (ty, _))| format!("{ty} p{index}, "));
                format!(
                    "kernel void k{number}({}{last}) {{ {body} }}\n",
                    own.collect::<String>()
                )
            });
        self.typedefs.clone() + &kernels.collect::<String>()
    }

    fn launch<'a>(&mut self, object: &'a CompiledObject, kernel: &'a Kernel) -> Launch<'a> {
        let rng = &mut self.rng;
        let mut argument = |ty: ParameterType| {
            let mut bytes = |size| (0..size).map(|_| rng.u8(..)).collect();
            match ty {
                ParameterType::Value(value) => HostArgument::Value(bytes(value.size())),
                ParameterType::Local(_) => HostArgument::Local(rng.u32(1..200)),
                _ if bytes(1) < vec![40] => HostArgument::Null,
                _ => HostArgument::Buffer(bytes(24)),
            }
        };
        let arguments = kernel.layout().unwrap().arguments().iter();
        let arguments = arguments.map(|it| argument(it.ty())).collect();
        let dimensions = rng.usize(1..=3);
        let [group, count, offset] = [1..7, 1..9, 0..1000].map(|range| {
            (0..dimensions)
                .map(|_| rng.u32(range.clone()))
                .collect::<Vec<_>>()
        });
        let global: Vec<_> = group
            .iter()
            .zip(count)
            .map(|(size, count)| size * count)
            .collect();
        Launch {
            object,
            kernel,
            arguments,
            range: NdRange::new(&global, &group)
                .unwrap()
                .with_offset(&offset)
                .unwrap(),
        }
    }
}

fn mesa_fills_the_buffer_as_the_library_does(chip: Chip, seed: u64) {
    let builds = [
        ("", OptLevel::O0),
        ("", OptLevel::O2),
        ("+debug", OptLevel::O2),
    ];
    let mut programs: Vec<_> = (seed..)
        .zip(builds)
        .map(|(seed, _)| Program::new(seed))
        .collect();
    let objects: Vec<_> = (programs.iter().zip(builds))
        .map(|(program, (features, level))| {
            let source =
                cl(&program.source("global uint *o", "o[get_global_id(0)] = get_work_dim();"));
            binary(
                &source,
                &format!("{chip} {features}"),
                options().opt_level(level),
            )
        })
        .collect();
    let mut launches = Vec::new();
    for (program, object) in programs.iter_mut().zip(&objects) {
        for number in 0..KERNELS {
            let kernel = object.kernel(&format!("k{number}")).unwrap();
            let types = program.signatures[number].iter().map(|(_, ty)| *ty);
            let types: Vec<_> = types.chain([ParameterType::Global]).collect();
            let from_core = chip.processor().abi().layout(&types).unwrap();
            let [from_core, from_clang] = [&from_core, kernel.layout().unwrap()].map(|layout| {
                let places = layout.arguments().iter();
                places
                    .map(|it| (it.kind(), it.offset(), it.size(), it.align()))
                    .collect::<Vec<_>>()
            });
            assert_eq!(from_core, from_clang, "{:?}", program.signatures[number]);
            launches.push(program.launch(object, kernel));
        }
    }
    let made = Mesa::each(chip).map(|mesa| check_on(mesa, &launches));
    assert!(made[0] >= 2 * KERNELS && made[1] == 3 * KERNELS, "{made:?}");
}

#[test]
fn on_cypress() {
    mesa_fills_the_buffer_as_the_library_does(chips()[0], 10);
}

#[test]
fn on_cayman() {
    mesa_fills_the_buffer_as_the_library_does(chips()[1], 20);
}

#[test]
fn on_tahiti() {
    mesa_fills_the_buffer_as_the_library_does(chips()[2], 30);
}

#[test]
fn on_bonaire() {
    mesa_fills_the_buffer_as_the_library_does(chips()[3], 40);
}

/// The byte offsets of the arguments that a kernel's code reads whole words from.
pub fn words_read(object: &CompiledObject, kernel: &str) -> Vec<u32> {
    let mut listing = Vec::new();
    let mut code = MachineCode::of_object(object, object.chip()).unwrap();
    code.retain(|it| it.name() == Some(kernel));
    code.write_listing(&mut listing, false).unwrap();
    let code = String::from_utf8(listing).unwrap();
    if object.chip().isa() != Isa::Gcn {
        // The kernels have one clause, which locks windows of the buffer, as in `KC1(CB0:32-63)`.
        let reads = Regex::new(r"(KC\d)\[(\d+)\]\.(.)").unwrap();
        let offset = |read: Captures| {
            let window = code.split_once(&format!("{}(CB0:", &read[1])).unwrap().1;
            let rows = [window.split_once('-').unwrap().0, &read[2]];
            let row: u32 = rows.iter().map(|it| it.parse::<u32>().unwrap()).sum();
            16 * row + 4 * "xyzw".find(&read[3]).unwrap() as u32
        };
        return reads.captures_iter(&code).map(offset).collect();
    }
    let loads = code
        .lines()
        .filter_map(|line| line.split(';').next()?.trim().strip_prefix("s_load_dword"));
    let words = loads.flat_map(|load| {
        let count = load
            .strip_prefix('x')
            .map_or(1, |it| it.split(' ').next().unwrap().parse().unwrap());
        let first = u32::from_str_radix(load.rsplit_once("0x").unwrap().1, 16).unwrap();
        first..first + count
    });
    words.map(|word| 4 * word).collect()
}

/// Each kernel reads its last argument alone, whose place depends on all before it.
#[test]
fn the_code_reads_where_mesa_writes() {
    let probes = [
        ("uint last", "*(volatile local uint *)8 = last;"),
        ("volatile local uint *last", "*last = 1;"),
    ];
    let [cypress, _, tahiti, _] = chips();
    for (chip, options, seed) in [
        (cypress, options(), 50),
        (cypress, on_llvm(), 50),
        (tahiti, options(), 51),
        (tahiti, on_llvm(), 51),
    ] {
        for (last, body) in probes {
            let source = cl(&Program::new(seed).source(last, body));
            let object = binary(&source, chip.name(), options.clone());
            assert_eq!(object.kernels().len(), KERNELS);
            for kernel in object.kernels() {
                let stated = kernel
                    .layout()
                    .unwrap()
                    .arguments()
                    .last()
                    .unwrap()
                    .offset();
                assert_eq!(
                    words_read(&object, kernel.name()),
                    [stated],
                    "{chip} {kernel:?}"
                );
            }
        }
    }
}
