//! The names that clang gives overloaded functions, by the Itanium ABI.

use crate::description::abi::{ScalarType, ValueType};

/// A function's name in the source, and the parameter types that identify its overload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symbol<'a> {
    pub(crate) name: &'a str,
    /// The codes of the parameters, such as `Dv4_fS_`. A name that is not mangled has none.
    pub(crate) parameters: &'a str,
}

impl<'a> Symbol<'a> {
    pub(crate) fn new(name: &'a str, parameters: &'a str) -> Symbol<'a> {
        Symbol { name, parameters }
    }

    pub(crate) fn parse(symbol: &'a str) -> Symbol<'a> {
        let split = symbol.strip_prefix("_Z").and_then(counted_name);
        let (name, parameters) = split.unwrap_or((symbol, ""));
        Symbol { name, parameters }
    }

    pub(crate) fn is_mangled(self) -> bool {
        !self.parameters.is_empty()
    }

    pub(crate) fn mangled(self) -> String {
        format!("_Z{}{}{}", self.name.len(), self.name, self.parameters)
    }

    /// `None` if a parameter has a type that no built-in takes.
    pub(super) fn types(self) -> Option<Vec<MangledType>> {
        let (mut codes, mut seen, mut types) = (self.parameters, Vec::new(), Vec::new());
        while !codes.is_empty() {
            types.push(MangledType::split(&expand(
                &mut codes, &mut seen, MAX_LAYERS,
            )?)?);
        }
        Some(types)
    }

    /// Whether a parameter is, holds or points to the type with this code.
    pub(super) fn takes(self, element: &str) -> bool {
        let types = self.types().unwrap_or_default();
        types.iter().any(|ty| ty.element == element)
    }
}

/// The symbol of the function `name` with these parameters.
pub(crate) fn overload(
    name: &str,
    types: impl IntoIterator<Item = impl Into<MangledType>>,
) -> String {
    let mut seen = Vec::new();
    let codes = types
        .into_iter()
        .map(|ty| abridge(&ty.into().joined(), &mut seen));
    let codes: String = codes.collect();
    Symbol::new(name, if codes.is_empty() { "v" } else { &codes }).mangled()
}

pub(super) const HALF: &str = "Dh";
pub(super) const FLOAT: &str = "f";
pub(super) const DOUBLE: &str = "d";

/// A pointer, its qualifiers, a vector and its element.
const MAX_LAYERS: u32 = 4;

/// The type of a parameter: a scalar, a vector, or a pointer to either.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct MangledType {
    /// The codes of the pointer and its qualifiers, or none.
    pub(super) pointer: String,
    pub(super) lanes: Option<u32>,
    pub(super) element: String,
}

impl MangledType {
    pub(super) fn scalar(element: &str) -> MangledType {
        MangledType {
            pointer: String::new(),
            lanes: None,
            element: element.into(),
        }
    }

    /// The same type, but with elements `to` where they are `from`.
    pub(super) fn replacing(mut self, from: &str, to: &str) -> MangledType {
        if self.element == from {
            self.element = to.into();
        }
        self
    }

    /// The size of its scalar, if OpenCL C has that.
    pub(super) fn element_bytes(&self) -> Option<u32> {
        let mut scalars = ScalarType::ALL.iter();
        let scalar = scalars.find(|it| scalar_code(**it) == self.element)?;
        Some(ValueType::scalar(*scalar).size())
    }

    fn split(codes: &str) -> Option<MangledType> {
        let mut rest = codes;
        while let Some(layer) = outer_layer(rest).filter(|it| !it.starts_with("Dv")) {
            rest = &rest[layer.len()..];
        }
        let pointer = codes[..codes.len() - rest.len()].into();
        let (lanes, element) = match rest.strip_prefix("Dv").and_then(|it| it.split_once('_')) {
            Some((lanes, element)) => (Some(lanes.parse().ok()?), element.into()),
            None => (None, rest.into()),
        };
        Some(MangledType {
            pointer,
            lanes,
            element,
        })
    }

    fn joined(&self) -> String {
        let vector = self.lanes.map(|lanes| format!("Dv{lanes}_"));
        [&self.pointer, &vector.unwrap_or_default(), &self.element]
            .map(String::as_str)
            .concat()
    }
}

/// The leading codes that make a pointer, a vector or a qualified type of the type that follows.
fn outer_layer(codes: &str) -> Option<&str> {
    let length = if codes.starts_with('P') {
        1
    } else if codes.starts_with("Dv") {
        codes.find('_')? + 1
    } else {
        let space = codes.strip_prefix('U').and_then(counted_name);
        let rest = space.map_or(codes, |(_, rest)| rest);
        codes.len() - rest.trim_start_matches(['r', 'V', 'K']).len()
    };
    (length > 0).then(|| &codes[..length])
}

