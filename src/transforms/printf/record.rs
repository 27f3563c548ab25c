//! Converts an OpenCL C format and its arguments to a C format and the words of a record.
//!
//! Clover prints the lanes of most vectors wrongly, and `%%` as two signs. So the stored format has a plain
//! conversion for each lane, of 4 or 8 bytes, and `%c` for a percent sign.

use super::{literals, unpromoted};
use crate::llvm::{Builder, Opcode, Predicate, Type, Value};
use crate::object::printf::PrintfFormat;
use crate::runtime::printf::syntax::{self, Conversion, FormatPiece};

pub(super) struct PrintRecord {
    pub format: PrintfFormat,
    fields: Vec<PrintField>,
}

/// What one conversion of the stored format prints.
struct PrintField {
    /// The argument after the format, and its lane.
    place: (usize, u32),
    kind: PrintKind,
}

#[derive(Clone)]
enum PrintKind {
    Percent,
    Float,
    Integer {
        bits: u32,
        is_signed: bool,
    },
    /// Each variable that it may point into, with its size and its offset among the strings.
    String(Vec<(Value, u32, u32)>),
}

impl PrintRecord {
    /// Arguments that the format does not ask for are left out, as in C.
    pub fn new(format: &[u8], arguments: &[Value]) -> Result<PrintRecord, String> {
        let (mut text, mut strings, mut sizes, mut fields) = (vec![], vec![0], vec![], vec![]);
        let mut arguments = arguments.iter().copied().map(unpromoted).enumerate();
        for piece in syntax::parse(format)? {
            let mut conversion = match piece {
                FormatPiece::Conversion(conversion) => conversion,
                FormatPiece::Text(literal) => {
                    text.extend_from_slice(literal);
                    continue;
                }
            };
            let (index, kind, size) = if conversion.letter == '%' {
                (0, PrintKind::Percent, 4)
            } else {
                let (index, argument) = (arguments.next())
                    .ok_or("the format has more conversions than there are arguments")?;
                let (kind, size) = kind_of(&conversion, argument, &mut strings)
                    .map_err(|wanted| format!("argument {} must be {wanted}", index + 2))?;
                (index, kind, size)
            };
            match conversion.letter {
                '%' => conversion.letter = 'c',
                'p' => (conversion.letter, conversion.flags) = ('x', conversion.flags + "#"),
                _ => {}
            }
            let lanes = conversion.lanes.unwrap_or(1);
            text.extend(vec![conversion.for_c(size); lanes].join(",").bytes());
            sizes.extend(vec![size; lanes]);
            fields.extend((0..lanes as u32).map(|lane| PrintField {
                place: (index, lane),
                kind: kind.clone(),
            }));
        }
        let strings = [text, strings].concat();
        let format = PrintfFormat { sizes, strings };
        Ok(PrintRecord { format, fields })
    }

    /// Builds the words that follow the format's number.
    pub fn words(&self, builder: &Builder, arguments: &[Value]) -> Vec<Value> {
        let mut words = Vec::new();
        for (field, &size) in self.fields.iter().zip(&self.format.sizes) {
            let lane = || builder.member(arguments[field.place.0], field.place.1);
            let bits = match field.kind {
                PrintKind::Percent => builder.i32('%'.into()),
                PrintKind::Float if size == 8 => builder.bits_of(lane()),
                PrintKind::Float => builder.bits_of(builder.resize_float(lane(), builder.float())),
                PrintKind::Integer { bits, is_signed } => {
                    let value = builder.resize_lanes(number(builder, lane()), bits, is_signed);
                    builder.resize_lanes(value, 8 * size, is_signed)
                }
                PrintKind::String(ref candidates) => {
                    words.extend([self.place_of(builder, lane(), candidates), builder.i32(0)]);
                    continue;
                }
            };
            words.extend((0..size / 4).map(|word| {
                let count = bits.ty().constant((32 * word).into());
                let moved = builder.binary(Opcode::LLVMLShr, bits, count);
                builder.resize(moved, builder.int(32))
            }));
        }
        words
    }

    /// Builds the offset of a string among the format's strings. Null gets the NUL that ends the format.
    fn place_of(
        &self,
        builder: &Builder,
        string: Value,
        candidates: &[(Value, u32, u32)],
    ) -> Value {
        let first = syntax::until_nul(&self.format.strings).len() as u32;
        let address = |pointer| builder.cast(Opcode::LLVMPtrToInt, pointer, builder.int(32));
        let choose = |otherwise, &(variable, size, place): &(Value, u32, u32)| {
            let within = builder.binary(Opcode::LLVMSub, address(string), address(variable));
            let is_there = builder.compare(Predicate::LLVMIntULT, within, builder.i32(size));
            let offset = builder.binary(Opcode::LLVMAdd, within, builder.i32(first + place));
            builder.select(is_there, offset, otherwise)
        };
        candidates.iter().fold(builder.i32(first), choose)
    }
}

/// An integer as it is, or a pointer's address.
fn number(builder: &Builder, value: Value) -> Value {
    match value.ty().space() {
        Some(_) => builder.cast(Opcode::LLVMPtrToInt, value, builder.int(64)),
        None => value,
    }
}

/// How to store each lane of `argument`, and in how many bytes. The error is the expected type.
fn kind_of(
    conversion: &Conversion,
    argument: Value,
    strings: &mut Vec<u8>,
) -> Result<(PrintKind, u32), String> {
    let (ty, size) = (argument.ty(), |bits| if bits > 32 { 8 } else { 4 });
    let is_float = |it: Type| it.is_real() && it.bits() <= 64;
    let is_whole = |it: Type| it.is_integer() || it.space().is_some();
    let has_lanes = ty.lanes().map(|it| it as usize) == conversion.lanes;
    let wanted = |one: &str, several: &str| match conversion.lanes {
        Some(lanes) => Err(format!("a vector of {lanes} {several}")),
        None => Err(one.into()),
    };
    match conversion.letter {
        's' => {
            let literals = literals::around(argument)
                .ok_or("a string literal, or one of the program's constant strings")?;
            let candidates = literals.into_iter().map(|it| {
                let place = strings.len() as u32;
                strings.extend(it.bytes.iter().chain(&[0]));
                (it.variable, it.bytes.len() as u32, place)
            });
            Ok((PrintKind::String(candidates.collect()), 8))
        }
        _ if conversion.is_float() => match has_lanes && is_float(ty.scalar()) {
            true => Ok((PrintKind::Float, size(ty.bits()))),
            false => wanted("a floating-point number", "floating-point numbers"),
        },
        _ if !has_lanes || !is_whole(ty.scalar()) => wanted("an integer or a pointer", "integers"),
        letter => {
            let unstated = match letter {
                'p' => 64,
                _ if conversion.lanes.is_some() => ty.bits().clamp(8, 64),
                _ => 32,
            };
            let (bits, is_signed) = (conversion.bits.unwrap_or(unstated), conversion.is_signed());
            Ok((PrintKind::Integer { bits, is_signed }, size(bits)))
        }
    }
}
