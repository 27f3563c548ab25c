//! A shader's header: fixed words, then tables, then their names, and last a list of the addresses
//! among all those, which a loader relocates.

use std::collections::BTreeMap;

use super::layout::{self, Member};
use super::{put, word};
use crate::isa::assembler::Stage;
use crate::isa::table::BitRange;

/// An address is an offset in the header, with a tag for what it points to.
const OFFSET: u32 = 0xf_ffff;
const DATA_TAG: u32 = 0xd060_0000;
const NAME_TAG: u32 = 0xca70_0000;
const RELOCATIONS_MAGIC: u32 = u32::from_be_bytes(*b"}BLK");
const RELOCATIONS_BYTES: u32 = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Header {
    pub stage: Stage,
    /// The words of tables and programs are 0 here.
    pub words: Vec<u32>,
    /// The bits of each word that a source has set.
    pub is_stated: Vec<u32>,
    pub tables: BTreeMap<&'static str, Vec<Row>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Row {
    pub name: Vec<u8>,
    pub values: Vec<u32>,
}

impl Header {
    /// One with the default in each word.
    pub fn new(stage: Stage) -> Self {
        let words = layout::members(stage).flat_map(|(_, member)| {
            let default = if let Member::Words(.., default) = member {
                default
            } else {
                0
            };
            std::iter::repeat_n(default, member.words())
        });
        let words: Vec<_> = words.collect();
        Self {
            stage,
            is_stated: vec![0; words.len()],
            words,
            tables: BTreeMap::new(),
        }
    }

    /// The index of a member's first word, and a field's bits there. `""` is the whole word.
    pub fn find(&self, member: &str, field: &str) -> Option<(usize, BitRange)> {
        let (index, _) = layout::members(self.stage).find(|it| it.1.name() == Some(member))?;
        let bits = layout::fields(member)
            .find(|it| it.0 == field)
            .map(|it| it.1);
        Some((index, bits.or(field.is_empty().then_some(BitRange(0, 32)))?))
    }

    /// A field's value; 0 if the stage lacks it.
    pub fn get(&self, member: &str, field: &str) -> u32 {
        self.find(member, field)
            .map_or(0, |(index, bits)| bits.get(self.words[index].into()))
    }

    pub fn rows(&self, table: &str) -> &[Row] {
        self.tables.get(table).map_or(&[], |it| it)
    }

    pub fn read(stage: Stage, bytes: &[u8]) -> Option<Self> {
        let mut header = Self::new(stage);
        let at = |address: u32| bytes.get((address & OFFSET) as usize..);
        // Rows may share a name, so a small header could otherwise expand without bound.
        let mut room = 16 * bytes.len();
        for (first, member) in layout::members(stage) {
            if let Member::Words(_, count, _) = member {
                for index in first..first + count {
                    header.words[index] = word(bytes, index)?;
                }
            } else if let Member::Table(table) = member {
                let (count, address) = (word(bytes, first)? as usize, word(bytes, first + 1)?);
                let (skipped, width) = (usize::from(table.has_names), table.columns.len());
                let size = 4 * (skipped + width);
                for row in at(address)?.get(..count.checked_mul(size)?)?.chunks(size) {
                    let name = match word(row, 0).filter(|&it| table.has_names && it != 0) {
                        Some(address) => std::ffi::CStr::from_bytes_until_nul(at(address)?)
                            .ok()?
                            .to_bytes(),
                        None => &[],
                    };
                    room = room.checked_sub(name.len())?;
                    let values = (skipped..skipped + width)
                        .filter_map(|it| word(row, it))
                        .collect();
                    header.tables.entry(table.name).or_default().push(Row {
                        name: name.into(),
                        values,
                    });
                }
            }
        }
        Some(header)
    }

    /// Whether each of its addresses fits.
    pub fn is_addressable(&self) -> bool {
        self.write([0; 2]).len() <= OFFSET as usize
    }

    /// `sizes` are those of its programs.
    pub fn write(&self, sizes: [usize; 2]) -> Vec<u8> {
        let (mut words, mut sizes) = (self.words.clone(), sizes.into_iter());
        let (mut relocations, mut names) = (Vec::new(), Vec::new());
        let address = |index: usize| 4 * index as u32;
        for (first, member) in layout::members(self.stage) {
            match member {
                Member::Program => words[first] = sizes.next().unwrap_or(0) as u32,
                Member::Table(table) if !self.rows(table.name).is_empty() => {
                    let rows = self.rows(table.name);
                    (words[first], words[first + 1]) =
                        (rows.len() as u32, address(words.len()) | DATA_TAG);
                    relocations.push(address(first + 1) | DATA_TAG);
                    for row in rows {
                        if table.has_names {
                            names.push((words.len(), &row.name));
                            words.push(0);
                        }
                        words.extend(&row.values);
                    }
                }
                _ => {}
            }
        }
        let (text_start, mut text) = (address(words.len()), Vec::<u8>::new());
        for (index, name) in names {
            words[index] = (text_start + text.len() as u32) | NAME_TAG;
            relocations.push(address(index) | NAME_TAG);
            text.extend(name);
            text.resize((text.len() + 1).next_multiple_of(4), 0);
        }
        let mut bytes = Vec::new();
        put(&mut bytes, &words);
        bytes.extend(&text);
        let end = bytes.len() as u32;
        put(&mut bytes, &relocations);
        put(
            &mut bytes,
            &[RELOCATIONS_MAGIC, RELOCATIONS_BYTES, 0, end, DATA_TAG],
        );
        put(&mut bytes, &[text.len() as u32, text_start | DATA_TAG]);
        put(&mut bytes, &[0, relocations.len() as u32, end | DATA_TAG]);
        bytes
    }
}
