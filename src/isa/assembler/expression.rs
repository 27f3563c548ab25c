//! Integer expressions, with the operators and precedences of LLVM's assembler.

use crate::description::device::parse_error::Quoted;
use crate::isa::assembler::error::{Error, Result, fail};
use crate::isa::assembler::output::{Output, Place};
use crate::isa::assembler::relocation::RELOCATIONS;
use crate::isa::assembler::scanner::{Scanner, integer};

const DEEPEST: u32 = 64;

/// A number, added to an address if it has a base.
#[derive(Clone, Copy, Default)]
pub(crate) struct Value {
    pub number: i64,
    pub base: Option<Base>,
    /// The type of relocation that a suffix such as `@abs32@lo` asks for.
    pub relocation: Option<u32>,
}

#[derive(Clone, Copy)]
pub(crate) enum Base {
    /// The address of `.`.
    Here(Place),
    /// An index into the symbols.
    Symbol(usize),
    /// The result of arithmetic on addresses, at this offset of the text. It may turn out to be a
    /// number once all labels are known.
    Unresolved(usize),
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self {
            number,
            ..Self::default()
        }
    }
}

impl From<Base> for Value {
    fn from(base: Base) -> Self {
        Self {
            base: Some(base),
            ..Self::default()
        }
    }
}

const OPERATORS: [(&str, u8); 10] = [
    ("+", 1),
    ("-", 1),
    ("|", 2),
    ("^", 2),
    ("&", 2),
    ("*", 3),
    ("/", 3),
    ("%", 3),
    ("<<", 3),
    (">>", 3),
];

impl<'a> Output<'a> {
    pub fn expression(&mut self, scanner: &mut Scanner<'a>) -> Result<Value> {
        self.binary(scanner, 0, 0)
    }

    /// An expression without an operator between operands, for where `|` means something else.
    pub fn term(&mut self, scanner: &mut Scanner<'a>) -> Result<Value> {
        self.unary(scanner, 0)
    }

    /// An expression whose value is known already, and lies from 0 to `most`.
    pub fn constant(&mut self, scanner: &mut Scanner<'a>, most: u32) -> Result<u32> {
        let (at, value) = (scanner.at, self.expression(scanner)?);
        let number = self.known(value, at)?;
        match u32::try_from(number) {
            Ok(number) if number <= most => Ok(number),
            _ => fail!(at, "{number} is out of the range from 0 to {most}"),
        }
    }

    pub fn known(&self, value: Value, at: usize) -> Result<i64> {
        match value.base {
            None => Ok(value.number),
            Some(Base::Symbol(index)) if self.symbols[index].value.is_none() => {
                let name = Quoted(&self.symbols[index].name);
                fail!(at, "expected a number, and {name} is not defined above")
            }
            Some(_) => fail!(
                at,
                "expected a number that follows from the lines above, not an address"
            ),
        }
    }

    /// Where an address points, if it is defined.
    pub fn place_of(&self, value: Value) -> Option<(usize, i64)> {
        let place = match value.base? {
            Base::Here(place) => place,
            Base::Symbol(index) => self.symbols[index].place()?,
            Base::Unresolved(_) => return None,
        };
        Some((
            place.section,
            value.number.wrapping_add(place.offset as i64),
        ))
    }

    fn binary(&mut self, scanner: &mut Scanner<'a>, above: u8, depth: u32) -> Result<Value> {
        let mut left = self.unary(scanner, depth)?;
        while scanner.peek() != b',' && !scanner.at_end() {
            let at = scanner.at;
            let binds = |it: &(&str, u8)| it.1 > above && scanner.eat(it.0);
            let Some((operator, precedence)) = OPERATORS.into_iter().find(binds) else {
                break;
            };
            let right = self.binary(scanner, precedence, depth)?;
            left = self.apply(operator, left, right, at)?;
        }
        Ok(left)
    }

    fn apply(&self, operator: &str, left: Value, right: Value, at: usize) -> Result<Value> {
        let (a, b) = (left.number, right.number);
        let number = match (operator, left.base, right.base) {
            ("+", _, None) => {
                return Ok(Value {
                    number: a.wrapping_add(b),
                    ..left
                });
            }
            ("+", None, _) => return self.apply(operator, right, left, at),
            ("-", _, None) => {
                return Ok(Value {
                    number: a.wrapping_sub(b),
                    ..left
                });
            }
            ("-", ..) => match (self.place_of(left), self.place_of(right)) {
                (Some(a), Some(b)) if a.0 == b.0 => a.1.wrapping_sub(b.1),
                _ => return Ok(Base::Unresolved(at).into()),
            },
            (_, Some(_), _) | (_, _, Some(_)) => return Ok(Base::Unresolved(at).into()),
            ("/" | "%", ..) if b == 0 => fail!(at, "division by zero"),
            ("<<" | ">>", ..) if !(0..64).contains(&b) => fail!(at, "a shift is by 0 to 63 bits"),
            ("max", ..) => a.max(b),
            ("|" | "or", ..) => a | b,
            ("^", ..) => a ^ b,
            ("&", ..) => a & b,
            ("*", ..) => a.wrapping_mul(b),
            ("/", ..) => a.wrapping_div(b),
            ("%", ..) => a.wrapping_rem(b),
            ("<<", ..) => a << b,
            _ => (a as u64 >> b) as i64,
        };
        Ok(number.into())
    }

    fn unary(&mut self, scanner: &mut Scanner<'a>, depth: u32) -> Result<Value> {
        let start = *scanner;
        if scanner.peek().is_ascii_digit() {
            let number = integer(scanner.numeral());
            let number = number.ok_or_else(|| start.expected("an integer of at most 64 bits"))?;
            return Ok((number as i64).into());
        }
        if depth == DEEPEST {
            fail!(
                start.at,
                "the expression is nested more than {DEEPEST} deep"
            );
        }
        for (sign, operator, left) in [("-", "-", 0), ("+", "+", 0), ("~", "^", -1)] {
            if scanner.eat(sign) {
                let right = self.unary(scanner, depth + 1)?;
                return self.apply(operator, left.into(), right, start.at);
            }
        }
        if scanner.eat("(") {
            let value = self.binary(scanner, 0, depth + 1)?;
            return scanner.expect(")").map(|()| value);
        }
        let name = scanner.name().map_err(|_| start.expected("an operand"))?;
        if matches!(&*name, "max" | "or") && scanner.eat("(") {
            let mut value = self.binary(scanner, 0, depth + 1)?;
            while scanner.eat(",") {
                let next = self.binary(scanner, 0, depth + 1)?;
                value = self.apply(&name, value, next, start.at)?;
            }
            return scanner.expect(")").map(|()| value);
        } else if name == "." {
            return Ok(Base::Here(self.dot.unwrap_or(self.here())).into());
        }
        let index = self.symbol(name, start.at);
        let mut value = match self.symbols[index].value {
            Some(value @ Value { base: None, .. }) => value,
            _ => Base::Symbol(index).into(),
        };
        if scanner.peek() == b'@' {
            let suffixes = || RELOCATIONS.iter().filter(|it| !it.suffix.is_empty());
            let (at, suffix) = (scanner.at, scanner.until(b" \t,+-)"));
            let unknown = || Error::unknown(at, "suffix", suffix, suffixes().map(|it| it.suffix));
            let found = suffixes().find(|it| it.suffix == suffix);
            value.relocation = Some(found.ok_or_else(unknown)?.kind);
            value.base = Some(Base::Symbol(index));
        }
        Ok(value)
    }
}
