//! A generated shader as LLVM IR. Variables are stack slots, of which the optimiser makes phis.

use std::fmt::Write;

use super::host::{MIPMAPPED, PLAIN_TEXTURE, TEXELS};
use super::operations::{DECLARATIONS, Type, real};
use super::program::{CONSTANTS, Expression, Program, Statement, VARIABLES, type_of};

struct Printer<'a> {
    program: &'a Program,
    slots: String,
    text: String,
    names: u32,
    /// The labels to which `continue` and `break` go, in each open loop.
    loops: Vec<[String; 2]>,
}

pub fn shader(program: &Program) -> String {
    let mut printer = Printer {
        program,
        slots: String::new(),
        text: String::new(),
        names: 0,
        loops: Vec::new(),
    };
    for variable in 0..VARIABLES {
        let (ty, register, lane) = (type_of(variable).name(), 1 + variable / 4, variable % 4);
        writeln!(printer.slots, "%v{variable} = alloca {ty}, addrspace(5)").unwrap();
        printer.emit(&format!("$r = extractelement <4 x {ty}> %r{register}, i32 {lane}; store {ty} $r, ptr addrspace(5) %v{variable}"), &[]);
    }
    for (number, length) in program.arrays.iter().enumerate() {
        writeln!(
            printer.slots,
            "%a{number} = alloca [{length} x i32], addrspace(5)"
        )
        .unwrap();
        let first = printer.expression(&Expression::Variable(4));
        let (counter, [next, end]) = printer.open_loop(&length.to_string());
        printer.emit(&format!("$r = add i32 $0, $1; $r.p = getelementptr i32, ptr addrspace(5) %a{number}, i32 $0; store i32 $r, ptr addrspace(5) $r.p"), &[counter, first]);
        printer.go(&next, &end);
    }
    printer.statements(&program.body);
    let (bits, stage) = (
        program.table_bits,
        if program.is_pixel { "ps" } else { "vs" },
    );
    let table = Vec::from_iter(program.table.iter().map(|it| format!("i{bits} {it}")));
    format!(
        "target triple = \"r600--\"\n{DECLARATIONS}@table = internal addrspace(4) constant [{} x i{bits}] [{}]\n\
         define amdgpu_{stage} void @shader(<4 x float> inreg %r0, <4 x float> inreg %r1, <4 x i32> inreg %r2) {{\n\
         {}{}unreachable\n}}\n",
        table.len(),
        table.join(", "),
        printer.slots,
        printer.text
    )
}

