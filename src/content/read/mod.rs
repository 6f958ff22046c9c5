//! The one reader that every data file goes through: bytes → text → serde value, with diagnostics.

mod aliases;
mod diagnostic;
mod foreign;
mod forms;
mod missing_fields;
mod raw_value;
mod report;
mod source;
mod spans;
mod syntax;
mod tokens;

pub(crate) use aliases::Aliases;
pub(crate) use diagnostic::{Diagnostic, Diagnostics, Severity};
pub(crate) use missing_fields::MissingFields;
pub(crate) use raw_value::RawValue;
pub(crate) use report::Report;
pub(crate) use source::{Source, read_bytes};
pub(crate) use syntax::Version;
