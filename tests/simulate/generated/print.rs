//! A kernel as OpenCL C, in a file of piglit's format.

use std::fmt::{self, Display, Formatter};

use super::host::{Expected, MIX};
use super::syntax::*;

fn joined(items: impl IntoIterator<Item = impl ToString>, between: &str) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(between)
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = ["char", "short", "int", "long"][self.bits.ilog2() as usize - 3];
        write!(f, "{}{name}", if self.signed { "" } else { "u" })?;
        if self.lanes > 1 {
            write!(f, "{}", self.lanes)
        } else {
            Ok(())
        }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let index = match self.index.form {
            Form::Constant(index) => (index as usize % self.variable.length).to_string(),
            _ => format!("{} % {}u", self.index, self.variable.length),
        };
        f.write_str(&self.variable.spelling.replace('#', &index))
    }
}

impl Operator {
    /// A symbol, or the name of a built-in.
    fn spelling(self) -> &'static str {
        [
            "+", "-", "*", "&", "|", "^", "<<", ">>", "/", "%", "min", "max", "rotate", "mul_hi",
            "add_sat",
        ][self as usize]
    }
}

impl Display for Expression {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        use Operator::*;
        let ty = self.ty;
        match &self.form {
            Form::Constant(value) => {
                write!(f, "(({ty})(({}){:#x}ul))", ty.with_lanes(1), *value as u64)
            }
            Form::LocalId => f.write_str("lid"),
            Form::GlobalId => f.write_str("gid"),
            Form::Read(place) => place.fmt(f),
            Form::Binary(operator, operands) => {
                let (name, [x, y]) = (operator.spelling(), &**operands);
                match operator {
                    // Signed overflow is undefined, and narrow scalars are promoted to `int`.
                    Add | Subtract | Multiply | ShiftLeft => {
                        let bits = if ty.lanes == 1 {
                            ty.bits.max(32)
                        } else {
                            ty.bits
                        };
                        let wide = Type {
                            signed: false,
                            bits,
                            ..ty
                        };
                        match ty.lanes {
                            1 => write!(f, "(({ty})(({wide}){x} {name} ({wide}){y}))"),
                            _ => write!(f, "as_{ty}(as_{wide}({x}) {name} as_{wide}({y}))"),
                        }
                    }
                    And | Or | Xor | ShiftRight | Divide | Remainder => {
                        write!(f, "(({ty})({x} {name} {y}))")
                    }
                    Min | Max | Rotate | MultiplyHigh | AddSaturating => {
                        write!(f, "{name}({x}, {y})")
                    }
                }
            }
            Form::LeadingZeros(value) => write!(f, "clz({value})"),
            Form::CountOnes(value) => write!(f, "popcount({value})"),
            Form::Convert(value) if ty.lanes == 1 => write!(f, "(({ty}){value})"),
            Form::Convert(value) => write!(f, "convert_{ty}({value})"),
            Form::Swizzle(vector, lanes) => write!(
                f,
                "{vector}.s{}",
                joined(lanes.iter().map(|lane| format!("{lane:x}")), "")
            ),
            Form::Join(parts) => write!(f, "(({ty})({}))", joined(parts, ", ")),
            Form::Choose(operands) => {
                let [x, y, less, other] = &**operands;
                write!(f, "(({ty})({x} < {y} ? {less} : {other}))")
            }
            Form::Rounded(real, operator, operands) => {
                let name = format!("{real:?}").to_lowercase();
                let [x, y] = operands
                    .each_ref()
                    .map(|it| format!("({name})(int)({it} >> {})", real.cut()));
                write!(f, "((long)({name})({x} {} {y}))", operator.spelling())
            }
        }
    }
}

fn block(statements: &[Statement]) -> String {
    format!("{{\n{}\n}}", joined(statements, "\n"))
}

impl Display for Statement {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Statement::Assign(place, value) => write!(f, "{place} = {value};"),
            Statement::AssignLane(place, lane, value) => write!(f, "{place}.s{lane:x} = {value};"),
            Statement::Copy(to, from) => write!(f, "{to} = {from};"),
            Statement::If([x, y], then, otherwise) if otherwise.is_empty() => {
                write!(f, "if ({x} < {y}) {}", block(then))
            }
            Statement::If([x, y], then, otherwise) => write!(
                f,
                "if ({x} < {y}) {} else {}",
                block(then),
                block(otherwise)
            ),
            Statement::Loop {
                counter,
                turns,
                is_do,
                body,
            } => match (&counter.spelling, block(body)) {
                (i, body) if *is_do => write!(f, "{i} = 0; do {body} while (++{i} < {turns});"),
                (i, body) => write!(f, "for ({i} = 0; {i} < {turns}; {i}++) {body}"),
            },
            Statement::Switch(selector, cases) => {
                writeln!(f, "switch ({selector}) {{")?;
                for (number, case) in cases.iter().enumerate() {
                    let label = if number + 1 < cases.len() {
                        format!("case {number}")
                    } else {
                        "default".into()
                    };
                    writeln!(f, "{label}: {}", block(case))?;
                }
                f.write_str("}")
            }
            Statement::Break => f.write_str("break;"),
            Statement::Continue => f.write_str("continue;"),
            Statement::Call(number, result, pointee, arguments) => {
                write!(
                    f,
                    "{result} = f{number}({}, &{pointee}, lid, gid);",
                    joined(arguments, ", ")
                )
            }
            Statement::Atomic {
                is_local,
                counter,
                value,
            } => {
                let name = match ATOMICS[*counter] {
                    Operator::Subtract => "sub".into(),
                    other => format!("{other:?}").to_lowercase(),
                };
                let array = if *is_local {
                    "own_counters"
                } else {
                    "counters"
                };
                write!(f, "atomic_{name}({array} + {counter}, {value});")
            }
            Statement::Exchange(place, [offer, source]) => write!(
                f,
                "{{\nlocal {ty} *offers = (local {ty} *)shared;\noffers[lid] = {offer};\n{BARRIER}\n{place} = offers[{source} % {GROUP}u];\n{BARRIER}\n}}",
                ty = offer.ty,
            ),
        }
    }
}

