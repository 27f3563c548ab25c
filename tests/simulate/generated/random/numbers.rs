//! Types, and the values at which arithmetic goes wrong.

use super::Generator;
use super::profile::Precision;
use crate::generated::host::arithmetic;
use crate::generated::syntax::{Class, Type};

impl Generator {
    pub(super) fn integer(&mut self, widths: &[u32]) -> Type {
        Type::scalar(
            self.pick(&[Class::Signed, Class::Unsigned]),
            self.pick(widths),
        )
    }

    /// An integer of one of the profile's widths.
    pub(super) fn scalar(&mut self) -> Type {
        self.integer(&self.profile.widths.clone())
    }

    /// An integer, or a vector of them.
    pub(super) fn ty(&mut self) -> Type {
        let lanes = *self.rng.choice(&self.profile.lanes).unwrap();
        let ty = self.scalar().with_lanes(lanes);
        // The widest are slow to compile.
        match ty.size() > 32 && !self.one_in(8) {
            true => Type { bits: 8, ..ty },
            false => ty,
        }
    }

    pub(super) fn float(&mut self) -> Type {
        match self.profile.precision == Precision::Double && !self.one_in(4) {
            true => Type::DOUBLE,
            false => Type::FLOAT,
        }
    }

    /// One lane's value: a small number, one at an edge, or any other.
    pub(super) fn number(&mut self, ty: Type) -> i128 {
        if ty.is_float() {
            return arithmetic::bits(ty, self.real(ty));
        }
        ty.wrap(match self.rng.u8(..8) {
            0 | 1 => self.rng.i128(-4..9),
            2 => self.pick(&[0, -1, ty.min(), ty.max()]),
            3 => self.pick(&[1, -1]) * (1 << self.rng.u32(..ty.bits)) + self.rng.i128(-1..2),
            4 => self.rng.i128(..) >> self.rng.u32(128 - ty.bits..128),
            _ => self.rng.i128(..),
        })
    }

    fn real(&mut self, ty: Type) -> f64 {
        let magnitude = match self.rng.u8(..10) {
            0 | 1 => 0.0,
            2 => self.pick(&[f64::INFINITY, f64::NAN]),
            3 | 4 => f64::from(self.rng.u8(1..17)) / 4.0,
            // Too small to show beside 1.
            5 => 0.5f64.powi(ty.bits as i32 - 4),
            // The ends of the integers' ranges, and of the range in which a float has a fraction.
            6 | 7 => {
                2f64.powi(self.pick(&[7, 8, 15, 16, 23, 24, 31, 32, 52, 63, 64]))
                    + self.pick(&[-1.0, -0.5, 0.0, 1.0])
            }
            _ => self.rng.f64() * 2f64.powi(self.rng.i32(-4..40)),
        };
        magnitude * self.pick(&[1.0, -1.0])
    }
}
