//! Splits RON into tokens, so that a value can be skipped without building it.
//!
//! A syntax tree takes some 200 bytes for each byte of a file, which is too much to pay for the
//! line of one mistake.

use std::ops::Range;

/// The byte range of each token from some offset on. White space and comments are left out, and
/// text that is not RON still gives tokens.
#[derive(Clone)]
pub(super) struct Tokens<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        Self { text, at }
    }

    /// Returns the text of the next token, which is empty at the end.
    pub fn peek(&self) -> &'a str {
        self.clone().next().map_or("", |token| &self.text[token])
    }

    /// Takes one value, such as `3`, `[1, 2]` or `Round(2)`, and returns its range.
    pub fn value(&mut self) -> Option<Range<usize>> {
        let mut span = self.next()?;
        if is_name(&self.text[span.clone()]) && self.peek() == "(" {
            span.end = self.next()?.end;
        }
        let mut depth = usize::from(matches!(
            self.text.as_bytes()[span.end - 1],
            b'(' | b'[' | b'{'
        ));
        while depth > 0
            && let Some(token) = self.next()
        {
            match self.text.as_bytes()[token.start] {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth -= 1,
                _ => {}
            }
            span.end = token.end;
        }
        Some(span)
    }
}

impl Iterator for Tokens<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        loop {
            let rest = self.text[self.at..].trim_start();
            let start = self.text.len() - rest.len();
            let (length, is_comment) = match rest.as_bytes() {
                [] => return None,
                [b'/', b'/', ..] => (rest.find('\n').unwrap_or(rest.len()), true),
                [b'/', b'*', ..] => (block_comment_length(rest.as_bytes()), true),
                [b'"' | b'\'', ..] => (quoted_length(rest.as_bytes()), false),
                [b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b':', ..] => (1, false),
                _ => (
                    raw_string_length(rest).unwrap_or_else(|| word_length(rest)),
                    false,
                ),
            };
            self.at = start + length;
            if !is_comment {
                return Some(start..self.at);
            }
        }
    }
}

pub(super) fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_') && !token.contains('"')
}

fn word_length(text: &str) -> usize {
    let is_within =
        |character: char| character.is_alphanumeric() || matches!(character, '_' | '.' | '-' | '+');
    let length = text.len() - text.trim_start_matches(is_within).len();
    length.max(text.ceil_char_boundary(1))
}

fn quoted_length(text: &[u8]) -> usize {
    let mut i = 1;
    while i < text.len() && text[i] != text[0] {
        i += 1 + usize::from(text[i] == b'\\');
    }
    text.len().min(i + 1)
}

fn raw_string_length(text: &str) -> Option<usize> {
    let quoted = text.strip_prefix('r')?.trim_start_matches('#');
    let (hashes, body) = (
        &text[1..text.len() - quoted.len()],
        quoted.strip_prefix('"')?,
    );
    let after = body
        .split_once(&format!("\"{hashes}"))
        .map_or("", |(_, after)| after);
    Some(text.len() - after.len())
}

/// Block comments nest.
fn block_comment_length(text: &[u8]) -> usize {
    let (mut depth, mut i) = (1, 2);
    while depth > 0 && i < text.len() {
        match text[i..] {
            [b'/', b'*', ..] => (depth, i) = (depth + 1, i + 2),
            [b'*', b'/', ..] => (depth, i) = (depth - 1, i + 2),
            _ => i += 1,
        }
    }
    i
}
