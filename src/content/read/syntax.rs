//! Text to serde value, with `ron`'s errors put into a level maker's words.

use std::ops::Range;

use ron::error::{Error, Position, SpannedError};
use ron::extensions::Extensions;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::diagnostic::Severity;
use super::forms::right_form;
use super::spans::Spans;
use super::{Diagnostic, Source};
use crate::content::{FileKind, limits, unknown};

const CUT_SHORT: &str = "the file ends too soon; is a closing `)` or `]` missing?";

/// A file's `version` field, for a format whose newest version is `LATEST`. It defaults to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u64", into = "u64")]
pub(crate) struct Version<const LATEST: u64 = 1>(u64);

impl<const LATEST: u64> Version<LATEST> {
    pub const FIRST: Self = Self(1);
    pub const LATEST: Self = Self(LATEST);
}

impl<const LATEST: u64> Default for Version<LATEST> {
    fn default() -> Self {
        Self::FIRST
    }
}

impl<const LATEST: u64> From<Version<LATEST>> for u64 {
    fn from(version: Version<LATEST>) -> Self {
        version.0
    }
}

impl<const LATEST: u64> TryFrom<u64> for Version<LATEST> {
    type Error = String;

    fn try_from(version: u64) -> Result<Self, String> {
        match version {
            0 => Err("versions count from 1".into()),
            _ if version <= LATEST => Ok(Self(version)),
            _ => Err(format!(
                "this file is version {version}, from a newer Barrowmarch; this one reads up to version {LATEST}"
            )),
        }
    }
}

impl Source {
    /// Parses a format that has only ever had version 1.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        self.parse_up_to::<T, 1>()
    }

    /// Parses a format whose newest version is `LATEST`.
    pub fn parse_up_to<T: DeserializeOwned, const LATEST: u64>(&self) -> Result<T, Diagnostic> {
        from_ron(&self.text).map_err(|error| {
            let (span, message) = self
                .version_error::<LATEST>()
                .unwrap_or_else(|| self.explain::<T>(error));
            Diagnostic::at(self, span, Severity::Error, message)
        })
    }

    /// Works out from the text which of the game's formats a file has, for a file whose name does
    /// not say.
    pub fn file_kind(&self) -> Option<FileKind> {
        let mut spans = Spans::new(&self.text);
        let signs = [
            (FileKind::World, "World", "locations"),
            (FileKind::Level, "Level", "map"),
            (FileKind::Replay, "Replay", "orders"),
            (FileKind::Save, "Save", "state"),
        ];
        let shows = |&(_, name, field): &(_, _, _)| {
            spans.root_name() == Some(name) || spans.find(field).is_some()
        };
        signs
            .into_iter()
            .find(shows)
            .map(|(file_kind, ..)| file_kind)
    }

    /// Reports a version that is too new. A newer file's new fields are not mistakes, so its
    /// version is named instead of them.
    fn version_error<const LATEST: u64>(&self) -> Option<(Range<usize>, String)> {
        let span = Spans::new(&self.text).find("version")?;
        let version: u64 = self.text.get(span.clone())?.parse().ok()?;
        Some((span, Version::<LATEST>::try_from(version).err()?))
    }

    fn explain<T: DeserializeOwned>(&self, error: SpannedError) -> (Range<usize>, String) {
        let (start, end) = (self.offset(error.span.start), self.offset(error.span.end));
        // `ron` stops just after a token that it rejects, and just before one that it cannot read.
        let (token, next) = (start..end, end..end + 1);
        let rest = &self.text[end..];
        let last = self.text.trim_end().len();
        let form = right_form::<T>(&self.text, end, &error.code);
        match error.code {
            _ if rest.trim().is_empty() && !self.text[start..].contains(')') => {
                (last..last, CUT_SHORT.into())
            }
            Error::NoSuchStructField {
                expected, found, ..
            } => (token, unknown("field", &found, expected.iter().copied())),
            Error::NoSuchEnumVariant {
                expected, found, ..
            } => (token, unknown("name", &found, expected.iter().copied())),
            Error::MissingStructField { field, .. } => {
                (next, format!("the field `{field}` is missing"))
            }
            Error::DuplicateStructField { field, .. } => {
                (token, format!("the field `{field}` is given twice"))
            }
            Error::ExpectedDifferentStructName { expected, found } => {
                (token, wrong_name(expected, &found))
            }
            Error::IntegerOutOfBounds => (
                token,
                "this number is negative or too large for its field".into(),
            ),
            Error::ExceededRecursionLimit => (
                next,
                format!(
                    "the nesting is deeper than the limit of {}",
                    limits::NESTING
                ),
            ),
            Error::Message(message) => (token, message),
            _ if rest.starts_with(['“', '”', '„', '‘', '’']) => {
                (next, "this is a curly quote; use a straight one: \"".into())
            }
            Error::ExpectedStringEnd => (
                next,
                "this string has no closing quote, or the file ends too soon".into(),
            ),
            Error::UnclosedBlockComment => (next, "the file ends inside a `/*` comment".into()),
            _ if rest.trim().is_empty() => (last..last, CUT_SHORT.into()),
            _ if let Some(form) = form => (next, form),
            Error::ExpectedComma => (next, "expected a comma `,` before this".into()),
            Error::ExpectedString => (next, "expected text in double quotes".into()),
            Error::ExpectedInteger => (next, "expected a whole number".into()),
            Error::TrailingCharacters => (next, "there is more text after the closing `)`".into()),
            other => {
                let mut message = other.to_string();
                message.truncate(message.floor_char_boundary(200));
                message.get_mut(..1).map(str::make_ascii_lowercase);
                (next, message)
            }
        }
    }

    fn offset(&self, position: Position) -> usize {
        let line: usize = self
            .text
            .split_inclusive('\n')
            .take(position.line - 1)
            .map(str::len)
            .sum();
        self.text[line..]
            .char_indices()
            .nth(position.col - 1)
            .map_or(self.text.len(), |(i, _)| line + i)
    }
}

pub(super) fn from_ron<T: DeserializeOwned>(text: &str) -> Result<T, SpannedError> {
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME)
        .with_recursion_limit(limits::NESTING)
        .from_str(text)
}

/// Explains a struct's wrong name, which at the top of a file means that it is of another sort.
fn wrong_name(expected: &str, found: &str) -> String {
    let noun = found.to_lowercase();
    match FileKind::of(format!("a.{noun}.ron").as_ref()) {
        _ if noun == expected.to_lowercase() => format!("expected `{expected}(` here"),
        FileKind::OtherRon | FileKind::Other => {
            format!("expected `{expected}(` here, and not `{found}`")
        }
        _ => format!(
            "expected `{expected}(` here, but this is a `{found}`, whose file's name must end in `.{noun}.ron`"
        ),
    }
}
