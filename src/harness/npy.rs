//! NumPy's `.npy` files.

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};

use crate::runtime::data::{DataError, DataType, NumberKind};

const MAGIC: &[u8] = b"\x93NUMPY";

/// The bytes before a header's text, in version 1 of the format.
const PREAMBLE: usize = 10;

const KINDS: [(TypeChar, NumberKind); 4] = [
    (TypeChar::Int, NumberKind::Signed),
    (TypeChar::Uint, NumberKind::Unsigned),
    (TypeChar::Bool, NumberKind::Unsigned),
    (TypeChar::Float, NumberKind::Float),
];

pub(super) fn is_npy(file: &[u8]) -> bool {
    file.starts_with(MAGIC)
}

/// The bits of each number of the array, row by row, converted to the lanes of `ty`.
pub(super) fn read(ty: DataType, file: &[u8]) -> Result<Vec<u64>, DataError> {
    let refuse = |why: &str| DataError(format!("the NumPy array {why}"));
    let not_numbers =
        || refuse("is not a plain one of integers or floats; convert it with `astype`");
    let text = file.get(PREAMBLE..).unwrap_or_default();
    let text = text.split_inclusive(|&byte| byte == b'\n').next();
    let text = text.ok_or_else(|| refuse("is cut short"))?;
    // The crate's parser is slow on nested brackets, and its product of the sizes may overflow.
    let count = |set: &[u8]| text.iter().filter(|byte| set.contains(byte)).count();
    if count(b"([{") > 2 || count(b"0123456789") > 19 || count(b"x") > 0 {
        return Err(not_numbers());
    }
    let (head, data) = file.split_at(PREAMBLE + text.len());
    let header = NpyHeader::from_reader(head).map_err(|_| refuse("has a damaged header"))?;
    let DType::Plain(spelled) = header.dtype() else {
        return Err(not_numbers());
    };
    let kind = KINDS.iter().find(|it| it.0 == spelled.type_char());
    let stored = kind.and_then(|it| DataType::scalar(it.1, spelled.num_bytes()?));
    let stored = stored.ok_or_else(not_numbers)?;
    if header.len().checked_mul(stored.size() as u64) != Some(data.len() as u64) {
        return Err(refuse("is cut short, or longer than its header says"));
    }
    let is_same = (stored.class, stored.lane_bytes) == (ty.class, ty.lane_bytes);
    let convert = |number: &[u8]| {
        let join = |bits, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = match spelled.endianness() {
            Endianness::Big => number.iter().fold(0, join),
            _ => number.iter().rfold(0, join),
        };
        match is_same {
            true => Ok(bits),
            false => ty.convert(stored.lane(bits)),
        }
    };
    let number = |index| {
        let place = match header.order() {
            Order::C => index,
            Order::Fortran => column_major(index, header.shape()),
        };
        convert(&data[place as usize * stored.size()..][..stored.size()])
    };
    (0..header.len()).map(number).collect()
}

/// Converts a row-major index to the position in a column-major array of this shape.
fn column_major(mut index: u64, shape: &[u64]) -> u64 {
    shape.iter().rfold(0, |place, &side| {
        let coordinate = index % side;
        index /= side;
        place * side + coordinate
    })
}

impl DataType {
    /// A buffer of this type as NumPy's `.npy` file. Vectors give a row each.
    pub fn to_npy(self, bytes: &[u8]) -> Vec<u8> {
        let kind = KINDS.iter().find(|it| it.1 == self.class);
        let kind = kind.expect("each kind has a letter").0;
        let spelled = format!("<{}{}", kind.to_str(), self.lane_bytes).parse();
        let elements = bytes.chunks_exact(self.size());
        let shape = [elements.len() as u64, self.lanes() as u64];
        let mut file = WriteOptions::new_header_only()
            .dtype(DType::Plain(spelled.expect("NumPy has each scalar type")))
            .shape(&shape[..self.lanes().min(2)])
            .writer(Vec::new())
            .write_header_only()
            .expect("a vector takes any bytes");
        file.extend(elements.flat_map(|element| &element[..self.lanes() * self.lane_bytes]));
        file
    }
}
