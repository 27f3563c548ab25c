//! Calls of OpenCL's built-in functions by their plain names.

use inkwell::builder::Builder;
use inkwell::types::AnyType;
use inkwell::values::{AnyValueEnum, BasicValueEnum};

use super::{insert, misuse};
use crate::common::diagnostic::Error;
use crate::description::abi::{ScalarType, ValueType};
use crate::description::layout::AddressSpace;
use crate::llvm::{Kind, Type, Value};
use crate::pipeline::Codegen;
use crate::toolchain::linked::DIALECT;
use crate::transforms::builtins::mangle::{self, Pointee, SourceType};

/// The one built-in that is variadic, and so has no mangled name.
const PRINTF: &str = "printf";

impl Codegen {
    /// Builds a call of one of OpenCL's built-in functions, which gives a value of the type `result`.
    ///
    /// `name` is its plain name, such as `sqrt`, and the arguments choose among its overloads. IR does
    /// not tell an unsigned integer from a signed one, nor what a pointer points to. Where a parameter
    /// is either, give the types as OpenCL C declares them: `min(uint, uint)`, or
    /// `atomic_add(volatile global int *, int)`. `printf` needs no types.
    ///
    /// # Errors
    ///
    /// If the types do not suit the arguments, or `builder` is not positioned in a function. Whether
    /// there is such a function is checked when the module is compiled.
    pub fn build_builtin<'ctx>(
        &self,
        builder: &Builder<'ctx>,
        name: &str,
        result: impl AnyType<'ctx>,
        arguments: &[BasicValueEnum<'ctx>],
    ) -> Result<AnyValueEnum<'ctx>, Error> {
        let arguments: Vec<_> = arguments.iter().map(Value::of).collect();
        let refuse = |why: &str| misuse(format!("cannot call {name:?}: {why}"));
        if name.split('(').next().map(str::trim) == Some(PRINTF) {
            let (result, format) = (Type::of(&result), arguments.first().map(|it| it.ty()));
            let format = format.filter(|it| it.space().is_some() && result.int_width() == Some(32));
            let format = format
                .ok_or_else(|| refuse("it takes a pointer to a format, and gives an `i32`"))?;
            return insert(builder, |builder| {
                builder.call_as(PRINTF, result.variadic_function(&[format]), &arguments)
            });
        }
        let symbol = self
            .builtin_symbol(name, &arguments)
            .map_err(|why| refuse(&why))?;
        insert(builder, |builder| {
            builder.call(&symbol, Type::of(&result), &arguments)
        })
    }

    fn builtin_symbol(&self, text: &str, arguments: &[Value]) -> Result<String, String> {
        let prototype = text
            .trim()
            .strip_suffix(')')
            .and_then(|it| it.split_once('('));
        let name = prototype.map_or(text, |(name, _)| name).trim();
        if name.is_empty() || !name.chars().all(|c| c == '_' || c.is_ascii_alphanumeric()) {
            return Err("expected a name such as `sqrt` or `min(uint, uint)`".into());
        }
        let types: Result<Vec<_>, _> = match prototype {
            None => arguments.iter().map(|it| inferred(it.ty())).collect(),
            Some((_, list)) => {
                let mut spelt: Vec<_> = list.split(',').map(str::trim).collect();
                spelt.retain(|it| !["", "void"].contains(it));
                if spelt.len() != arguments.len() {
                    let (types, arguments) = (spelt.len(), arguments.len());
                    return Err(format!("it has {types} types for {arguments} arguments"));
                }
                let pairs = spelt.into_iter().zip(arguments);
                pairs
                    .map(|(spelt, it)| self.declared(spelt, it.ty()))
                    .collect()
            }
        };
        Ok(mangle::overload(name, types?))
    }

    /// Parses the declaration of a parameter whose argument has the type `ty`.
    fn declared(&self, text: &str, ty: Type) -> Result<SourceType, String> {
        let unsuited = || format!("`{text}` does not suit an argument of type `{ty}`");
        let words: Vec<_> = text.trim_end_matches('*').split_whitespace().collect();
        let (name, qualifiers) = words.split_last().ok_or_else(unsuited)?;
        let (scalar, lanes) = self
            .named_type(name)
            .ok_or_else(|| format!("unknown type `{name}`"))?;
        let mut pointee = ty.space().map(|space| Pointee {
            space,
            is_volatile: false,
            is_const: false,
        });
        let suits = match pointee {
            Some(_) => text.ends_with('*'),
            None => !text.ends_with('*') && is_in_ir(scalar, ty.scalar()) && lanes == ty.lanes(),
        };
        for qualifier in qualifiers {
            let space = qualifier
                .parse::<AddressSpace>()
                .ok()
                .and_then(|it| it.number(DIALECT));
            match (*qualifier, &mut pointee) {
                ("const", Some(pointee)) => pointee.is_const = true,
                ("volatile", Some(pointee)) => pointee.is_volatile = true,
                ("const", None) => {}
                (_, Some(pointee)) if space == Some(pointee.space) => {}
                _ => return Err(unsuited()),
            }
        }
        suits
            .then_some(SourceType {
                scalar,
                lanes,
                pointee,
            })
            .ok_or_else(unsuited)
    }

    fn named_type(&self, name: &str) -> Option<(ScalarType, Option<u32>)> {
        if name == "size_t" {
            let is_wide = self.target.subtarget.is_64bit();
            return Some((
                if is_wide {
                    ScalarType::Ulong
                } else {
                    ScalarType::Uint
                },
                None,
            ));
        }
        name.parse::<ValueType>().ok()?;
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        Some((stem.parse().ok()?, name[stem.len()..].parse().ok()))
    }
}

/// The first OpenCL C type whose IR type is `ty`. For integers that is the signed one.
fn inferred(ty: Type) -> Result<SourceType, String> {
    let mut scalars = ScalarType::ALL.iter().copied();
    let found = scalars.find(|&scalar| is_in_ir(scalar, ty.scalar()));
    let scalar = found.ok_or_else(|| match ty.space() {
        Some(_) => "a pointer needs its type, as in `fract(float, float *)`".into(),
        None => format!("OpenCL C has no type for `{ty}`"),
    })?;
    Ok(SourceType {
        scalar,
        lanes: ty.lanes(),
        pointee: None,
    })
}

fn is_in_ir(scalar: ScalarType, ty: Type) -> bool {
    match scalar {
        ScalarType::Bool => ty.int_width() == Some(1),
        ScalarType::Half => ty.kind() == Kind::LLVMHalfTypeKind,
        ScalarType::Float => ty.kind() == Kind::LLVMFloatTypeKind,
        ScalarType::Double => ty.kind() == Kind::LLVMDoubleTypeKind,
        _ => ty.int_width() == Some(8 * ValueType::scalar(scalar).size()),
    }
}
