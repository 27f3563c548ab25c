//! The error of each function, against MPFR.

use std::time::Duration;

use radeon_target::emulate::{Argument, Launch};
use test_support::host_float::Format::{self, Double, Float, Half};

use crate::functions::{FUNCTIONS, MathFunction};
use crate::mpfr::Exact;
use crate::operands::{Operands, near_limits, operands};
use crate::support::{HALVES_ON, Way, opencl};

/// Between them these have tables, loops, roots, second results and our own corrections.
const SAMPLE: &str = "acos exp fmod ldexp log pow sincos";

/// One program with a kernel for each of some functions.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    pub way: Way,
    pub format: Format,
    pub lanes: usize,
    pub random: usize,
    /// Only one in so many operands is tried, where the simulator would take long.
    pub thinning: usize,
    pub build: &'static str,
    /// The value of `y` and `n`, if they are to be constants in the source.
    pub constant: Option<f64>,
}

/// The greatest error that a function showed.
struct Worst {
    error: f64,
    report: String,
}

impl Trial {
    pub fn new(way: Way, format: Format) -> Trial {
        Trial {
            way,
            format,
            lanes: 1,
            random: 1000,
            thinning: 1,
            build: "",
            constant: None,
        }
    }

    pub fn thinned(self) -> Trial {
        Trial {
            thinning: 13,
            ..self
        }
    }

    fn kernel(self, index: usize, function: &MathFunction) -> String {
        let (ty, expression) = (self.format.name(), function.expression);
        let (lanes, access) = match self.lanes {
            1 => (
                String::new(),
                "#define LOAD(p) (p)[i]\n#define STORE(v) out[i] = v".into(),
            ),
            n => (
                n.to_string(),
                format!("#define LOAD(p) vload{n}(i, p)\n#define STORE(v) vstore{n}(v, i, out)"),
            ),
        };
        let expression = self.constant.map_or(expression.into(), |it| {
            (expression.replace(" y", &format!(" ({ty}{lanes})({ty}){it:?}f")))
                .replace(" n", &format!(" (int{lanes}){}", it as i32))
        });
        format!(
            "{access}
            #define PAIR ({ty}2)
            #define TRIPLE ({ty}3)
            #define QUAD ({ty}4)
            #define REAL convert_{ty}{lanes}
            kernel void k{index}(global {ty} *out, global {ty} *xs, global {ty} *ys, global {ty} *zs, global int *ns) {{
                size_t i = get_global_id(0);
                {ty}{lanes} x = LOAD(xs), y = LOAD(ys), z = LOAD(zs), real;
                int{lanes} n = LOAD(ns), whole;
                STORE({expression});
            }}\n"
        )
    }

    fn operands(self, function: &MathFunction) -> Vec<Operands> {
        let takes = |name| function.expression.contains(&format!(" {name}"));
        let is_varied = |name| takes(name) && self.constant.is_none();
        let mut all = operands(self.format, is_varied, self.random);
        if let Some(constant) = self.constant {
            (all.iter_mut()).for_each(|it| (it.y, it.n) = (constant, constant as i32));
        }
        let exact = |it| Some((function.exact)(it, self.format)?.nearest());
        all.extend(near_limits(self.format, &all, exact));
        let mut all: Vec<_> = all.into_iter().step_by(self.thinning).collect();
        all.resize(all.len().next_multiple_of(64 * self.lanes), all[0]);
        all
    }

    fn launch(self, index: usize, operands: &[Operands]) -> Launch {
        let reals = |pick: fn(&Operands) -> f64| {
            let bytes = |it| {
                self.format
                    .nearest(pick(it))
                    .to_le_bytes()
                    .into_iter()
                    .take(self.bytes())
            };
            Argument::buffer(&operands.iter().flat_map(bytes).collect::<Vec<u8>>())
        };
        Launch::new(&[(operands.len() / self.lanes) as u32])
            .kernel(format!("k{index}"))
            .time_limit(Duration::MAX)
            .argument(reals(|_| 0.0))
            .argument(reals(|it| it.x))
            .argument(reals(|it| it.y))
            .argument(reals(|it| it.z))
            .argument(Argument::buffer(
                &operands.iter().map(|it| it.n).collect::<Vec<_>>(),
            ))
    }

