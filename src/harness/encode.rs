//! Numbers as text or as a NumPy file, laid out as the device has them.

use super::sheet::Shape;
use super::{npy, sheet};
use crate::common::input;
use crate::runtime::data::{DataError, DataType};

impl DataType {
    /// Lays numbers out as the device does.
    ///
    /// They are decimal or hexadecimal, with commas, semicolons or white space between them; `nan` and
    /// `inf` are floats too. An integer may be given by its signed or its unsigned value. The text may
    /// be that of a file in UTF-8 or UTF-16, such as a spreadsheet saves, or a NumPy `.npy` file.
    ///
    /// # Errors
    ///
    /// If a value is out of the type's range, or if several lines are no rectangular table or could
    /// be read in two ways.
    pub fn encode(self, text: impl AsRef<[u8]>) -> Result<Vec<u8>, DataError> {
        self.encode_as(text.as_ref(), Shape::of_typed(text.as_ref()))
    }

    pub(super) fn encode_as(self, file: &[u8], shape: Shape) -> Result<Vec<u8>, DataError> {
        let lanes = if npy::is_npy(file) {
            npy::read(self, file)?
        } else {
            let text = input::text(file).map_err(|error| DataError(error.to_string()))?;
            sheet::read(self, &text, shape)?
        };
        if !lanes.len().is_multiple_of(self.lanes()) {
            return Err(DataError(format!(
                "{self} needs a multiple of {} values, not {}",
                self.lanes(),
                lanes.len()
            )));
        }
        Ok(self.repeat(&lanes, lanes.len() / self.lanes()))
    }
}
