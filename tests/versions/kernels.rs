//! Kernels that are written from the description's answers alone, compiled by stock clang, and simulated.

use radeon_target::emulate::{Argument, Launch};
use radeon_target::inspect::CompiledObject;
use radeon_target::llvm_target::WorkItem::*;
use radeon_target::llvm_target::{CallingConvention, Dimension, Formula, LlvmTarget, Operator};
use radeon_target::simulate::Simulator;
use radeon_target::{AddressSpace, Subtarget};

use crate::{compile, versions};

/// The text of a kernel with the parameters `%out` and `%n`.
struct Kernel<'a> {
    target: &'a LlvmTarget,
    lines: Vec<String>,
}

impl Kernel<'_> {
    /// Adds an instruction, and returns the name of its result.
    fn add(&mut self, instruction: String) -> String {
        let name = format!("%v{}", self.lines.len());
        self.lines.push(format!("{name} = {instruction}"));
        name
    }

    fn pointer(&self, space: AddressSpace) -> String {
        format!(
            "ptr addrspace({})",
            self.target.address_space(space).unwrap()
        )
    }

    fn read(&mut self, formula: &Formula) -> String {
        let instruction = match formula {
            Formula::Call(name) => format!("call i32 @{name}()"),
            Formula::Load {
                base,
                address_space,
                offset,
                bytes,
            } => {
                let pointer = format!("ptr addrspace({address_space})");
                let base = self.add(format!("call {pointer} @{base}()"));
                let field = self.add(format!("getelementptr i8, {pointer} {base}, i32 {offset}"));
                let value = self.add(format!("load i{}, {pointer} {field}", 8 * bytes));
                let cast = if *bytes == 4 { "bitcast" } else { "zext" };
                format!("{cast} i{} {value} to i32", 8 * bytes)
            }
            Formula::Binary(operator, operands) => {
                let [left, right] = operands.each_ref().map(|it| self.read(it));
                let opcode = match operator {
                    Operator::Add => "add",
                    Operator::Mul => "mul",
                    Operator::Udiv => "udiv",
                };
                format!("{opcode} i32 {left}, {right}")
            }
        };
        self.add(instruction)
    }

    /// The pointer to element `index` of the integers at `base`, with its type.
    fn element(&mut self, space: AddressSpace, base: &str, index: &str) -> String {
        let pointer = self.pointer(space);
        let address = self.add(format!("getelementptr i32, {pointer} {base}, i32 {index}"));
        format!("{pointer} {address}")
    }

    /// It is volatile, since LLVM for TeraScale aborts once it has merged an id and a size into a vector.
    fn store(&mut self, space: AddressSpace, base: &str, index: &str, value: &str) {
        let element = self.element(space, base, index);
        self.lines
            .push(format!("store volatile i32 {value}, {element}"));
    }

    fn text(&self) -> String {
        let attributes = self.target.function_attributes();
        let attributes: String = attributes
            .map(|(key, value)| format!(" {key:?}={value:?}"))
            .collect();
        format!(
            "@shared = addrspace({}) global [128 x i32] poison, align 4
            define {} void @k({} %out, i32 %n){attributes} {{\n{}\nret void }}",
            self.target.address_space(AddressSpace::Local).unwrap(),
            CallingConvention::Kernel,
            self.pointer(AddressSpace::Global),
            self.lines.join("\n"),
        )
    }
}

