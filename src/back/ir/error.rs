//! Why code generation fails.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum CodegenError {
    #[error("register allocation ran out of registers, even with spilling")]
    Registers,
    #[error("the private arrays and spilled values exceed the {0} bytes of scratch memory")]
    PrivateMemory(u32),
    #[error("the code is too long for its jumps to reach their targets")]
    Length,
    #[error("the branch `{0}` of inline assembly leads to no instruction")]
    StrayBranch(String),
    #[error("in inline assembly: {0}")]
    Assembly(String),
    #[error("the object cannot be written: {0}")]
    Object(String),
    #[error("the pass `{pass}` left invalid IR: {reason}")]
    InvalidIr { pass: &'static str, reason: String },
}
