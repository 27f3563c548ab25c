//! The tables of one family.

use crate::Result;
use crate::records::Records;

/// The name and text of each of its modules in src/generated/isa/.
pub fn modules(_records: &Records) -> Result<Vec<(&'static str, String)>> {
    Ok(Vec::new())
}