const BARRIER: &str = "barrier(CLK_LOCAL_MEM_FENCE);";

impl Display for Kernel {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.preamble)?;
        for (number, function) in self.functions.iter().enumerate() {
            let Function {
                declarations,
                body,
                result,
                ..
            } = function;
            let attribute = if function.is_inlined {
                ""
            } else {
                "__attribute__((noinline)) "
            };
            let parameters = joined(
                function
                    .parameters
                    .iter()
                    .map(|it| format!("{} {}", it.ty, it.spelling)),
                ", ",
            );
            let (ty, pointee) = (result.ty, function.pointee.ty);
            writeln!(
                f,
                "{attribute}{ty} f{number}({parameters}, {pointee} *pointer, uint lid, uint gid) {{"
            )?;
            writeln!(
                f,
                "{declarations}{}\nreturn {result};\n}}",
                joined(body, "\n")
            )?;
        }
        writeln!(
            f,
            "kernel void k(global ulong *sums, global uint *counters, constant uint *input, local ulong16 *shared) {{
uint lid = get_local_id(0), gid = get_global_id(0);
local uint own_counters[{COUNTERS}];
if (lid < {COUNTERS}) own_counters[lid] = {COUNTER_START:#x};
{BARRIER}
{}{}
ulong sum = 0;",
            self.declarations,
            joined(&self.body, "\n")
        )?;
        for Variable {
            spelling,
            ty,
            length,
            ..
        } in &self.results
        {
            for element in (0..*length).map(|index| spelling.replace('#', &index.to_string())) {
                for lane in 0..ty.lanes {
                    let lane = if ty.lanes > 1 {
                        format!(".s{lane:x}")
                    } else {
                        String::new()
                    };
                    writeln!(f, "sum = sum * {MIX} + (ulong){element}{lane};")?;
                }
            }
        }
        writeln!(f, "sums[gid] = sum;\n{BARRIER}")?;
        writeln!(
            f,
            "if (lid < {COUNTERS}) counters[(1 + get_group_id(0)) * {COUNTERS} + lid] = own_counters[lid];\n}}"
        )
    }
}

fn pragmas(source: &str) -> &'static str {
    match source.contains("half") {
        true => "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n",
        false => "",
    }
}

/// Several kernels as one source. Each name that one of them defines ends in `_` and its number.
pub fn program<'a>(kernels: impl Iterator<Item = (&'a Kernel, u64)>) -> String {
    let mut source = String::new();
    for (kernel, number) in kernels {
        let functions = (0..kernel.functions.len()).map(|it| format!("f{it}"));
        let tables =
            (kernel.preamble.lines()).filter_map(|it| it.split_once("[]")?.0.rsplit(' ').next());
        let names = Vec::from_iter(
            functions
                .chain(tables.map(String::from))
                .chain(["k".into()]),
        );
        source.extend(
            names
                .iter()
                .map(|it| format!("#define {it} {it}_{number}\n")),
        );
        source += &kernel.to_string();
        source.extend(names.iter().map(|it| format!("#undef {it}\n")));
    }
    format!("{}{source}", pragmas(&source))
}

/// The kernel with its one case. `options` are its build options.
pub fn test_file(kernel: &Kernel, expected: &Expected, options: &str) -> String {
    let (items, counters) = (GROUP * GROUPS, expected.counters.len());
    let source = kernel.to_string();
    let halves = pragmas(&source);
    format!(
        "/*!
[config]
kernel_name: k
build_options: -w {options}
[test]
global_size: {items} 0 0
local_size: {GROUP} 0 0
arg_out: 0 buffer ulong[{items}] {}
arg_in: 1 buffer uint[{counters}] repeat {COUNTER_START}
arg_out: 1 buffer uint[{counters}] {}
arg_in: 2 buffer uint[{}] {}
arg_in: 3 buffer ulong16[{GROUP}] NULL
!*/
{halves}{source}",
        joined(&expected.sums, " "),
        joined(&expected.counters, " "),
        kernel.input.len(),
        joined(&kernel.input, " "),
    )
}