    fn bytes(self) -> usize {
        2 << self.format as usize
    }

    fn measure(self, functions: &[&MathFunction]) -> Vec<Worst> {
        let kernels = functions
            .iter()
            .enumerate()
            .map(|(index, it)| self.kernel(index, it));
        let source = opencl(
            &(HALVES_ON.to_owned() + &kernels.collect::<String>()),
            self.build,
        );
        let operands: Vec<_> = functions.iter().map(|it| self.operands(it)).collect();
        let launches = operands
            .iter()
            .enumerate()
            .map(|(index, it)| self.launch(index, it));
        let outputs = self.way.run(&source, launches.collect());
        let all = functions.iter().zip(operands).zip(outputs);
        all.map(|((function, operands), outputs)| {
            self.worst(function, &operands, &outputs.buffer(0).unwrap())
        })
        .collect()
    }

    fn worst(self, function: &MathFunction, operands: &[Operands], bytes: &[u8]) -> Worst {
        let bits = |bytes: &[u8]| {
            bytes
                .iter()
                .rfold(0, |all, &byte| all << 8 | u64::from(byte))
        };
        let results = bytes
            .chunks(self.bytes())
            .map(|it| self.format.value(bits(it)));
        let bound = function.bounds[self.format as usize];
        let errors = operands
            .iter()
            .zip(results)
            .map(|(&it, result)| (error(function, self.format, it, result), it, result));
        let errors: Vec<_> = errors.collect();
        assert_eq!(errors.len(), operands.len());
        let &(error, operands, result) = errors.iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let over = errors.iter().filter(|it| it.0 > bound).count();
        let exact = (function.exact)(operands, self.format).map(|it| it.nearest());
        let expression = function.expression;
        let report = format!(
            "{expression}: {error:.2} ulp, {over} over {bound}; {operands:?} gives {result:?} for {exact:?}"
        );
        Worst { error, report }
    }

    /// Checks each function against its bound, and prints its greatest error.
    pub fn check<'a>(self, functions: impl IntoIterator<Item = &'a MathFunction>) {
        let functions: Vec<_> = functions.into_iter().collect();
        assert!(!functions.is_empty());
        let mut failures = Vec::new();
        for (function, Worst { error, report }) in functions.iter().zip(self.measure(&functions)) {
            println!(
                "{:?}\t{:?}\t{}\t{error:.2}",
                self.way, self.format, function.expression
            );
            failures.extend((error > function.bounds[self.format as usize]).then_some(report));
        }
        assert!(failures.is_empty(), "{self:?}:\n{}", failures.join("\n"));
    }
}

/// In units of the last place. A device may take a subnormal float for zero, going in or coming out.
fn error(function: &MathFunction, format: Format, operands: Operands, result: f64) -> f64 {
    let is_tiny = |x: f64| format == Float && x != 0.0 && x.abs() < f32::MIN_POSITIVE.into();
    let has_tiny = [operands.x, operands.y, operands.z]
        .into_iter()
        .any(is_tiny);
    let of = |operands| match (function.exact)(operands, format) {
        Some(exact) if result == 0.0 && is_tiny(exact.nearest() * (1.0 - 1e-6)) => 0.0,
        Some(exact) if (result == 0.0 || is_tiny(result)) && exact.nearest() == 0.0 && has_tiny => {
            0.0
        }
        Some(exact) => distance(format, &exact, result),
        None => 0.0,
    };
    let readings = |x: f64| {
        [x, 0.0, -0.0]
            .into_iter()
            .take(if is_tiny(x) { 3 } else { 1 })
    };
    let mut least = f64::INFINITY;
    for x in readings(operands.x) {
        for y in readings(operands.y) {
            for z in readings(operands.z) {
                least = least.min(of(Operands {
                    x,
                    y,
                    z,
                    ..operands
                }));
            }
        }
    }
    least
}

fn distance(format: Format, exact: &Exact, result: f64) -> f64 {
    let Some(binade) = exact.binade().filter(|_| !result.is_nan()) else {
        let exact = exact.nearest();
        let is_same = exact.to_bits() == result.to_bits() || exact.is_nan() && result.is_nan();
        return if is_same { 0.0 } else { f64::INFINITY };
    };
    if result.is_infinite() && binade > format.bias() && result.signum() == exact.nearest().signum()
    {
        return 0.0;
    }
    // An infinity stands where the next power of two would.
    let result = match result.is_infinite() {
        true => Exact::new(result.signum()).mul_2si(format.bias() + 1),
        false => Exact::new(result),
    };
    let last_place =
        binade.clamp(1 - format.bias(), format.bias()) - i64::from(format.fraction_bits());
    result.sub(exact).mul_2si(-last_place).abs().nearest()
}

