//! What is wrong with a file and where, as data and as a message like rustc's.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::Serialize;

use super::Source;
use crate::content::printable;

/// How many characters of a long line are kept on each side of the error.
const CONTEXT: usize = 120;
const MAX_PRINTED: usize = 25;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Diagnostic {
    pub severity: Severity,
    pub file: String,
    /// The line, counted from 1. A diagnostic about a whole file is at its start.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
    pub message: String,
    #[serde(skip)]
    excerpt: Option<Box<Excerpt>>,
}

#[derive(Clone, Debug, PartialEq)]
struct Excerpt {
    line: String,
    fault: Range<usize>,
}

impl Diagnostic {
    /// Makes an error about a file as a whole.
    pub fn about(file: &str, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            file: file.to_owned(),
            line: 1,
            column: 1,
            message: message.into(),
            excerpt: None,
        }
    }

    /// Makes a diagnostic that points at `span`, which is in bytes of the source's text.
    pub(super) fn at(
        source: &Source,
        span: Range<usize>,
        severity: Severity,
        message: String,
    ) -> Self {
        let (before, after) = source
            .text
            .split_at(source.text.floor_char_boundary(span.start));
        let lead = before.rsplit('\n').next().unwrap_or_default();
        let rest = after.split('\n').next().unwrap_or_default();
        let kept_lead = &lead[lead.floor_char_boundary(lead.len().saturating_sub(CONTEXT))..];
        let kept_rest = &rest[..rest.floor_char_boundary(CONTEXT)];
        let fault = kept_lead.len()..kept_lead.len() + kept_rest.ceil_char_boundary(span.len());
        Self {
            severity,
            file: source.name.clone(),
            line: before.matches('\n').count() + 1,
            column: lead.chars().count() + 1,
            message,
            excerpt: Some(Box::new(Excerpt {
                line: format!("{kept_lead}{kept_rest}"),
                fault,
            })),
        }
    }

    pub fn into_warning(self) -> Self {
        Self {
            severity: Severity::Warning,
            ..self
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let level = if self.is_error() {
            Level::ERROR
        } else {
            Level::WARNING
        };
        let title = Group::with_title(level.primary_title(&self.message));
        let Some(excerpt) = &self.excerpt else {
            return f.write_str(&printable(
                &Renderer::plain().render(&[title.element(Origin::path(&self.file))]),
            ));
        };
        let snippet = Snippet::source(&excerpt.line)
            .path(&self.file)
            .line_start(self.line);
        let fault = AnnotationKind::Primary.span(excerpt.fault.clone());
        let text = Renderer::plain().render(&[title.element(snippet.annotation(fault))]);
        // The renderer counts the column within the excerpt, which may have lost the line's start.
        let place = |column| format!(":{}:{column}\n", self.line);
        let in_excerpt = excerpt.line[..excerpt.fault.start].chars().count() + 1;
        f.write_str(&printable(&text.replacen(
            &place(in_excerpt),
            &place(self.column),
            1,
        )))
    }
}

/// Every error and warning of one load, in the order that they were found.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    pub fn has_errors(&self) -> bool {
        self.0.iter().any(Diagnostic::is_error)
    }

    /// Returns the first error, or else the first warning.
    pub fn most_severe(&self) -> Option<&Diagnostic> {
        self.0
            .iter()
            .min_by_key(|diagnostic| !diagnostic.is_error())
    }

    /// Stores the error of a step that failed, so that later steps can add theirs.
    pub fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|fault| self.0.push(fault)).ok()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for diagnostic in self.0.iter().take(MAX_PRINTED) {
            writeln!(f, "{diagnostic}\n")?;
        }
        match self.0.len().saturating_sub(MAX_PRINTED) {
            0 => Ok(()),
            more => writeln!(f, "and {more} more, which `barrowmarch check --json` lists"),
        }
    }
}
