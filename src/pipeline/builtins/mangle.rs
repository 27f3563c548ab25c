//! The names that clang gives overloaded functions, by the Itanium ABI.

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
