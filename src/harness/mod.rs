//! Readers for launches as people write them: arguments as text, data files and test files. They
//! are apart from `runtime/`, which needs no parser to run a kernel.
//!
//! - `text_argument`, `text_image`: one argument, as in `float[]=1,2` or `image2d:…`.
//! - `encode`: numbers from text or from a file.
//! - `sheet`, `npy`, `png`: the formats of those files.
//! - `piglit`: test files in the format of Mesa's suite, run on any engine.

mod encode;
mod npy;
pub mod piglit;
mod png;
mod sheet;
mod text_argument;
mod text_image;

pub use text_argument::TextArgument;
