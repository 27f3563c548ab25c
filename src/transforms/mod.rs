//! The passes over LLVM IR that every back end needs.

pub(crate) mod attributes;
pub(crate) mod builtins;
pub(crate) mod launch;
pub(crate) mod legalize;
pub(crate) mod link;
pub(crate) mod machine;
pub(crate) mod optimizer;
pub(crate) mod passes;
pub(crate) mod printf;
pub(crate) mod provenance;
pub(crate) mod raw_hazards;
pub(crate) mod soft_float;
pub(crate) mod upgrade;
