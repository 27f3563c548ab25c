//! Kernels as OpenCL C.

use std::fmt::{self, Display, Formatter};

use super::syntax::*;

const BARRIER: &str = "barrier(CLK_LOCAL_MEM_FENCE);";

pub fn joined(items: impl IntoIterator<Item = impl Display>, between: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(between)
}

/// Several kernels as one source.
pub fn program<'a>(kernels: impl IntoIterator<Item = &'a Kernel>) -> String {
    let source = joined(kernels, "\n");
    let halves = match source.contains("(half)") {
        true => "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n",
        false => "",
    };
    format!("#pragma OPENCL FP_CONTRACT OFF\n{halves}{source}")
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let integer = ["char", "short", "int", "long"][self.bits.ilog2() as usize - 3];
        match self.class {
            Class::Signed => f.write_str(integer)?,
            Class::Unsigned => write!(f, "u{integer}")?,
            Class::Float if self.bits == 32 => f.write_str("float")?,
            Class::Float => f.write_str("double")?,
            Class::Pointer => unreachable!("only its declaration names a pointer's type"),
        }
        match self.lanes {
            1 => Ok(()),
            lanes => lanes.fmt(f),
        }
    }
}

impl Display for Space {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Space::Private => "private",
            Space::Local => "local",
            Space::Global => "global",
            Space::ReadOnly => "global const",
            Space::Constant | Space::Table => "constant",
        })
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.variable.spelling.split_once('#') {
            Some((before, after)) => write!(f, "{before}{}{after}", self.index),
            None => f.write_str(&self.variable.spelling),
        }
    }
}

impl Operator {
    /// A symbol, or the name of a built-in.
    fn spelling(self) -> &'static str {
        match self {
            Operator::Add => "+",
            Operator::Subtract => "-",
            Operator::Multiply => "*",
            Operator::And => "&",
            Operator::Or => "|",
            Operator::Xor => "^",
            Operator::ShiftLeft => "<<",
            Operator::ShiftRight => ">>",
            Operator::Divide => "/",
            Operator::Remainder => "%",
            Operator::Min => "min",
            Operator::Max => "max",
            Operator::Rotate => "rotate",
            Operator::MultiplyHigh => "mul_hi",
            Operator::AddSaturating => "add_sat",
            Operator::SubtractSaturating => "sub_sat",
            Operator::HalfSum => "hadd",
        }
    }
}

impl Relation {
    fn spelling(self) -> &'static str {
        match self {
            Relation::Less => "<",
            Relation::LessOrEqual => "<=",
            Relation::Greater => ">",
            Relation::GreaterOrEqual => ">=",
            Relation::Equal => "==",
            Relation::NotEqual => "!=",
        }
    }
}

fn constant(f: &mut Formatter<'_>, ty: Type, value: i128) -> fmt::Result {
    match ty {
        Type { lanes: 2.., .. } => write!(f, "(({ty})({}))", ty.element().constant(value)),
        Type::FLOAT | Type::DOUBLE => write!(f, "as_{ty}({})", ty.unsigned().constant(value)),
        Type::UINT if value < 256 => write!(f, "{value}u"),
        Type::UINT => write!(f, "{value:#x}u"),
        Type::ULONG => write!(f, "{value:#x}ul"),
        Type::INT | Type::POINTER if value >= 0 => write!(f, "{value}"),
        _ if value == Type::LONG.min() => f.write_str("LONG_MIN"),
        _ => write!(f, "(({ty}){value})"),
    }
}

/// Whether C does arithmetic on this type in `int`.
fn is_promoted(ty: Type) -> bool {
    ty.lanes == 1 && ty.bits < 32
}

/// Prints `text` in brackets, with a cast if C would give it another type.
fn typed(f: &mut Formatter<'_>, ty: Type, text: fmt::Arguments<'_>) -> fmt::Result {
    match is_promoted(ty) {
        true => write!(f, "(({ty})({text}))"),
        false => write!(f, "({text})"),
    }
}