/// Splits off a length-prefixed name.
fn counted_name(codes: &str) -> Option<(&str, &str)> {
    let (length, rest) = codes.split_at(codes.find(|c: char| !c.is_ascii_digit())?);
    rest.split_at_checked(length.parse().ok()?)
}

/// The substitution for entry `index` of the types seen so far. Primitive types are not counted.
fn back_reference(index: usize) -> String {
    let digit = index
        .checked_sub(1)
        .and_then(|it| char::from_digit(it as u32, 36));
    format!("S{}_", String::from_iter(digit).to_uppercase())
}

/// Takes one type off `codes`, and returns it without substitutions.
fn expand(codes: &mut &str, seen: &mut Vec<String>, layers: u32) -> Option<String> {
    let all = *codes;
    let mut take = |length| {
        let (taken, rest) = all.split_at_checked(length)?;
        *codes = rest;
        Some(taken.to_owned())
    };
    let ty = if let Some(layer) = outer_layer(all) {
        take(layer.len())? + &expand(codes, seen, layers.checked_sub(1)?)?
    } else if let Some((_, rest)) = counted_name(all) {
        take(all.len() - rest.len())?
    } else if all.starts_with('S') {
        let reference = take(all.find('_')? + 1)?;
        return Some(seen[(0..seen.len()).find(|&it| back_reference(it) == reference)?].clone());
    } else {
        return take(if all.starts_with('D') { 2 } else { 1 });
    };
    seen.push(ty.clone());
    Some(ty)
}

/// The reverse of [`expand`].
fn abridge(ty: &str, seen: &mut Vec<String>) -> String {
    if let Some(index) = seen.iter().position(|it| it == ty) {
        return back_reference(index);
    }
    let codes = match outer_layer(ty) {
        Some(layer) => layer.to_owned() + &abridge(&ty[layer.len()..], seen),
        None if counted_name(ty).is_some() => ty.into(),
        None => return ty.into(),
    };
    seen.push(ty.into());
    codes
}

/// The type of a parameter, as OpenCL C has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SourceType {
    pub(crate) scalar: ScalarType,
    pub(crate) lanes: Option<u32>,
    /// Set if the parameter points to that scalar or vector.
    pub(crate) pointee: Option<Pointee>,
}

/// The qualifiers of what a pointer points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pointee {
    pub(crate) space: u32,
    pub(crate) is_volatile: bool,
    pub(crate) is_const: bool,
}

impl From<SourceType> for MangledType {
    fn from(ty: SourceType) -> MangledType {
        let pointer = ty.pointee.map(|pointee| {
            let space = format!("AS{}", pointee.space);
            let codes = [
                (true, "P"),
                (pointee.space != 0, &format!("U{}{space}", space.len())),
                (pointee.is_volatile, "V"),
                (pointee.is_const, "K"),
            ];
            codes
                .map(|(has, code)| if has { code } else { "" })
                .concat()
        });
        MangledType {
            pointer: pointer.unwrap_or_default(),
            lanes: ty.lanes,
            element: scalar_code(ty.scalar).into(),
        }
    }
}

fn scalar_code(scalar: ScalarType) -> &'static str {
    match scalar {
        ScalarType::Bool => "b",
        ScalarType::Char => "c",
        ScalarType::Uchar => "h",
        ScalarType::Short => "s",
        ScalarType::Ushort => "t",
        ScalarType::Int => "i",
        ScalarType::Uint => "j",
        ScalarType::Long => "l",
        ScalarType::Ulong => "m",
        ScalarType::Half => "Dh",
        ScalarType::Float => "f",
        ScalarType::Double => "d",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As clang 22 writes them.
    #[test]
    fn types_are_written_as_they_are_read() {
        for mangled in [
            "_Z3sind",
            "_Z6selectDv2_DhS_Dv2_t",
            "_Z6remquoDv3_dS_PU3AS1Dv3_i",
            "_Z5fractDv16_dPU3AS5S_",
            "_Z21async_work_group_copyPU3AS3Dv4_dPU3AS1KS_j9ocl_event",
        ] {
            let symbol = Symbol::parse(mangled);
            assert_eq!(overload(symbol.name, symbol.types().unwrap()), mangled);
        }
        let types = Symbol::parse("_Z6selectDv2_dS_Dv2_l").types().unwrap();
        let longs = types.into_iter().map(|it| it.replacing(DOUBLE, "l"));
        assert_eq!(overload("select", longs), "_Z6selectDv2_lS_S_");
    }

    #[test]
    fn damaged_names_have_no_types() {
        for mangled in [
            "_Z1fS_",
            "_Z1fP",
            "_Z1fDv_d",
            "_Z1fPPPPPPd",
            "_Z1fé",
            "_Z1fD",
        ] {
            assert_eq!(Symbol::parse(mangled).types(), None, "{mangled}");
        }
    }
}
