//! Shows the right form of a value that was written in a wrong one.

use ron::Error;
use serde::de::DeserializeOwned;

use super::syntax::from_ron;

/// Returns advice for the `error` at which the parsing of `text` as a `T` stopped, at byte `at`.
pub(super) fn right_form<T: DeserializeOwned>(
    text: &str,
    at: usize,
    error: &Error,
) -> Option<String> {
    let (before, after) = (text[..at].trim_end(), text[at..].trim_start());
    let word = last_word(before);
    let is_a_name = word.starts_with(char::is_uppercase);
    let fields = |opening| form_of_struct::<T>(&format!("{before}{opening}"));
    Some(match (error, after.chars().next()?) {
        (_, '#' | ';') if text[..at].rsplit('\n').next()?.trim().is_empty() => {
            "a comment begins with `//`".into()
        }
        (_, '.') if word.ends_with(|last: char| last.is_ascii_digit()) => {
            format!("expected a whole number, such as `{word}`")
        }
        (Error::ExpectedMapColon, _) if !word.is_empty() => {
            format!("expected a colon after the name: `{word}: …`")
        }
        (Error::ExpectedIdentifier, '"')
            if let Some(name) = after[1..]
                .split('"')
                .next()
                .filter(|name| name.chars().all(is_in_word)) =>
        {
            format!("a name is written without quotes: `{name}`")
        }
        (Error::ExpectedIdentifier | Error::SuggestRawIdentifier(_), _)
            if let Some(form) = fields("") =>
        {
            format!("each value here needs its field's name: `{form}`")
        }
        (Error::ExpectedIdentifier | Error::SuggestRawIdentifier(_), _)
            if let Some(names) = variants::<T>(before) =>
        {
            format!("expected one of `{names}`, with any values in round brackets after it")
        }
        (Error::ExpectedStructLike | Error::ExpectedNamedStructLike(_), _) => match fields("(") {
            Some(form) => format!("expected round brackets, with the fields in them: `{form}`"),
            None if let Some(name) = before
                .strip_suffix('(')
                .map(last_word)
                .filter(|name| !name.is_empty()) =>
            {
                format!("a cell has round brackets of its own: `{name}((3, 4))`")
            }
            None if is_a_name => format!("`{word}` needs its value in round brackets: `{word}(…)`"),
            None => "expected round brackets: a cell or a point is written `(3, 4)`".into(),
        },
        (_, '(') if is_a_name => format!("`{word}` has no fields, and is written without brackets"),
        (Error::ExpectedArray, _) => {
            "expected a list in square brackets, even for one item: `[…]`".into()
        }
        (Error::ExpectedMap, _) => {
            "expected keys and values in curly brackets: `{key: value}`".into()
        }
        (Error::ExpectedBoolean, _) => "expected `true` or `false`".into(),
        (Error::ExpectedFloat, _) => "expected a number, such as `2` or `2.5`".into(),
        _ => return None,
    })
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_in_word).len()..]
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Returns the form of the struct that is open at the end of `text`. Serde lists a struct's fields
/// only when it meets an unknown one, so the text is parsed again with such a field added.
fn form_of_struct<T: DeserializeOwned>(text: &str) -> Option<String> {
    const MOST_SHOWN: usize = 5;
    let Error::NoSuchStructField {
        expected,
        found,
        outer,
    } = from_ron::<T>(&format!("{text}_: 0")).err()?.code
    else {
        return None;
    };
    let mut fields: Vec<_> = expected
        .iter()
        .take(MOST_SHOWN)
        .map(|field| format!("{field}: …"))
        .collect();
    fields.extend((expected.len() > MOST_SHOWN).then(|| "…".to_owned()));
    (found == "_").then(|| format!("{}({})", outer.unwrap_or_default(), fields.join(", ")))
}

/// Lists the variants of the enum that is due at the end of `text`, in the same way.
fn variants<T: DeserializeOwned>(text: &str) -> Option<String> {
    match from_ron::<T>(&format!("{text} _")).err()?.code {
        Error::NoSuchEnumVariant { expected, .. } => Some(expected.join("`, `")),
        _ => None,
    }
}
