//! Pointer provenance: the underlying object of each pointer in a kernel.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::llvm::{Kind, Layout, Opcode, Value, ValueKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UnderlyingObject {
    /// A private array.
    Array(Value),
    /// Some variable of the module.
    Variable,
    /// A parameter of the kernel.
    Parameter(Value),
    Unknown,
}

/// The pointers from which an instruction or a constant expression derives its result.
fn parents(pointer: Value) -> Option<Vec<Value>> {
    match pointer.opcode()? {
        Opcode::LLVMGetElementPtr | Opcode::LLVMFreeze => Some(vec![pointer.operand(0)]),
        Opcode::LLVMSelect => Some(vec![pointer.operand(1), pointer.operand(2)]),
        // The image functions cast a parameter like this to make it writable.
        Opcode::LLVMIntToPtr if pointer.operand(0).is_a(Opcode::LLVMPtrToInt) => {
            let source = pointer.operand(0).operand(0);
            (source.kind() == ValueKind::LLVMArgumentValueKind).then(|| vec![source])
        }
        Opcode::LLVMPHI => Some(pointer.operands().collect()),
        _ => None,
    }
}

/// Every pointer from which `pointer` may be derived, and that is derived from no other.
pub(crate) fn roots(pointer: Value) -> Vec<Value> {
    let (mut pending, mut seen, mut roots) = (vec![pointer], FxHashSet::default(), Vec::new());
    while let Some(pointer) = pending.pop() {
        match parents(pointer) {
            _ if !seen.insert(pointer) => {}
            Some(parents) => pending.extend(parents),
            None => roots.push(pointer),
        }
    }
    roots
}

pub(crate) struct Provenance(FxHashMap<Value, UnderlyingObject>);

impl Provenance {
    pub fn of(instructions: &[Value]) -> Provenance {
        let mut provenance = Provenance(FxHashMap::default());
        let is_derived = |it: &Value| it.ty().space().is_some() && parents(*it).is_some();
        let mut pending: Vec<_> = instructions
            .iter()
            .copied()
            .rev()
            .filter(is_derived)
            .collect();
        // The lattice has height two: a pointer goes from no object to one, and from that to unknown.
        while let Some(pointer) = pending.pop() {
            let known = parents(pointer).into_iter().flatten();
            let merged = (known.filter_map(|it| provenance.so_far(it)))
                .reduce(|a, b| if a == b { a } else { UnderlyingObject::Unknown });
            if merged.is_some_and(|it| provenance.0.insert(pointer, it) != Some(it)) {
                pending.extend(pointer.users().into_iter().filter(is_derived));
            }
        }
        provenance
    }

    pub fn get(&self, pointer: Value) -> UnderlyingObject {
        self.so_far(pointer).unwrap_or(UnderlyingObject::Unknown)
    }

    /// `None` for `undef`, and for a pointer that has not been reached yet.
    fn so_far(&self, pointer: Value) -> Option<UnderlyingObject> {
        Some(match parents(pointer) {
            Some(_) if pointer.is_instruction() => *self.0.get(&pointer)?,
            Some(parents) => self.get(parents[0]),
            None if pointer.is_undef() => return None,
            None if pointer.is_a(Opcode::LLVMAlloca) => UnderlyingObject::Array(pointer),
            None if pointer.is_variable() => UnderlyingObject::Variable,
            None if pointer.kind() == ValueKind::LLVMArgumentValueKind => {
                UnderlyingObject::Parameter(pointer)
            }
            None => UnderlyingObject::Unknown,
        })
    }
}

/// The offset of a `getelementptr`: a constant, and each variable index with its stride. All wrap at
/// the pointer's width.
pub(crate) fn gep_terms(layout: Layout, gep: Value) -> Option<(i64, Vec<(Value, i64)>)> {
    let (mut ty, mut offset, mut terms) = (gep.element_type()?, 0i64, Vec::new());
    for (depth, index) in gep.operands().skip(1).enumerate() {
        if depth > 0 && ty.kind() == Kind::LLVMStructTypeKind {
            let member = index.as_int().or_else(|| index.member(0)?.as_int())? as u32;
            offset = offset.wrapping_add_unsigned(layout.offset(ty, member));
            ty = ty.member(member);
            continue;
        }
        ty = if depth > 0 { ty.element() } else { ty };
        let stride = layout.size(ty).cast_signed();
        match index.as_int() {
            Some(count) => offset = offset.wrapping_add(stride.wrapping_mul(count)),
            None => terms.push((index, stride)),
        }
    }
    let unused = 64u32.saturating_sub(layout.pointer_bits(gep.ty().scalar().space()?));
    Some((offset << unused >> unused, terms))
}