fn unary(f: &mut Formatter<'_>, operator: Unary, ty: Type, x: &Expression) -> fmt::Result {
    match operator {
        Unary::LeadingZeros => write!(f, "clz({x})"),
        Unary::CountOnes => write!(f, "popcount({x})"),
        Unary::Abs if ty.is_float() => write!(f, "fabs({x})"),
        Unary::Abs => write!(f, "abs({x})"),
        Unary::Negate => write!(f, "(-{x})"),
        Unary::Floor => write!(f, "floor({x})"),
        Unary::Ceil => write!(f, "ceil({x})"),
        Unary::Rint => write!(f, "rint({x})"),
        Unary::Trunc => write!(f, "trunc({x})"),
        Unary::Convert if ty.lanes == 1 => write!(f, "(({ty}){x})"),
        Unary::Convert => write!(f, "convert_{ty}({x})"),
        Unary::ConvertSaturating => write!(f, "convert_{ty}_sat({x})"),
        Unary::Reinterpret => write!(f, "as_{ty}({x})"),
    }
}

fn binary(f: &mut Formatter<'_>, operator: Operator, [x, y]: &[Expression; 2]) -> fmt::Result {
    use Operator::*;
    let (name, ty, unsigned) = (operator.spelling(), x.ty, x.ty.unsigned());
    match operator {
        Min | Max if ty.is_float() => write!(f, "f{name}({x}, {y})"),
        Min | Max | Rotate | MultiplyHigh | AddSaturating | SubtractSaturating | HalfSum => {
            write!(f, "{name}({x}, {y})")
        }
        // Signed overflow is undefined, and so is that of an `int` that was promoted to.
        Multiply | ShiftLeft if is_promoted(ty) => write!(f, "(({ty})((uint){x} {name} {y}))"),
        Add | Subtract | Multiply | ShiftLeft if ty.is_signed() && !is_promoted(ty) => {
            write!(f, "as_{ty}(as_{unsigned}({x}) {name} as_{unsigned}({y}))")
        }
        _ => typed(f, ty, format_args!("{x} {name} {y}")),
    }
}

impl Display for Expression {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ty = self.ty;
        match &self.form {
            Form::Constant(value) => constant(f, ty, *value),
            Form::LateZero(array, mask) => write!(f, "((uint)(size_t){array} >> 20 & {mask})"),
            Form::Read(place) => place.fmt(f),
            Form::Address(place) => write!(f, "(&{place})"),
            Form::Unary(operator, operand) => unary(f, *operator, ty, operand),
            Form::Binary(operator, pair) => binary(f, *operator, pair),
            Form::NoWrap(operator, pair) => typed(
                f,
                ty,
                format_args!("{} {} {}", pair[0], operator.spelling(), pair[1]),
            ),
            Form::Compare(relation, pair) => {
                write!(f, "({} {} {})", pair[0], relation.spelling(), pair[1])
            }
            Form::Both(pair) => write!(f, "({} && {})", pair[0], pair[1]),
            Form::Either(pair) => write!(f, "({} || {})", pair[0], pair[1]),
            Form::Choose(operands) => {
                let [condition, then, otherwise] = &**operands;
                typed(f, ty, format_args!("{condition} ? {then} : {otherwise}"))
            }
            Form::Swizzle(vector, lanes) => {
                write!(f, "{vector}.s")?;
                lanes.iter().try_for_each(|lane| write!(f, "{lane:x}"))
            }
            Form::Join(parts) => write!(f, "(({ty})({}))", joined(parts, ", ")),
            Form::InHalves(operator, pair) => {
                write!(
                    f,
                    "((int)(half)((half){} {} (half){}))",
                    pair[0],
                    operator.spelling(),
                    pair[1]
                )
            }
        }
    }
}

/// Statements, a line each, `depth` levels in.
fn lines(f: &mut Formatter<'_>, statements: &[Statement], depth: usize) -> fmt::Result {
    for it in statements {
        write!(f, "{:1$}", "", 2 * depth)?;
        statement(f, it, depth)?;
        writeln!(f)?;
    }
    Ok(())
}

