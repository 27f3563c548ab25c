//! The faults of LLVM's back ends, from td/llvm.td.

use crate::description::device::Errata;

/// A fault of LLVM's back end. This library's compiler works around it, or refuses the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Erratum {
    name: &'static str,
    description: &'static str,
    workaround: &'static str,
    silent: bool,
    confirmed: bool,
}

impl Erratum {
    /// The members of `errata`, for one major version of LLVM.
    pub(crate) fn each_of(errata: Errata, llvm: u32) -> impl Iterator<Item = Erratum> {
        let rows = Errata::rows().filter(move |(erratum, _)| errata.contains(*erratum));
        rows.map(move |(_, data)| Erratum {
            name: data.name,
            description: data.doc,
            workaround: data.workaround,
            silent: data.silent,
            confirmed: data.llvm.contains(&llvm),
        })
    }

    /// Its name, such as `launch_sizes`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// What LLVM does, in a sentence.
    pub fn description(self) -> &'static str {
        self.description
    }

    /// What this library's compiler does about it, in a sentence.
    pub fn workaround(self) -> &'static str {
        self.workaround
    }

    /// Whether it gives wrong code and no error.
    pub fn is_silent(self) -> bool {
        self.silent
    }

    /// Whether a program has shown it in this version of LLVM. If not, it is assumed from a
    /// neighbouring version.
    pub fn is_confirmed(self) -> bool {
        self.confirmed
    }
}
