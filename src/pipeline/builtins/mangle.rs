//! The names that clang gives overloaded functions, by the Itanium ABI.

use crate::abi::ScalarType;

/// A function's name in the source, and the types that tell it from its namesakes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::pipeline) struct Symbol<'a> {
    pub(in crate::pipeline) name: &'a str,
    /// The codes of the parameters, such as `Dv4_fS_`. A name that is not mangled has none.
    pub(in crate::pipeline) parameters: &'a str,
}

impl<'a> Symbol<'a> {
    pub(in crate::pipeline) fn new(name: &'a str, parameters: &'a str) -> Symbol<'a> {
        Symbol { name, parameters }
    }

    pub(in crate::pipeline) fn parse(symbol: &'a str) -> Symbol<'a> {
        let split = || {
            let rest = symbol.strip_prefix("_Z")?;
            let (length, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
            rest.split_at_checked(length.parse().ok()?)
        };
        let (name, parameters) = split().unwrap_or((symbol, ""));
        Symbol { name, parameters }
    }

    pub(in crate::pipeline) fn is_mangled(self) -> bool {
        !self.parameters.is_empty()
    }

    pub(in crate::pipeline) fn mangled(self) -> String {
        format!("_Z{}{}{}", self.name.len(), self.name, self.parameters)
    }
}

/// The type of a parameter, as OpenCL C has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::pipeline) struct SourceType {
    pub(in crate::pipeline) scalar: ScalarType,
    pub(in crate::pipeline) lanes: Option<u32>,
    /// Set if the parameter points to that scalar or vector.
    pub(in crate::pipeline) pointee: Option<Pointee>,
}

/// The qualifiers of what a pointer points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::pipeline) struct Pointee {
    pub(in crate::pipeline) space: u32,
    pub(in crate::pipeline) is_volatile: bool,
    pub(in crate::pipeline) is_const: bool,
}

/// The [`Symbol::parameters`] of a function that takes these types.
pub(in crate::pipeline) fn parameter_codes(types: &[SourceType]) -> String {
    if types.is_empty() {
        return "v".into();
    }
    let mut seen = Vec::new();
    let code = |ty: &SourceType| abbreviated(&ty.layers(), &mut seen);
    types.iter().map(code).collect()
}

impl SourceType {
    /// The codes that wrap the scalar, the outermost first, and then its own.
    fn layers(self) -> Vec<String> {
        let mut layers = Vec::new();
        if let Some(Pointee {
            space,
            is_volatile,
            is_const,
        }) = self.pointee
        {
            let name = format!("AS{space}");
            let qualifiers = [
                (space != 0, &*format!("U{}{name}", name.len())),
                (is_volatile, "V"),
                (is_const, "K"),
            ]
            .map(|(has, code)| if has { code.to_owned() } else { String::new() });
            layers.extend(["P".into(), qualifiers.concat()]);
        }
        layers.extend(self.lanes.map(|lanes| format!("Dv{lanes}_")));
        layers.push(scalar_code(self.scalar).into());
        layers.retain(|layer| !layer.is_empty());
        layers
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

/// A type other than a scalar is spelt once. After that it is `S_`, `S0_` and so on, by its place in `seen`.
fn abbreviated(layers: &[String], seen: &mut Vec<String>) -> String {
    let whole = layers.concat();
    let [outer, inner @ ..] = layers else {
        return whole;
    };
    match seen.iter().position(|it| *it == whole) {
        _ if inner.is_empty() => whole,
        Some(0) => "S_".into(),
        // No built-in has as many types as there are digits.
        Some(place) => {
            let digit = char::from_digit(place as u32 - 1, 36).unwrap_or('?');
            format!("S{}_", digit.to_ascii_uppercase())
        }
        None => {
            let code = outer.clone() + &abbreviated(inner, seen);
            seen.push(whole);
            code
        }
    }
}