pub fn named(names: &str) -> impl Iterator<Item = &'static MathFunction> {
    let calls = move |it: &&MathFunction| {
        names
            .split(' ')
            .any(|name| it.expression.split(['(', ' ']).any(|word| word == name))
    };
    FUNCTIONS.iter().filter(calls)
}

#[test]
fn doubles_on_gcn() {
    Trial::new(Way::Ir("tahiti"), Double).check(FUNCTIONS);
}

#[test]
fn doubles_on_terascale() {
    Trial::new(Way::Ir("cayman"), Double).check(FUNCTIONS);
    Trial::new(Way::Machine("cypress"), Double)
        .thinned()
        .check(named(SAMPLE));
}

#[test]
fn doubles_in_software() {
    Trial::new(Way::Ir("cedar +soft-fp64"), Double).check(named("exp log2 hypot ldexp rsqrt"));
}

#[test]
fn floats_on_gcn() {
    Trial::new(Way::Machine("tahiti"), Float).check(FUNCTIONS);
}

#[test]
fn floats_on_terascale() {
    Trial::new(Way::Machine("cypress"), Float).check(FUNCTIONS);
}

/// Without the optimiser a program gets libclc's code even where LLVM has an intrinsic.
#[test]
fn floats_without_the_optimiser() {
    for way in [Way::Machine("cayman"), Way::Machine("bonaire")] {
        let trial = Trial {
            build: "-cl-opt-disable",
            ..Trial::new(way, Float)
        };
        trial.check(named("fma fmax fmin ldexp round sqrt pown length"));
    }
}

/// libclc has separate code for these.
#[test]
fn powers_of_vectors() {
    for way in [Way::Machine("cypress"), Way::Machine("tahiti")] {
        let trial = Trial {
            lanes: 2,
            ..Trial::new(way, Float)
        };
        trial.check(named("pow pown powr rootn"));
    }
}

#[test]
fn halves() {
    Trial::new(Way::Ir("cedar"), Half).check(FUNCTIONS);
    Trial::new(Way::Machine("cayman"), Half)
        .thinned()
        .check(named(SAMPLE));
    Trial::new(Way::Machine("tahiti"), Half).check(named("/ exp fma fract ldexp nextafter sqrt"));
}

/// Each way in which a vector is taken apart: in a loop, with a second result, and not at all.
#[test]
fn vectors() {
    for (way, format, lanes) in [
        (Way::Machine("cypress"), Double, 3),
        (Way::Ir("cayman"), Double, 16),
        (Way::Machine("tahiti"), Double, 4),
        (Way::Machine("tahiti"), Half, 2),
        (Way::Ir("cedar"), Half, 8),
        (Way::Machine("barts"), Float, 4),
    ] {
        let trial = Trial {
            lanes,
            ..Trial::new(way, format)
        };
        trial.thinned().check(named("cospi fmax fract frexp ldexp"));
    }
}

/// The figures of docs/validation.md, which says what `SWEEP` holds.
#[test]
#[ignore = "takes minutes"]
fn sweep() {
    let words: Vec<_> = std::env::var("SWEEP").unwrap().leak().split(';').collect();
    let [engine, target, ty, lanes, random, thinning, names] = words[..] else {
        panic!("SWEEP is not like `machine;cypress;double;1;20000;1;sin cos`");
    };
    let way = if engine == "ir" {
        Way::Ir(target)
    } else {
        Way::Machine(target)
    };
    let format = [Half, Float, Double]
        .into_iter()
        .find(|it| it.name() == ty)
        .unwrap();
    let trial = Trial {
        lanes: lanes.parse().unwrap(),
        random: random.parse().unwrap(),
        thinning: thinning.parse().unwrap(),
        ..Trial::new(way, format)
    };
    if names.is_empty() {
        trial.check(FUNCTIONS)
    } else {
        trial.check(named(names))
    }
}
