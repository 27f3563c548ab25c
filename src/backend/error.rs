//! Why a kernel gets no code.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum GenerateError {
    #[error("the registers run out")]
    Registers,
    #[error("the code is longer than a jump can reach")]
    Length,
    #[error("the object cannot be written: {0}")]
    Object(String),
}
