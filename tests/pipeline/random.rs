//! Seeded kernels that move lanes between vectors of every kind, which is where r600 is frailest.
//! Each is compiled, and is run beside the same arithmetic on the host.

use fastrand::Rng;
use radeon_target::emulate::{Argument, DataType, Launch};

use super::*;

const KERNELS: usize = 150;

/// The kernels' last argument: an index, a choice of lane, and the turns of a loop.
const N: usize = 3;

const SCALARS: [&str; 7] = ["char", "uchar", "short", "ushort", "int", "long", "float"];

#[derive(Clone, Copy)]
struct Vector(&'static str, usize);

impl std::fmt::Display for Vector {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.0, self.1)
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Lane {
    Integer(i64),
    Float(f32),
}

impl Lane {
    /// C's conversion.
    fn to(self, scalar: &str) -> Lane {
        let whole = match self {
            Lane::Integer(whole) => whole,
            Lane::Float(_) if scalar == "float" => return self,
            Lane::Float(real) => real as i64,
        };
        Lane::Integer(match scalar {
            "float" => return Lane::Float(whole as f32),
            "char" => (whole as i8).into(),
            "uchar" => (whole as u8).into(),
            "short" => (whole as i16).into(),
            "ushort" => (whole as u16).into(),
            "int" => (whole as i32).into(),
            _ => whole,
        })
    }

    fn times(self, other: Lane, scalar: &str) -> Lane {
        match (self, other) {
            (Lane::Integer(x), Lane::Integer(y)) => Lane::Integer(x.wrapping_mul(y)).to(scalar),
            (Lane::Float(x), Lane::Float(y)) => Lane::Float(x * y),
            _ => unreachable!("both have the output's type"),
        }
    }
}

impl Vector {
    /// Floats stay small, so that every conversion is defined.
    fn random(self, rng: &mut Rng) -> Vec<Lane> {
        let mut lane = || match self.0 {
            "float" => Lane::Float(f32::from(rng.u8(..)) / 4.0),
            scalar => Lane::Integer(rng.i64(..)).to(scalar),
        };
        (0..self.1).map(|_| lane()).collect()
    }

    fn encode(self, lanes: &[Lane]) -> Vec<u8> {
        let spell = |lane: &Lane| match lane {
            Lane::Integer(whole) => format!("{whole} "),
            Lane::Float(real) => format!("{:e} ", f64::from(*real)),
        };
        self.data_type()
            .encode(lanes.iter().map(spell).collect::<String>())
            .unwrap()
    }

    fn data_type(self) -> DataType {
        self.to_string().parse().unwrap()
    }
}

struct Case {
    kernel: String,
    /// A second kernel, which takes only buffers and calls the first.
    caller: String,
    launch: Launch,
    output: DataType,
    expected: Vec<u8>,
}

fn case(rng: &mut Rng, values: &mut Rng) -> Case {
    let mut vector = || {
        Vector(
            rng.choice(SCALARS).unwrap(),
            rng.choice([2, 3, 4, 8]).unwrap(),
        )
    };
    let (inputs @ [a, b], output) = ([vector(), vector()], vector());
    let spaces = [0; 2].map(|_| rng.choice(["global", "constant", "local"]).unwrap());
    let buffers = inputs.map(|input| [0; N + 1].map(|_| input.random(values)));
    let read = [&buffers[0][N], &buffers[1][1]];
    let mut gathered = || {
        let lanes = (0..output.1).map(|_| {
            let input = rng.usize(..2);
            let (text, value) = match rng.u8(..8) {
                0 => ("0".into(), Lane::Integer(0)),
                1 => (format!("v{input}[n & 1]"), read[input][N & 1]),
                _ => {
                    let lane = rng.usize(..inputs[input].1);
                    (format!("v{input}.s{lane}"), read[input][lane])
                }
            };
            (format!("({}){text}", output.0), value.to(output.0))
        });
        let (texts, values): (Vec<_>, Vec<_>) = lanes.unzip();
        (format!("({output})({})", texts.join(", ")), values)
    };
    let ((first, r), (second, s), (third, t)) = (gathered(), gathered(), gathered());
    type Step = fn(Lane, Lane, &str) -> Lane;
    let steps: [(&str, Step); 3] = [
        ("", |r, _, _| r),
        ("for (int i = 0; i < n; i++) r = r * s;", |r, s, scalar| {
            (0..N).fold(r, |r, _| r.times(s, scalar))
        }),
        (
            "if (n > 2) r = min(r, s);",
            |r, s, _| if s < r { s } else { r },
        ),
    ];
    let (step, on_host) = rng.choice(steps).unwrap();
    let output_space = rng.choice(["global", "local"]).unwrap();
    let kernel = format!(
        "kernel void k({} {a} *a, {} {b} *b, {output_space} {output} *o, int n) {{
            {a} v0 = a[n]; {b} v1 = b[1]; {output} r = {first}, s = {second};
            {step} o[0] = r; o[1] = {third};
        }}",
        spaces[0], spaces[1],
    );

    let outer = spaces.map(|space| space.replace("local", "global"));
    let pass = |name, space| format!("{}{name}", if space == "local" { "local_" } else { "" });
    let caller = format!(
        "kernel void caller({} {a} *a, {} {b} *b, global {output} *o, int n) {{
            local {a} local_a[{N} + 1]; local {b} local_b[{N} + 1]; local {output} local_o[2];
            for (int i = 0; i <= n; i++) {{ local_a[i] = a[i]; local_b[i] = b[i]; }}
            barrier(CLK_LOCAL_MEM_FENCE);
            k({}, {}, {}, n);
            barrier(CLK_LOCAL_MEM_FENCE);
            o[0] = {4}[0]; o[1] = {4}[1];
        }}",
        outer[0],
        outer[1],
        pass("a", spaces[0]),
        pass("b", spaces[1]),
        pass("o", output_space),
    );
    let r = r.into_iter().zip(s).map(|(r, s)| on_host(r, s, output.0));
    let expected = output.encode(&r.chain(t).collect::<Vec<_>>());
    let launch = Launch::new(&[1])
        .kernel("caller")
        .argument(Argument::bytes(a.encode(&buffers[0].concat())))
        .argument(Argument::bytes(b.encode(&buffers[1].concat())))
        .argument(Argument::bytes(vec![0; expected.len()]))
        .argument(Argument::scalar(N as i32));
    Case {
        kernel,
        caller,
        launch,
        output: output.data_type(),
        expected,
    }
}

