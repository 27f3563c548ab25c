//! The registers that hold ids and addresses at a kernel's first instruction.

use alloc::vec::Vec;
use core::fmt;

use super::convention::Abi;
use super::stated::StatedBits;
use crate::description::generated::abi::{EntryValue, RegisterBank};

/// See `EntryRule` in td/abi.td.
pub(crate) struct EntryRule {
    pub value: EntryValue,
    pub bank: RegisterBank,
    pub words: u32,
    pub fixed: Option<u32>,
    pub enable: Option<StatedBits>,
    pub enabled_from: u32,
    pub from_driver: bool,
    pub supplied: bool,
}

/// Where a kernel's code expects a value. It prints as the registers do: `T1.x`, `s[4:5]` or `v0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EntryRegister {
    value: EntryValue,
    bank: RegisterBank,
    first_word: u32,
    words: u32,
    is_set: bool,
}

impl Abi {
    /// The entry registers of a kernel that requests `wanted`. A GCN kernel requests values in its
    /// header, and the scalar ones are packed from `s0`. Values that the hardware always sets are
    /// included.
    ///
    /// ```
    /// use radeon_target::abi::EntryValue::{Arguments, GroupIdX, ScratchDescriptor};
    ///
    /// let abi = radeon_target::Subtarget::new("tahiti", "")?.abi();
    /// let registers = abi.entry_registers(&[ScratchDescriptor, Arguments, GroupIdX]);
    /// let names: Vec<_> = registers.iter().map(ToString::to_string).collect();
    /// assert_eq!(names, ["s[0:3]", "s[4:5]", "s6", "v0"]);
    /// # Ok::<(), radeon_target::ParseError>(())
    /// ```
    pub fn entry_registers(self, wanted: &[EntryValue]) -> Vec<EntryRegister> {
        let asked = || (self.data().entry.iter()).filter(|rule| wanted.contains(&rule.value));
        self.place_registers(None, |bits| {
            let sharing = asked().filter(|rule| rule.enable == Some(bits));
            sharing.map(|rule| rule.enabled_from).max().unwrap_or(0)
        })
    }

    /// `stated` returns the value of each enable field. If `user_sgprs` is given, the values that
    /// the hardware sets start at that register.
    pub(crate) fn place_registers(
        self,
        user_sgprs: Option<u32>,
        stated: impl Fn(StatedBits) -> u32,
    ) -> Vec<EntryRegister> {
        let is_present =
            |rule: &&EntryRule| rule.enable.is_none_or(|it| stated(it) >= rule.enabled_from);
        let (mut next, mut displaced) = (0, false);
        let place = |rule: &EntryRule| {
            if !rule.from_driver {
                next = next.max(user_sgprs.unwrap_or(0));
            }
            let first_word = rule.fixed.unwrap_or(next);
            next += if rule.fixed.is_none() { rule.words } else { 0 };
            displaced |= !rule.supplied;
            EntryRegister {
                value: rule.value,
                bank: rule.bank,
                first_word,
                words: rule.words,
                is_set: !(rule.from_driver && displaced),
            }
        };
        let present = self.data().entry.iter().filter(is_present);
        present.map(place).collect()
    }
}

impl EntryRegister {
    /// What it holds.
    pub fn value(self) -> EntryValue {
        self.value
    }

    /// Its kind of register.
    pub fn bank(self) -> RegisterBank {
        self.bank
    }

    /// The number of its first register.
    pub fn register(self) -> u32 {
        self.channel()
            .map_or(self.first_word, |_| self.first_word / 4)
    }

    /// Its channel on TeraScale, from 0 for x.
    pub fn channel(self) -> Option<u32> {
        (self.bank == RegisterBank::Gpr).then_some(self.first_word % 4)
    }

    /// Its size in 32-bit words, which occupy consecutive registers, low word first.
    pub fn words(self) -> u32 {
        self.words
    }

    /// Whether the value is in this register under Mesa. It is not if Mesa does not supply it, or
    /// omits an earlier value and so shifts this one.
    pub fn is_set(self) -> bool {
        self.is_set
    }
}

impl fmt::Display for EntryRegister {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first = self.register();
        let letter = if self.bank == RegisterBank::Sgpr {
            's'
        } else {
            'v'
        };
        match (self.channel(), self.words) {
            (Some(channel), _) => write!(f, "T{first}.{}", ['x', 'y', 'z', 'w'][channel as usize]),
            (None, 1) => write!(f, "{letter}{first}"),
            (None, words) => write!(f, "{letter}[{first}:{}]", first + words - 1),
        }
    }
}
