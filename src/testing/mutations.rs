//! Mutations for fuzz tests: the slips that a hand, or a disk, can make in a file.

use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::{Index, select};

const SCRAPS: [&str; 19] = [
    "",
    "",
    "0",
    "9",
    "-",
    "99999999999",
    "(",
    ")",
    "[",
    "]",
    "\"",
    ",",
    ".",
    "é",
    "\\",
    "/*",
    "\n",
    "1e39",
    "#",
];
const NUMBERS: [&str; 18] = [
    "0",
    "1",
    "2",
    "3",
    "5",
    "9",
    "-1",
    "64",
    "255",
    "1000",
    "1000000",
    "2147483647",
    "-2147483648",
    "4294967295",
    "0.001",
    "1e30",
    "NaN",
    "inf",
];

#[derive(Clone, Debug)]
enum Mutation {
    Scrap(usize, &'static str),
    Number(&'static str),
    /// Another word of the same file takes the place of a word.
    Word(Index),
    LoseLine,
    RepeatLine,
}

/// Generates mutated forms of `text`. Most stay well formed, so that they get past the parser to
/// the checks behind it.
pub(crate) fn mutations(text: &str) -> impl Strategy<Value = String> + use<> {
    let mutation = prop_oneof![
        2 => (0..3usize, select(&SCRAPS[..])).prop_map(|(cut, scrap)| Mutation::Scrap(cut, scrap)),
        6 => select(&NUMBERS[..]).prop_map(Mutation::Number),
        2 => any::<Index>().prop_map(Mutation::Word),
        2 => Just(Mutation::LoseLine),
        1 => Just(Mutation::RepeatLine),
    ];
    let text = text.to_owned();
    prop::collection::vec((any::<Index>(), mutation), 1..3)
        .prop_map(move |mutations| mutations.into_iter().fold(text.clone(), apply))
}

fn apply(mut text: String, (at, mutation): (Index, Mutation)) -> String {
    let pick = |at: Index, is_part: fn(char) -> bool, is_first: fn(char) -> bool| {
        let mut spans = runs(&text, is_part);
        spans.retain(|span| text[span.clone()].starts_with(is_first));
        spans
            .get(at.index(spans.len().max(1)))
            .cloned()
            .unwrap_or_default()
    };
    let word = |at| pick(at, |c| c.is_alphabetic() || c == '_', |_| true);
    let line = || pick(at, |c| c != '\n', |_| true);
    let (span, with) = match mutation {
        Mutation::Scrap(cut, scrap) => {
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            (start..text.ceil_char_boundary(start + cut), scrap.into())
        }
        Mutation::Number(number) => (
            pick(at, |c| c.is_ascii_digit() || c == '.', char::is_numeric),
            number.into(),
        ),
        Mutation::Word(other) => (word(at), text[word(other)].to_owned()),
        Mutation::LoseLine => (line(), String::new()),
        Mutation::RepeatLine => (line(), text[line()].repeat(2)),
    };
    text.replace_range(span, &with);
    text
}

fn runs(text: &str, is_part: fn(char) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (i, letter) in text.char_indices().filter(|&(_, letter)| is_part(letter)) {
        let start = runs.pop_if(|run| run.end == i).map_or(i, |run| run.start);
        runs.push(start..i + letter.len_utf8());
    }
    runs
}