fn cases() -> Vec<Case> {
    let (mut rng, mut values) = (Rng::with_seed(600), Rng::with_seed(601));
    (0..KERNELS).map(|_| case(&mut rng, &mut values)).collect()
}

#[test]
fn r600_compiles_them_all() {
    let cases = cases();
    let sources: Vec<_> = cases.iter().map(|case| cl(&case.kernel)).collect();
    let mut compiled = 0;
    compiler(on_llvm()).compile_all(
        &sources,
        &[subtarget("cedar"), subtarget("cayman")],
        Emit::Object,
        |index, _, result| {
            result.unwrap_or_else(|error| panic!("{}\n{error}", cases[index].kernel));
            compiled += 1;
        },
    );
    assert_eq!(compiled, 2 * KERNELS);
}

#[test]
fn they_compute_what_the_host_does() {
    let (compiler, cedar) = (compiler(on_llvm()), subtarget("cedar"));
    for case in cases() {
        let program = format!("{}\n{}", case.kernel, case.caller);
        let runs = compiler.run(&cl(&program), &cedar, vec![case.launch]);
        let outputs = runs
            .unwrap_or_else(|error| panic!("{program}\n{error}"))
            .into_results()
            .remove(0)
            .unwrap();
        let [found, expected] =
            [outputs.bytes(2).unwrap(), &case.expected].map(|bytes| case.output.decode(bytes));
        assert_eq!(found, expected, "{program}");
    }
}