/// Checks what the kernel that `write` makes leaves in `%out`, with each LLVM and level. `%n` is 1.
fn check(devices: &[&str], write: impl Fn(&mut Kernel<'_>), launch: &Launch, expected: &[u32]) {
    let launch = (launch.clone())
        .argument(Argument::buffer(&vec![0u32; expected.len()]))
        .argument(Argument::scalar(1));
    for (version, device) in
        versions().flat_map(|it| devices.iter().map(move |device| (it, device)))
    {
        let gpu = Subtarget::new(device, "").unwrap();
        let target = &gpu.llvm_target(version).unwrap();
        let mut kernel = Kernel {
            target,
            lines: Vec::new(),
        };
        write(&mut kernel);
        // The third has an optimising back end, but no optimiser to infer attributes.
        for level in [
            &["-O0"][..],
            &["-O2"],
            &["-O2", "-Xclang", "-disable-llvm-passes"],
        ] {
            let object = compile(
                version,
                target,
                &[&["-x", "ir", "-c"], level].concat(),
                &kernel.text(),
            );
            let object = CompiledObject::parse(&object).unwrap();
            let outputs = Simulator::new().run_object(&object, &gpu, &launch);
            let outputs = outputs
                .map(|it| it.buffer(0).unwrap())
                .map_err(|it| it.to_string());
            assert_eq!(
                outputs,
                Ok(expected.to_vec()),
                "{device} {version} {level:?}"
            );
        }
    }
}

#[test]
fn each_id_and_size_is_read_as_described() {
    let (groups, size, offset) = ([2, 3, 1], [4, 2, 3], [10, 20, 30]);
    let global = [0, 1, 2].map(|it| groups[it] * size[it]);
    let launch = Launch::new(&global)
        .group_size(&size)
        .global_offset(&offset);
    let items = (0..global[2])
        .flat_map(|z| (0..global[1]).flat_map(move |y| (0..global[0]).map(move |x| [x, y, z])));
    let answers = |at: [u32; 3]| {
        let along = move |it: usize| {
            let (at, size) = (at[it], size[it]);
            [
                at % size,
                at / size,
                at + offset[it],
                size,
                global[it],
                groups[it],
                offset[it],
            ]
        };
        (0..3).flat_map(along).chain([3])
    };
    let write = |kernel: &mut Kernel<'_>| {
        let target = kernel.target;
        let mut first = "0".to_owned();
        for (dimension, it) in Dimension::ALL.into_iter().zip(0..3).rev() {
            let id = kernel.read(&target.work_item(GlobalId, dimension));
            let at = kernel.add(format!("sub i32 {id}, {}", offset[it]));
            let skipped = kernel.add(format!("mul i32 {first}, {}", global[it]));
            first = kernel.add(format!("add i32 {skipped}, {at}"));
        }
        let first = kernel.add(format!("mul i32 {first}, 22"));
        let queries = [
            LocalId,
            GroupId,
            GlobalId,
            LocalSize,
            GlobalSize,
            GroupCount,
            GlobalOffset,
        ];
        let formulas = Dimension::ALL.map(|it| queries.map(|what| target.work_item(what, it)));
        for (place, formula) in formulas
            .concat()
            .into_iter()
            .chain([target.dimensions()])
            .enumerate()
        {
            let (index, value) = (
                kernel.add(format!("add i32 {first}, {place}")),
                kernel.read(&formula),
            );
            kernel.store(AddressSpace::Global, "%out", &index, &value);
        }
    };
    let expected: Vec<_> = items.flat_map(answers).collect();
    check(&["cypress", "tahiti", "hawaii"], write, &launch, &expected);
}

#[test]
fn the_barrier_orders_local_memory_between_waves() {
    let write = |kernel: &mut Kernel<'_>| {
        let target = kernel.target;
        let id = kernel.read(&target.work_item(LocalId, Dimension::X));
        kernel.store(AddressSpace::Local, "@shared", &id, &id);
        let fence = if target.barrier_needs_fences() {
            "fence acq_rel"
        } else {
            ""
        };
        kernel.lines.push(format!(
            "{fence}\ncall void @{}()\n{fence}",
            target.barrier()
        ));
        let mirror = kernel.add(format!("sub i32 127, {id}"));
        let mirror = kernel.element(AddressSpace::Local, "@shared", &mirror);
        let value = kernel.add(format!("load i32, {mirror}"));
        kernel.store(AddressSpace::Global, "%out", &id, &value);
    };
    let (launch, expected) = (
        Launch::new(&[128]).group_size(&[128]),
        Vec::from_iter((0..128).rev()),
    );
    check(&["cypress", "tahiti"], write, &launch, &expected);
}

/// LLVM would move this array to local memory, by a wrong group size, so that work-items would share it.
#[test]
fn a_private_array_stays_private() {
    let write = |kernel: &mut Kernel<'_>| {
        let private = kernel.target.address_space(AddressSpace::Private).unwrap();
        let array = kernel.add(format!("alloca [2 x {{ i8, i32 }}], addrspace({private})"));
        let id = kernel.read(&kernel.target.work_item(LocalId, Dimension::X));
        let field = |index| {
            format!(
                "getelementptr inbounds [2 x {{ i8, i32 }}], ptr addrspace({private}) {array}, i32 0, i32 {index}, i32 1"
            )
        };
        let (to, from) = (kernel.add(field("%n")), kernel.add(field("1")));
        kernel
            .lines
            .push(format!("store i32 {id}, ptr addrspace({private}) {to}"));
        let value = kernel.add(format!("load i32, ptr addrspace({private}) {from}"));
        kernel.store(AddressSpace::Global, "%out", &id, &value);
    };
    check(
        &["tahiti"],
        write,
        &Launch::new(&[4]).group_size(&[4]),
        &[0, 1, 2, 3],
    );
}
