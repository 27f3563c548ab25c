//! Why a kernel gets no code.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum CodegenError {
    #[error("the registers that it may have are too few even with spills")]
    Registers,
    #[error(
        "the private arrays and the spilled values pass the {0} bytes that the scratch ring holds"
    )]
    PrivateMemory(u32),
    #[error("the code is longer than a jump can reach")]
    Length,
    #[error("the object cannot be written: {0}")]
    Object(String),
}
