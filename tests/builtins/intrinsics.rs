//! Every intrinsic that the optimiser can bring in, against the host's values.
//!
//! The list is from the sources of LLVM 19.1.7 and 22.1.8: each intrinsic that a pass of `default<O3>`
//! creates, in `lib/Transforms` and `AMDGPULibCalls.cpp`. It leaves out those that a pass makes only
//! from one of the same family, such as `llvm.amdgcn.ballot`, and those that need what these targets
//! lack: scalable vectors, masked or predicated accesses, a C library, or the small code model.

use radeon_target::codegen::{Backend, Emit, Source};
use radeon_target::emulate::{Argument, Launch};
use radeon_target::{Chip, Isa, Toolchain};
use test_support::host_float::Format::{self, Double, Float, Half};

use crate::support::{Way, built_with, compiler_with, options, subtarget};

/// The body of a function of `%a`, `%b` and `%c`, which ends in `%r`, and the host's value for it.
///
/// All four are of type `T`. `B` has a bit for each of its lanes, and `W` a word. The body is for scalars
/// alone if it names `V`, even in a comment. That is the type of `%v`, whose lanes are a, b, c and a.
type Row<Host> = (&'static str, Host);

#[derive(Clone, Copy, Debug)]
struct Integer {
    unsigned: u64,
    bits: u32,
}

impl Integer {
    fn new(value: i128, bits: u32) -> Integer {
        let unsigned = (value & ((1 << bits) - 1)) as u64;
        Integer { unsigned, bits }
    }

    fn u(self) -> i128 {
        self.unsigned.into()
    }

    fn s(self) -> i128 {
        self.u() << (128 - self.bits) >> (128 - self.bits)
    }

    fn signed_bound(self, value: i128) -> i128 {
        value.clamp(-1 << (self.bits - 1), (1 << (self.bits - 1)) - 1)
    }

    fn unsigned_bound(self, value: i128) -> i128 {
        value.clamp(0, (1 << self.bits) - 1)
    }

    /// The wrapped result, with all its bits flipped if it overflowed.
    fn flagged(self, value: i128, bound: fn(Integer, i128) -> i128) -> i128 {
        value ^ -i128::from(bound(self, value) != value)
    }
}

macro_rules! overflow {
    ($name:literal) => {
        concat!(
            "%p = call {T, B} @llvm.",
            $name,
            ".with.overflow(T %a, T %b)
            %x = extractvalue {T, B} %p, 0
            %o = extractvalue {T, B} %p, 1
            %m = sext B %o to T
            %r = xor T %x, %m"
        )
    };
}

/// Stores `%a` and `%b`, has `%n` of their bytes changed, and loads the first again.
macro_rules! in_memory {
    ($change:literal) => {
        concat!(
            "%p = alloca V, addrspace(5)
            call void @llvm.lifetime.start.p5(SIZE ptr addrspace(5) %p)
            store T %a, ptr addrspace(5) %p
            %q = getelementptr i8, ptr addrspace(5) %p, i32 BYTES
            store T %b, ptr addrspace(5) %q, align 1
            %odd = trunc T %c to i1
            %n = zext i1 %odd to i32\n",
            $change,
            "\n%r = load T, ptr addrspace(5) %p
            call void @llvm.lifetime.end.p5(SIZE ptr addrspace(5) %p)"
        )
    };
}

fn with_low_byte([a, _, c]: [Integer; 3], byte: i128) -> i128 {
    a.u() ^ ((a.u() ^ byte) & (0xff * (c.u() & 1)))
}

type OfIntegers = fn([Integer; 3]) -> i128;

#[rustfmt::skip]
const ON_INTEGERS: &[Row<OfIntegers>] = &[
    ("%r = call T @llvm.abs(T %a, i1 false)", |[a, ..]| a.s().abs()),
    ("%r = call T @llvm.smin(T %a, T %b)", |[a, b, _]| a.s().min(b.s())),
    ("%r = call T @llvm.smax(T %a, T %b)", |[a, b, _]| a.s().max(b.s())),
    ("%r = call T @llvm.umin(T %a, T %b)", |[a, b, _]| a.u().min(b.u())),
    ("%r = call T @llvm.umax(T %a, T %b)", |[a, b, _]| a.u().max(b.u())),
    ("%r = call T @llvm.scmp(T %a, T %b)", |[a, b, _]| (a.s() - b.s()).signum()),
    ("%r = call T @llvm.ucmp(T %a, T %b)", |[a, b, _]| (a.u() - b.u()).signum()),
    ("%r = call T @llvm.sadd.sat(T %a, T %b)", |[a, b, _]| a.signed_bound(a.s() + b.s())),
    ("%r = call T @llvm.ssub.sat(T %a, T %b)", |[a, b, _]| a.signed_bound(a.s() - b.s())),
    ("%r = call T @llvm.uadd.sat(T %a, T %b)", |[a, b, _]| a.unsigned_bound(a.u() + b.u())),
    ("%r = call T @llvm.usub.sat(T %a, T %b)", |[a, b, _]| a.unsigned_bound(a.u() - b.u())),
    (overflow!("sadd"), |[a, b, _]| a.flagged(a.s() + b.s(), Integer::signed_bound)),
    (overflow!("ssub"), |[a, b, _]| a.flagged(a.s() - b.s(), Integer::signed_bound)),
    (overflow!("smul"), |[a, b, _]| a.flagged(a.s() * b.s(), Integer::signed_bound)),
    (overflow!("uadd"), |[a, b, _]| a.flagged(a.u() + b.u(), Integer::unsigned_bound)),
    (overflow!("usub"), |[a, b, _]| a.flagged(a.u() - b.u(), Integer::unsigned_bound)),
    (overflow!("umul"), |[a, b, _]| a.flagged(a.u().wrapping_mul(b.u()), Integer::unsigned_bound)),
    ("%r = call T @llvm.fshl(T %a, T %b, T %c)", |[a, b, c]| (a.u() << a.bits | b.u()) << (c.u() % i128::from(a.bits)) >> a.bits),
    ("%r = call T @llvm.fshr(T %a, T %b, T %c)", |[a, b, c]| (a.u() << a.bits | b.u()) >> (c.u() % i128::from(a.bits))),
    ("%r = call T @llvm.bswap(T %a)", |[a, ..]| (a.unsigned.swap_bytes() >> (64 - a.bits)).into()),
    ("%r = call T @llvm.bitreverse(T %a)", |[a, ..]| (a.unsigned.reverse_bits() >> (64 - a.bits)).into()),
    ("%r = call T @llvm.ctpop(T %a)", |[a, ..]| a.unsigned.count_ones().into()),
    ("%r = call T @llvm.ctlz(T %a, i1 false)", |[a, ..]| (a.unsigned.leading_zeros() - (64 - a.bits)).into()),
    ("%r = call T @llvm.cttz(T %a, i1 false)", |[a, ..]| a.unsigned.trailing_zeros().min(a.bits).into()),
    ("%r = call T @llvm.vector.reduce.add(V %v)", |[a, b, c]| 2 * a.u() + b.u() + c.u()),
    ("%r = call T @llvm.vector.reduce.mul(V %v)", |[a, b, c]| [a, b, c, a].iter().fold(1, |all, it| all.wrapping_mul(it.u()))),
    ("%r = call T @llvm.vector.reduce.and(V %v)", |[a, b, c]| a.u() & b.u() & c.u()),
    ("%r = call T @llvm.vector.reduce.or(V %v)", |[a, b, c]| a.u() | b.u() | c.u()),
    ("%r = call T @llvm.vector.reduce.xor(V %v)", |[_, b, c]| b.u() ^ c.u()),
    ("%r = call T @llvm.vector.reduce.smin(V %v)", |[a, b, c]| a.s().min(b.s()).min(c.s())),
    ("%r = call T @llvm.vector.reduce.smax(V %v)", |[a, b, c]| a.s().max(b.s()).max(c.s())),
    ("%r = call T @llvm.vector.reduce.umin(V %v)", |[a, b, c]| a.u().min(b.u()).min(c.u())),
    ("%r = call T @llvm.vector.reduce.umax(V %v)", |[a, b, c]| a.u().max(b.u()).max(c.u())),
    ("%odd = trunc V %v to <4 x i1>
      %r = call T @llvm.experimental.cttz.elts(<4 x i1> %odd, i1 false)", |all| all.iter().position(|it| it.u() & 1 == 1).unwrap_or(4) as i128),
    ("%r = extractelement V %v, i32 1
      %is = icmp eq T %r, %b
      call void @llvm.assume(i1 %is)
      call void @llvm.experimental.noalias.scope.decl(metadata !0)", |[_, b, _]| b.u()),
    (in_memory!("call void @llvm.memset(ptr addrspace(5) %p, i8 7, i32 %n, i1 false)"), |all| with_low_byte(all, 7)),
    (in_memory!("call void @llvm.memcpy(ptr addrspace(5) %p, ptr addrspace(5) %q, i32 %n, i1 false)"), |all| with_low_byte(all, all[1].u())),
    (in_memory!("call void @llvm.memmove(ptr addrspace(5) %p, ptr addrspace(5) %q, i32 %n, i1 false)"), |all| with_low_byte(all, all[1].u())),
];

/// What an intrinsic may give for its operands.
enum Expected {
    /// This, rounded to the format.
    Exact(f64),
    /// This, to the few digits that an estimate has.
    Rough(f64),
    Any,
}
use Expected::{Any, Exact, Rough};

/// Either of two zeros may be the lesser.
fn extreme(all: &[f64], choose: fn(f64, f64) -> f64) -> Expected {
    match all.iter().copied().reduce(choose).unwrap() {
        0.0 => Rough(0.0),
        other => Exact(other),
    }
}

/// A NaN wins, and -0 is below +0.
fn ordered(all: &[f64], sign: f64) -> Expected {
    let greatest = all.iter().map(|it| it * sign).max_by(f64::total_cmp);
    match all.iter().any(|it| it.is_nan()) {
        true => Exact(f64::NAN),
        false => Exact(greatest.unwrap() * sign),
    }
}

fn in_order(all: [f64; 5], format: Format, step: fn(f64, f64) -> f64) -> Expected {
    let rounded = |a, b| format.value(format.nearest(step(a, b)));
    Exact(all.into_iter().reduce(rounded).unwrap())
}

fn if_finite(x: f64, expected: Expected) -> Expected {
    if x.is_finite() { expected } else { Any }
}

macro_rules! to_integer {
    ($name:literal) => {
        concat!(
            "%n = call i64 @llvm.",
            $name,
            "(T %a)\n%r = sitofp i64 %n to T ; V"
        )
    };
}

type OfReals = fn([f64; 3], Format) -> Expected;

#[rustfmt::skip]
const ON_REALS: &[Row<OfReals>] = &[
    ("%r = call T @llvm.fabs(T %a)", |[a, ..], _| Exact(a.abs())),
    ("%r = call T @llvm.copysign(T %a, T %b)", |[a, b, _], _| Exact(a.copysign(b))),
    ("%r = call T @llvm.canonicalize(T %a)", |[a, ..], _| Exact(a)),
    ("%r = call T @llvm.floor(T %a)", |[a, ..], _| Exact(a.floor())),
    ("%r = call T @llvm.ceil(T %a)", |[a, ..], _| Exact(a.ceil())),
    ("%r = call T @llvm.trunc(T %a)", |[a, ..], _| Exact(a.trunc())),
    ("%r = call T @llvm.round(T %a)", |[a, ..], _| Exact(a.round())),
    ("%r = call T @llvm.rint(T %a)", |[a, ..], _| Exact(a.round_ties_even())),
    ("%r = call T @llvm.nearbyint(T %a)", |[a, ..], _| Exact(a.round_ties_even())),
    ("%r = call T @llvm.roundeven(T %a)", |[a, ..], _| Exact(a.round_ties_even())),
    ("%r = call T @llvm.minnum(T %a, T %b)", |all, _| extreme(&all[..2], f64::min)),
    ("%r = call T @llvm.maxnum(T %a, T %b)", |all, _| extreme(&all[..2], f64::max)),
    ("%r = call T @llvm.minimumnum(T %a, T %b)", |all, _| extreme(&all[..2], f64::min)),
    ("%r = call T @llvm.maximumnum(T %a, T %b)", |all, _| extreme(&all[..2], f64::max)),
    ("%r = call T @llvm.minimum(T %a, T %b)", |all, _| ordered(&all[..2], -1.0)),
    ("%r = call T @llvm.maximum(T %a, T %b)", |all, _| ordered(&all[..2], 1.0)),
    ("%r = call T @llvm.fma(T %a, T %b, T %c)", |[a, b, c], _| Exact(a.mul_add(b, c))),
    ("%r = call T @llvm.fmuladd(T %a, T %b, T %c)", |[a, b, c], _| Rough(a * b + c)),
    ("%r = call T @llvm.sqrt(T %a)", |[a, ..], _| Rough(a.sqrt())),
    ("%is = call B @llvm.is.fpclass(T %a, i32 615)
      %r = select B %is, T %b, T %c", |[a, b, c], _| Exact(if a.is_normal() { c } else { b })),
    ("%n = call W @llvm.fptosi.sat(T %a)
      %r = sitofp W %n to T", |[a, ..], _| Exact((a as i32).into())),
    ("%n = call W @llvm.fptosi.sat(T %b)
      %r = call T @llvm.ldexp(T %a, W %n)", |[a, b, _], _| if_finite(b, Exact(a * 2f64.powi(b as i32)))),
    ("%n = call i32 @llvm.fptosi.sat(T %b)
      %r = call T @llvm.powi(T %a, i32 %n) ; V", |[a, b, _], _| if_finite(b, Rough(a.powi(b as i32)))),
    ("%r = call T @llvm.powi(T %a, i32 -3)", |[a, ..], _| Rough(a.powi(-3))),
    ("%r = call T @llvm.powi(T %a, i16 5)", |[a, ..], _| Rough(a.powi(5))),
    ("%r = call afn T @llvm.pow(T %a, T %b)", |[a, b, _], _| Rough(a.powf(b))),
    ("%r = call afn T @llvm.exp(T %a)", |[a, ..], _| Rough(a.exp())),
    ("%r = call afn T @llvm.exp2(T %a)", |[a, ..], _| Rough(a.exp2())),
    ("%r = call afn T @llvm.exp10(T %a)", |[a, ..], _| Rough(10f64.powf(a))),
    ("%r = call afn T @llvm.log(T %a)", |[a, ..], _| Rough(a.ln())),
    ("%r = call afn T @llvm.log2(T %a)", |[a, ..], _| Rough(a.log2())),
    ("%r = call afn T @llvm.log10(T %a)", |[a, ..], _| Rough(a.log10())),
    ("%r = call afn T @llvm.sin(T %a)", |[a, ..], _| if_finite(a, Rough(a.sin()))),
    ("%r = call T @llvm.vector.reduce.fadd(T %b, V %v)", |[a, b, c], format| in_order([b, a, b, c, a], format, |a, b| a + b)),
    ("%r = call T @llvm.vector.reduce.fmul(T %b, V %v)", |[a, b, c], format| in_order([b, a, b, c, a], format, |a, b| a * b)),
    ("%r = call T @llvm.vector.reduce.fmin(V %v)", |all, _| extreme(&all, f64::min)),
    ("%r = call T @llvm.vector.reduce.fmax(V %v)", |all, _| extreme(&all, f64::max)),
    ("%r = call T @llvm.vector.reduce.fminimum(V %v)", |all, _| ordered(&all, -1.0)),
    ("%r = call T @llvm.vector.reduce.fmaximum(V %v)", |all, _| ordered(&all, 1.0)),
    // The optimiser only widens these four to vectors.
    (to_integer!("lrint"), |[a, ..], _| if_finite(a, Exact(a.round_ties_even() + 0.0))),
    (to_integer!("llrint"), |[a, ..], _| if_finite(a, Exact(a.round_ties_even() + 0.0))),
    (to_integer!("lround"), |[a, ..], _| if_finite(a, Exact(a.round() + 0.0))),
    (to_integer!("llround"), |[a, ..], _| if_finite(a, Exact(a.round() + 0.0))),
];

fn is_llvm_19() -> bool {
    Toolchain::LINKED_LLVM == Some(19)
}

/// A kernel that calls each row's function for one type.
#[derive(Clone, Copy, Debug)]
struct Program<'a> {
    target: &'static str,
    backend: Backend,
    level: &'static str,
    element: &'a str,
    bits: u32,
    lanes: usize,
}

impl Program<'_> {
    fn rows<Host: Copy>(self, all: &[Row<Host>]) -> Vec<Row<Host>> {
        let applies = |(body, _): &Row<Host>| {
            (self.lanes == 1 || !body.contains(" V") && !body.contains("(V"))
                && (self.bits.is_multiple_of(16) || !body.contains("bswap"))
                && !(is_llvm_19() && body.contains("imumnum"))
        };
        all.iter().copied().filter(applies).collect()
    }

    /// Each number has 64 bits in memory. A work-item reads three vectors, and writes one for each row.
    fn source<Host>(self, rows: &[Row<Host>]) -> Source {
        let shape = |element: &str| match self.lanes {
            1 => element.to_owned(),
            lanes => format!("<{lanes} x {element}>"),
        };
        let (t, cell, narrow) = (
            shape(self.element),
            shape("i64"),
            shape(&format!("i{}", self.bits)),
        );
        let (cut, widen) = match self.bits {
            64 => ("bitcast", "bitcast"),
            _ => ("trunc", "zext"),
        };
        let is_gcn = self.target.parse::<Chip>().unwrap().isa() == Isa::Gcn;
        let size = if is_gcn { "i64" } else { "i32" };
        let mut kernel = format!("%id = call {size} @_Z13get_global_idj(i32 0)\n");
        for (index, name) in ["a", "b", "c"].iter().enumerate() {
            kernel += &format!(
                "%{name}.at = getelementptr [3 x {cell}], ptr addrspace(1) %in, {size} %id, i32 {index}
                %{name}.cell = load {cell}, ptr addrspace(1) %{name}.at
                %{name}.bits = {cut} {cell} %{name}.cell to {narrow}
                %{name} = bitcast {narrow} %{name}.bits to {t}\n"
            );
        }
        let (mut functions, count) = (String::new(), rows.len());
        for (row, (body, _)) in rows.iter().enumerate() {
            let body = self.spell(body, &shape);
            functions += &format!(
                "define internal {t} @f{row}({t} %a, {t} %b, {t} %c) {{\n{body}\nret {t} %r\n}}\n"
            );
            kernel += &format!(
                "%r{row} = call {t} @f{row}({t} %a, {t} %b, {t} %c)
                %bits{row} = bitcast {t} %r{row} to {narrow}
                %cell{row} = {widen} {narrow} %bits{row} to {cell}
                %at{row} = getelementptr [{count} x {cell}], ptr addrspace(1) %out, {size} %id, i32 {row}
                store {cell} %cell{row}, ptr addrspace(1) %at{row}\n"
            );
        }
        let text = format!(
            "{functions}declare {size} @_Z13get_global_idj(i32)
            define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
                {kernel}ret void
            }}
            !0 = !{{!1}}\n!1 = distinct !{{!1, !2}}\n!2 = distinct !{{!2}}"
        );
        built_with(Source::memory("k.ll", text), self.level)
    }

    fn spell(self, body: &str, shape: &dyn Fn(&str) -> String) -> String {
        let vector = "%v0 = insertelement V poison, T %a, i32 0
            %v1 = insertelement V %v0, T %b, i32 1
            %v2 = insertelement V %v1, T %c, i32 2
            %v = insertelement V %v2, T %a, i32 3\n";
        (if body.contains("%v") { vector } else { "" }.to_owned() + body)
            .replace("SIZE", if is_llvm_19() { "i64 -1," } else { "" })
            .replace("BYTES", &(self.bits / 8).to_string())
            .replace('T', &shape(self.element))
            .replace('B', &shape("i1"))
            .replace('W', &shape("i32"))
            .replace('V', &format!("<4 x {}>", self.element))
    }

    /// Gives `check` each row's host function, the operands and the result. It says what is wrong.
    fn check<Host: Copy>(
        self,
        all: &[Row<Host>],
        operands: &[[u64; 3]],
        check: impl Fn(Host, [u64; 3], u64) -> Option<String>,
    ) {
        let rows = self.rows(all);
        let items = operands.chunks_exact(self.lanes);
        let input = (items.clone())
            .flat_map(|item| (0..3).flat_map(move |which| item.iter().map(move |it| it[which])));
        let launch = Launch::new(&[items.len() as u32])
            .argument(Argument::buffer(&vec![0u64; operands.len() * rows.len()]))
            .argument(Argument::buffer(&input.collect::<Vec<_>>()));
        let options = options().backend(self.backend);
        let outputs =
            Way::Machine(self.target).run_with(options, &self.source(&rows), vec![launch]);
        let results = outputs[0].buffer::<u64>(0).unwrap();
        let failures = rows.iter().enumerate().filter_map(|(row, &(body, host))| {
            operands.iter().enumerate().find_map(|(index, &it)| {
                let (item, lane) = (index / self.lanes, index % self.lanes);
                let result = results[(item * rows.len() + row) * self.lanes + lane];
                Some(format!("{body}\n    {}", check(host, it, result)?))
            })
        });
        let failures: Vec<_> = failures.collect();
        assert!(failures.is_empty(), "{self:?}:\n{}", failures.join("\n"));
    }
}

fn programs(element: &str, bits: u32) -> impl Iterator<Item = Program<'_>> {
    let ways = [
        ("cypress", Backend::Direct, "-O2", 1),
        ("cayman", Backend::Direct, "-O0", 2),
        ("tahiti", Backend::Direct, "-O0", 2),
        ("bonaire", Backend::Direct, "-O2", 1),
        ("tahiti", Backend::Llvm, "-O0", 1),
        ("tahiti", Backend::Llvm, "-O2", 2),
        ("bonaire", Backend::Llvm, "-O2", 1),
    ];
    ways.into_iter()
        .map(move |(target, backend, level, lanes)| Program {
            target,
            backend,
            level,
            element,
            bits,
            lanes,
        })
}

/// Every pair of `values`, each with a third at random.
fn triples(values: &[u64]) -> Vec<[u64; 3]> {
    let mut rng = fastrand::Rng::with_seed(20);
    let pairs = values
        .iter()
        .flat_map(|&a| values.iter().map(move |&b| (a, b)));
    let third = |(a, b)| [a, b, values[rng.usize(..values.len())]];
    pairs.map(third).collect()
}

#[test]
fn on_integers() {
    for bits in [8, 16, 24, 32, 64] {
        let top = 1i128 << (bits - 1);
        let mut values = vec![0, 1, 2, 7, -1, -2, top, top - 1, top + 1, 1 << (bits / 2)];
        let mut rng = fastrand::Rng::with_seed(20);
        values.extend((0..6).map(|_| rng.i128(..)));
        let values = values.iter().map(|&it| Integer::new(it, bits).unsigned);
        let operands = triples(&values.collect::<Vec<_>>());
        for program in programs(&format!("i{bits}"), bits) {
            program.check(ON_INTEGERS, &operands, |host, operands, result| {
                let exact = host(operands.map(|it| Integer::new(it.into(), bits)));
                let exact = Integer::new(exact, bits).unsigned;
                (result != exact).then(|| format!("{operands:x?} gives {result:x} for {exact:x}"))
            });
        }
    }
}

fn on_reals(format: Format) {
    for program in programs(format.name(), 16 << format as u32) {
        check_reals(program, format, ON_REALS);
    }
}

fn check_reals(program: Program<'_>, format: Format, rows: &[Row<OfReals>]) {
    let magnitudes = [0.0, 0.5, 1.0, 1.75, 2.5, 3.0, 4.0, f64::INFINITY];
    let values = magnitudes.iter().flat_map(|&it| [it, -it]);
    let values = values.chain([f64::NAN, 3.5]).map(|it| format.nearest(it));
    let operands = triples(&values.collect::<Vec<_>>());
    let tolerance = if format == Half { 4e-3 } else { 1e-5 };
    program.check(rows, &operands, |host, operands, result| {
        let (operands, result) = (operands.map(|it| format.value(it)), format.value(result));
        let (exact, is_near) = match host(operands, format) {
            Exact(exact) => (exact, false),
            Rough(exact) => (
                exact,
                (result - exact).abs() <= tolerance * exact.abs().min(1e9) + tolerance / 10.0,
            ),
            Any => return None,
        };
        let rounded = format.value(format.nearest(exact));
        let is_same = rounded.to_bits() == result.to_bits() || exact.is_nan() && result.is_nan();
        (!is_same && !is_near).then(|| format!("{operands:?} gives {result:?} for {exact:?}"))
    });
}

#[test]
fn on_halves() {
    on_reals(Half);
}

#[test]
fn on_floats() {
    on_reals(Float);
}

#[test]
fn on_doubles() {
    on_reals(Double);
}

/// Shaders get their powers from that back end.
#[test]
fn powers_with_llvms_back_end_for_terascale() {
    let program = Program {
        backend: Backend::Llvm,
        ..programs("float", 32).next().unwrap()
    };
    let mut powers = ON_REALS.to_vec();
    powers.retain(|(body, _)| body.contains("llvm.pow"));
    check_reals(program, Float, &powers);
}

#[test]
fn none_sends_a_program_to_llvms_back_end() {
    let direct = |element| programs(element, 32).filter(|it| it.backend == Backend::Direct);
    let integers = direct("i32").map(|it| (it.target, it.source(&it.rows(ON_INTEGERS))));
    let reals = direct("float").map(|it| (it.target, it.source(&it.rows(ON_REALS))));
    for (target, source) in integers.chain(reals) {
        let [chosen, ours] = [options(), options().backend(Backend::Direct)].map(|options| {
            let output = compiler_with(options).compile(&source, &subtarget(target), Emit::Object);
            output.unwrap().into_bytes()
        });
        assert!(chosen == ours);
    }
}
