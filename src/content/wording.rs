//! Phrases that messages and the interface share.

/// Writes a count with its noun: "1 round", "2 rounds".
pub(crate) fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Writes the message for a name that is not among `known`. It suggests the nearest name, or else
/// lists the choices.
pub(crate) fn unknown<'a>(
    noun: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    const MAX_LISTED: usize = 16;
    const MAX_COMPARED_CHARS: usize = 64;

    let name: String = name.chars().take(MAX_COMPARED_CHARS).collect();
    let known: Vec<&str> = known.into_iter().collect();
    let distance = |other: &str| strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase());
    let closest = known.iter().map(|other| (distance(other), other)).min();
    let help = match closest {
        Some((edits, other)) if edits <= name.len().div_ceil(3) => {
            format!("; did you mean `{other}`?")
        }
        Some(_) if known.len() <= MAX_LISTED => {
            format!("; expected one of `{}`", known.join("`, `"))
        }
        _ => String::new(),
    };
    format!("unknown {noun} `{name}`{help}")
}

/// Returns text that is safe to print. A terminal obeys control codes, so each but the line break
/// and the tab is spelt out, in a form that is also valid within a JSON string.
pub(crate) fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && !matches!(character, '\n' | '\t') {
            safe += &format!("\\u{:04x}", u32::from(character));
        } else {
            safe.push(character);
        }
    }
    safe
}
