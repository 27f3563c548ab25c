//! Detects which numbering of address spaces a module uses, and converts the old one.

use inkwell::module::Module;

use super::SourceInfo;
use super::tokens::Tokens;
use crate::common::diagnostic::{Cause, Diagnostic, Remedy};
use crate::common::program::Era;
use crate::description::layout::{AddressSpace, DataLayout, Dialect};
use crate::llvm::{self, ModuleExt};

fn old(space: AddressSpace) -> u32 {
    space
        .number(Dialect::Amdil)
        .expect("AMDIL numbers each space that is asked for")
}

/// Whether the layout puts the stack where LLVM has since version 7.
pub(super) fn is_modern(layout: &DataLayout<'_>) -> bool {
    layout.alloca_address_space() == llvm::space(AddressSpace::Private)
}

/// Whether the layout is that of LLVM 3.5 to 6 for GCN, when 4 was the generic space and 5 the region.
fn has_old_generic_space(layout: &DataLayout<'_>) -> bool {
    !is_modern(layout)
        && layout.pointer_bits(old(AddressSpace::Region))
            > layout.pointer_bits(old(AddressSpace::Private))
}

/// Infers the era of a module whose data layout is not a modern one.
pub(super) fn detect(
    module: &Module<'_>,
    tokens: &Tokens<'_>,
    info: &SourceInfo,
    layout: Option<&DataLayout<'_>>,
) -> Result<Era, Diagnostic> {
    let uses = |space| (0..tokens.len()).any(|index| tokens.address_space(index) == Some(space));
    let (old_constant, new_constant) = (
        old(AddressSpace::Constant),
        llvm::space(AddressSpace::Constant),
    );
    let (uses_old, uses_new) = (uses(old_constant), uses(new_constant));
    let looks_old = info.predates_renumbering
        || info.triple.starts_with("amdil")
        || layout.is_some_and(super::layout::is_radeon)
        || !module.named_nodes(super::kernels::KERNEL_LIST).is_empty()
        || module
            .functions()
            .into_iter()
            .any(super::intrinsics::is_removed);
    let looks_modern =
        uses(llvm::space(AddressSpace::Private)) && !layout.is_some_and(has_old_generic_space);
    let only_new_constant = uses_new && !uses_old && !info.has_typed_pointers;
    let writes_old_constant = || {
        let mut accesses = module
            .instructions()
            .into_iter()
            .flat_map(|instruction| instruction.accesses());
        accesses.any(|access| access.writes && access.space() == old_constant)
    };
    match (looks_old, looks_modern) {
        (true, false) if !only_new_constant => Ok(Era::Amdil),
        (false, true) => Ok(Era::Modern),
        _ if !uses_old && !uses_new => Ok(Era::Modern),
        (false, false) if only_new_constant => Ok(Era::Modern),
        // No LLVM could load from region memory, so the module could only have compiled with the old
        // numbering.
        (false, false) if info.has_typed_pointers && !uses_new && !writes_old_constant() => Ok(Era::Amdil),
        _ => Err(Diagnostic::error(
            Cause::AmbiguousEra,
            format!("the module does not show whether constant memory is address space {old_constant}, as before LLVM 7, or {new_constant}"),
        )
        .with_help("say which era it comes from")
        .remedied_by(Remedy::Era)),
    }
}

/// Today's number for an old one. The old private space keeps 0, which is now the generic space: functions
/// and constants were there too, and address space inference later finds each pointer's real space.
pub(super) fn renumbered(number: u32, layout: Option<&DataLayout<'_>>) -> u32 {
    let space = match AddressSpace::from_number(number, Dialect::Amdil) {
        Some(AddressSpace::Region) if layout.is_some_and(has_old_generic_space) => {
            AddressSpace::Generic
        }
        Some(AddressSpace::None) if layout.is_some_and(has_old_generic_space) => {
            AddressSpace::Region
        }
        Some(space @ (AddressSpace::Constant | AddressSpace::Region)) => space,
        _ => return number,
    };
    llvm::space(space)
}

pub(super) fn renumber(tokens: &mut Tokens<'_>, layout: Option<&DataLayout<'_>>) {
    let mangled = |space| format!("U3AS{space}");
    let (old_constant, new_constant) = (
        mangled(old(AddressSpace::Constant)),
        mangled(llvm::space(AddressSpace::Constant)),
    );
    for index in 0..tokens.len() {
        if let Some(number) = tokens.address_space(index) {
            tokens.set(index + 2, renumbered(number, layout).to_string());
        } else if tokens.at(index).starts_with("@_Z") {
            // Built-ins carry the space in their names, where `const` and `volatile` used to come first.
            let mut name = tokens.at(index).to_owned();
            for (qualifier, space) in ["K", "V"]
                .into_iter()
                .flat_map(|qualifier| (1..=3).map(move |space| (qualifier, space)))
            {
                name = name.replace(
                    &format!("P{qualifier}{}", mangled(space)),
                    &format!("P{}{qualifier}", mangled(space)),
                );
            }
            tokens.set(index, name.replace(&old_constant, &new_constant));
        }
    }
}