impl Printer<'_> {
    fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    /// Adds the instructions of a template, and returns the name of its result.
    fn emit(&mut self, template: &str, inputs: &[String]) -> String {
        let result = format!("%{}", self.name());
        let text = template.replace("; ", "\n").replace("$r", &result);
        let text = (0..).zip(inputs).fold(text, |text, (n, input)| {
            text.replace(&format!("${n}"), input)
        });
        writeln!(self.text, "{text}").unwrap();
        result
    }

    /// Jumps to `to`, and starts the block `next`.
    fn go(&mut self, to: &str, next: &str) {
        writeln!(self.text, "br label %{to}\n{next}:").unwrap();
    }

    fn vector(&mut self, lanes: &[String]) -> String {
        (0..).zip(lanes).fold("poison".into(), |vector, (n, lane)| {
            self.emit(
                &format!("$r = insertelement <4 x float> $0, float $1, i32 {n}"),
                &[vector, lane.clone()],
            )
        })
    }

    /// Returns the counter, and the labels of the loop's head and of what follows it.
    fn open_loop(&mut self, count: &str) -> (String, [String; 2]) {
        let [slot, head, body, end] = [(); 4].map(|()| self.name());
        writeln!(self.slots, "%{slot} = alloca i32, addrspace(5)").unwrap();
        writeln!(self.text, "store i32 0, ptr addrspace(5) %{slot}").unwrap();
        self.go(&head, &head);
        let counter = self.emit(&format!(
            "$r = load i32, ptr addrspace(5) %{slot}; $r.next = add i32 $r, 1; store i32 $r.next, ptr addrspace(5) %{slot}; \
             $r.more = icmp ult i32 $r, {count}; br i1 $r.more, label %{body}, label %{end}; {body}:"), &[]);
        (counter, [head, end])
    }

    fn statements(&mut self, statements: &[Statement]) {
        statements.iter().for_each(|it| self.statement(it));
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Assign(variable, value) => {
                let (ty, value) = (type_of(*variable).name(), self.expression(value));
                self.emit(
                    &format!("store {ty} $0, ptr addrspace(5) %v{variable}"),
                    &[value],
                );
            }
            Statement::Store(array, index, value) => {
                let inputs = [self.element(*array, index), self.expression(value)];
                self.emit("store i32 $1, ptr addrspace(5) $0", &inputs);
            }
            Statement::Derive(variable, is_in_y) => {
                let value = self.expression(&Expression::Variable(*variable));
                let change = self.sample(if *is_in_y { "ddy" } else { "ddx" }, &[value], 0, 0);
                self.emit(
                    &format!("store float $0, ptr addrspace(5) %v{variable}"),
                    &[change],
                );
            }
            Statement::If(condition, arms) => {
                let (condition, [then, otherwise, end]) =
                    (self.expression(condition), [(); 3].map(|()| self.name()));
                self.emit(
                    &format!("br i1 $0, label %{then}, label %{otherwise}; {then}:"),
                    &[condition],
                );
                for (arm, next) in arms.iter().zip([&otherwise, &end]) {
                    self.statements(arm);
                    self.go(&end, next);
                }
            }
            Statement::Loop(count, body) => {
                let count = self.index(count, 8);
                let (_, [head, end]) = self.open_loop(&count);
                self.loops.push([head.clone(), end.clone()]);
                self.statements(body);
                self.loops.pop();
                self.go(&head, &end);
            }
            Statement::Break | Statement::Continue => {
                let to = self.loops.last().unwrap()
                    [usize::from(matches!(statement, Statement::Break))]
                .clone();
                let next = self.name();
                self.go(&to, &next);
            }
            Statement::Discard(condition) => {
                let condition = self.expression(condition);
                self.emit(
                    "$r = select i1 $0, float -1.0, float 0.0; call void @llvm.r600.kill(float $r)",
                    &[condition],
                );
            }
            Statement::Export(number, lanes) => {
                let lanes = lanes.each_ref().map(|it| match (number, it) {
                    (1, _) => {
                        let word = self.expression(it);
                        self.emit("$r = bitcast i32 $0 to float", &[word])
                    }
                    (2, Expression::Apply(operation, inputs)) => {
                        let inputs = Vec::from_iter(inputs.iter().map(|it| self.clamped(it)));
                        self.emit(operation.ir, &inputs)
                    }
                    _ => self.expression(it),
                });
                let (slot, kind) = match (self.program.is_pixel, *number) {
                    (true, _) => (*number, 0),
                    (false, 0) => (60, 1),
                    (false, _) => (number - 1, 2),
                };
                let vector = self.vector(&lanes);
                self.emit(
                    &format!(
                        "call void @llvm.r600.store.swizzle(<4 x float> $0, i32 {slot}, i32 {kind})"
                    ),
                    &[vector],
                );
            }
            Statement::Return => {
                let next = self.name();
                writeln!(self.text, "ret void\n{next}:").unwrap();
            }
        }
    }

    fn clamped(&mut self, value: &Expression) -> String {
        let value = self.expression(value);
        self.emit("$r.a = call float @llvm.minnum.f32(float $0, float 8.0); $r = call float @llvm.maxnum.f32(float $r.a, float -8.0)", &[value])
    }

    fn index(&mut self, index: &Expression, length: u32) -> String {
        let index = self.expression(index);
        self.emit(&format!("$r = urem i32 $0, {length}"), &[index])
    }

    fn element(&mut self, array: usize, index: &Expression) -> String {
        let index = self.index(index, self.program.arrays[array]);
        self.emit(
            &format!("$r = getelementptr inbounds i32, ptr addrspace(5) %a{array}, i32 $0"),
            &[index],
        )
    }

    fn sample(
        &mut self,
        name: &str,
        coordinates: &[String],
        texture: u32,
        channel: usize,
    ) -> String {
        let vector = self.vector(coordinates);
        self.emit(&format!(
            "$r.all = call <4 x float> @llvm.r600.{name}(<4 x float> $0, i32 0, i32 0, i32 0, i32 {texture}, i32 0, i32 1, i32 1, i32 1, i32 1); \
             $r = extractelement <4 x float> $r.all, i32 {channel}"), &[vector])
    }

    fn uniform(&mut self, buffer: usize, word: String) -> String {
        let (ty, pointer) = (
            if buffer == 2 { "i32" } else { "float" },
            format!("ptr addrspace({})", 8 + buffer),
        );
        self.emit(
            &format!(
                "$r.p = getelementptr i32, {pointer} null, i32 $0; $r = load {ty}, {pointer} $r.p"
            ),
            &[word],
        )
    }

    fn expression(&mut self, expression: &Expression) -> String {
        match expression {
            Expression::Constant(Type::Float, bits) => {
                format!("0x{:016X}", f64::from(real(*bits)).to_bits())
            }
            Expression::Constant(_, bits) => bits.to_string(),
            Expression::Variable(it) => self.emit(
                &format!("$r = load {}, ptr addrspace(5) %v{it}", type_of(*it).name()),
                &[],
            ),
            Expression::Apply(operation, inputs) => {
                let inputs = Vec::from_iter(inputs.iter().map(|it| self.expression(it)));
                self.emit(operation.ir, &inputs)
            }
            Expression::Uniform(buffer, word) => self.uniform(*buffer, word.to_string()),
            Expression::UniformAt(buffer, index) => {
                let word = self.index(index, 4 * CONSTANTS);
                self.uniform(*buffer, word)
            }
            Expression::Element(array, index) => {
                let pointer = self.element(*array, index);
                self.emit("$r = load i32, ptr addrspace(5) $0", &[pointer])
            }
            Expression::Table(index) => {
                let (bits, index) = (
                    self.program.table_bits,
                    self.index(index, self.program.table.len() as u32),
                );
                let cast = if bits == 32 { "bitcast" } else { "zext" };
                self.emit(
                    &format!(
                        "$r.p = getelementptr inbounds i{bits}, ptr addrspace(4) @table, i32 $0; \
                     $r.a = load i{bits}, ptr addrspace(4) $r.p; $r = {cast} i{bits} $r.a to i32"
                    ),
                    &[index],
                )
            }
            Expression::Texel(channel, place, level) => {
                let centre = format!(
                    "$r.a = uitofp i32 $0 to float; $r.b = fadd float $r.a, 0.5; $r = fdiv float $r.b, {TEXELS}.0"
                );
                let mut coordinates = Vec::from(place.each_ref().map(|it| {
                    let texel = self.index(it, TEXELS);
                    self.emit(&centre, &[texel])
                }));
                let Some(level) = level else {
                    return self.sample("tex", &coordinates, PLAIN_TEXTURE, *channel);
                };
                let level = self.index(level, 2);
                coordinates.extend([
                    "0.0".into(),
                    self.emit("$r = uitofp i32 $0 to float", &[level]),
                ]);
                self.sample("txl", &coordinates, MIPMAPPED, *channel)
            }
        }
    }
}
