//! The one reader that every data file goes through: bytes → text → serde value, with diagnostics.

mod diagnostic;
mod report;
mod source;
mod spans;
mod syntax;

pub(crate) use diagnostic::{Diagnostic, Diagnostics};
pub(crate) use report::Report;
pub(crate) use source::Source;
pub(crate) use syntax::Version;
