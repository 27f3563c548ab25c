//! Whether an instruction's text round-trips through LLVM's assembler. It does not if bits that the
//! chip ignores are set, as AMD's compiler leaves them, if LLVM lacks the instruction, or if LLVM
//! is stricter than the chip.

use crate::isa::gcn::codes::Coded;
use crate::isa::gcn::form::{FieldRole, NumberType, OperandField, Symbols};
use crate::isa::gcn::instruction::Instruction;
use crate::isa::gcn::operand::Content;
use crate::isa::generated::gcn_names::{
    BUFFER_ADDR64, BUFFER_IDXEN, BUFFER_LDS, BUFFER_OFFEN, BUFFER_TFE, EXPORT_COMPR, EXPORT_ENABLE,
    EXPORT_SOURCES, IMAGE_DMASK, KIND_EXEC, KIND_LITERAL, KIND_M0, KIND_SCALAR, KIND_STATUS,
    LITERAL_CODE, Special,
};
use crate::isa::table::BitRange;

/// The kinds of source that use the constant bus, from the scalar unit to the vector unit.
pub(super) const FROM_SCALAR_UNIT: u8 =
    KIND_SCALAR | KIND_M0 | KIND_EXEC | KIND_STATUS | KIND_LITERAL;

/// The highest attribute that LLVM's assembler takes.
const LAST_ATTRIBUTE: u16 = 32;

impl Instruction {
    #[inline]
    pub(super) fn has_exact_text(&self) -> bool {
        let layout = self.form.layout();
        let format = layout.format();
        let own_bits = self.bits & u64::MAX >> (64 - 32 * format.words);
        let mut exact = self.form.in_llvm.contains(self.encoding())
            && own_bits & !layout.spelled_bits == 0
            && own_bits & layout.forced_bits == layout.forced_bits;
        let mut scalars = u8::from(self.form.implied.is_some());
        for field in layout.operands() {
            let content = field.read(self.bits);
            if let Content::Coded(coded) = content {
                let kind = coded.kind(self.generation.into());
                exact &= kind & field.spelled_kinds != 0;
                scalars += u8::from(kind & FROM_SCALAR_UNIT != 0 && !field.written);
                if coded.code == LITERAL_CODE && field.number == NumberType::Half {
                    exact &= self.literal() <= u16::MAX.into();
                }
            }
            exact &= field.role == FieldRole::Value || self.is_spelled(field, content);
        }
        exact && (scalars <= 1 || !format.one_scalar || self.reads_one_scalar_for_llvm())
    }

    /// The registers that LLVM names for an image's descriptor, if they all exist.
    pub(super) fn whole(&self, field: &OperandField, Coded { code, .. }: Coded) -> Option<Coded> {
        let words = field.words;
        Some(Coded { code, words }).filter(|it| it.kind(self.generation.into()) == KIND_SCALAR)
    }

    /// The sources that come from the scalar unit.
    pub(super) fn scalar_sources(&self) -> impl Iterator<Item = (FieldRole, Coded)> {
        let sources = self.fields().iter().filter(|field| !field.written);
        sources.filter_map(|field| match field.read(self.bits) {
            Content::Coded(coded) if coded.kind(self.generation.into()) & FROM_SCALAR_UNIT != 0 => {
                Some((field.role, coded))
            }
            _ => None,
        })
    }

    /// LLVM counts a register again when it is read with another size.
    #[cold]
    fn reads_one_scalar_for_llvm(&self) -> bool {
        let counted = self
            .scalar_sources()
            .filter(|it| *it != (FieldRole::Lane, Special::M0.coded()));
        let implied = self.form.implied.map(Special::coded);
        let mut sources = counted.map(|(_, coded)| coded).chain(implied);
        let first = sources.next();
        sources.all(|it| Some(it) == first)
    }

    fn is_spelled(&self, field: &OperandField, content: Content) -> bool {
        let get = |range: BitRange| range.get(self.bits);
        let is_named = |symbols: Symbols| symbols.name(get(field.place)).is_some();
        match (field.role, content) {
            (FieldRole::BufferAddress, _) if get(BUFFER_ADDR64) == 1 => {
                get(BUFFER_IDXEN) + get(BUFFER_OFFEN) == 0
            }
            (FieldRole::BufferResult, _) if get(BUFFER_LDS) + get(BUFFER_TFE) == 2 => false,
            (FieldRole::ImageAtomic, _) => {
                let channels = get(IMAGE_DMASK);
                let data = (1 << field.words) - 1;
                channels == data || channels == (data << field.words | data)
            }
            (FieldRole::ImageDescriptor, Content::Coded(coded)) => {
                self.whole(field, coded).is_some()
            }
            (FieldRole::Gathered, _) => get(IMAGE_DMASK).count_ones() == 1,
            (FieldRole::Exported, _) if get(EXPORT_COMPR) == 1 => {
                let is_off = matches!(content, Content::Off);
                matches!(get(EXPORT_ENABLE), 0 | 0x3 | 0xc | 0xf)
                    && get(EXPORT_SOURCES) >> 16 == 0
                    && !(is_off && get(field.place_in(self.bits)) != 0)
            }
            (_, Content::Off) => get(field.place) == 0,
            // A literal that would fit the field would be put there.
            (FieldRole::ScalarOffset, Content::Coded(coded)) => {
                coded.code != LITERAL_CODE || self.literal() > u8::MAX.into()
            }
            (FieldRole::Attribute, Content::Number(value)) => value / 4 <= LAST_ATTRIBUTE,
            (FieldRole::Parameter, _) => is_named(Symbols::Parameter),
            (FieldRole::ExportTarget, _) => is_named(Symbols::ExportTarget),
            _ => true,
        }
    }
}