fn block(statements: &[Statement], depth: usize) -> impl Display {
    fmt::from_fn(move |f| {
        writeln!(f, "{{")?;
        lines(f, statements, depth + 1)?;
        write!(f, "{:1$}}}", "", 2 * depth)
    })
}

fn statement(f: &mut Formatter<'_>, statement: &Statement, depth: usize) -> fmt::Result {
    match statement {
        Statement::Assign(place, value) => write!(f, "{place} = {value};"),
        Statement::Copy(to, from) => write!(f, "{to} = {from};"),
        Statement::Block(body) => block(body, depth).fmt(f),
        Statement::If(condition, then, otherwise) => {
            write!(f, "if ({condition}) {}", block(then, depth))?;
            match otherwise.is_empty() {
                true => Ok(()),
                false => write!(f, " else {}", block(otherwise, depth)),
            }
        }
        Statement::Loop {
            is_do,
            condition,
            step: (counter, next),
            body,
        } => match block(body, depth) {
            body if *is_do => write!(f, "do {body} while ({counter} = {next}, {condition});"),
            body => write!(f, "for (; {condition}; {counter} = {next}) {body}"),
        },
        Statement::Switch(selector, body) => {
            write!(f, "switch ({selector}) {}", block(body, depth))
        }
        Statement::Case(Some(value)) => write!(f, "case {value}:;"),
        Statement::Case(None) => f.write_str("default:;"),
        Statement::Label(label) => write!(f, "label{label}:;"),
        Statement::Goto(label) => write!(f, "goto label{label};"),
        Statement::Break => f.write_str("break;"),
        Statement::Continue => f.write_str("continue;"),
        Statement::Call {
            function,
            arguments,
            pointee,
            result,
        } => {
            let (name, arguments) = (&function.name, joined(arguments, ", "));
            write!(f, "{result} = {name}({arguments}, &{pointee}, lid, gid);")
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
        Statement::Exchange {
            array,
            offer,
            source,
            result,
        } => {
            write!(
                f,
                "{array}[lid] = {offer}; {BARRIER} {result} = {array}[{source}];"
            )
        }
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.is_inlined {
            f.write_str("__attribute__((noinline)) ")?;
        }
        write!(f, "{} {}(", self.result.ty, self.name)?;
        for Variable { ty, spelling, .. } in &self.parameters {
            write!(f, "{ty} {spelling}, ")?;
        }
        writeln!(f, "{} *pointer, uint lid, uint gid) {{", self.pointee.ty)?;
        f.write_str(&self.declarations)?;
        lines(f, &self.body, 1)?;
        writeln!(f, "  return {};\n}}", self.result)
    }
}

impl Display for Kernel {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let has_counters = self
            .parameters
            .iter()
            .any(|it| matches!(it.passed, Passed::Counters));
        let parameters = joined(self.parameters.iter().map(|it| &it.declaration), ", ");
        write!(f, "{}{}", self.preamble, joined(&self.functions, ""))?;
        writeln!(f, "kernel void {}({parameters}) {{", self.name)?;
        writeln!(f, "  uint lid = get_local_id(0), gid = get_global_id(0);")?;
        f.write_str(&self.declarations)?;
        if has_counters {
            writeln!(f, "  local uint own_counters[{COUNTERS}];")?;
            writeln!(
                f,
                "  if (lid < {COUNTERS}) own_counters[lid] = {COUNTER_START:#x};\n  {BARRIER}"
            )?;
        }
        lines(f, &self.body, 1)?;
        if has_counters {
            let own = format!("counters[(1 + get_group_id(0)) * {COUNTERS} + lid]");
            writeln!(
                f,
                "  {BARRIER}\n  if (lid < {COUNTERS}) {own} = own_counters[lid];"
            )?;
        }
        writeln!(f, "}}")
    }
}
