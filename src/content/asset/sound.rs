//! A sound or a piece of music, as a few voices that are synthesised when the game starts.

use serde::Deserialize;

use super::{AssetRole, Definition};
use crate::content::read::{Report, Version};
use crate::content::{Content, Id};

const MAX_SECONDS: f32 = 60.0;
/// The limit on the summed length of a sound's notes, which bounds the work of synthesis.
const MAX_TOTAL_NOTE_SECONDS: f32 = 600.0;
const AUDIBLE: std::ops::RangeInclusive<f32> = 20.0..=12_000.0;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sound {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id<Self>,
    /// The peak volume, from 0 to 1.
    pub volume: f32,
    /// The loop length in seconds, for a sound that repeats.
    #[serde(default)]
    pub repeats: Option<f32>,
    /// The strength of the echo, from 0 to 1.
    #[serde(default)]
    pub echo: f32,
    pub voices: Vec<Voice>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Voice {
    pub wave: Waveform,
    pub notes: Melody,
    /// The length of a beat.
    pub seconds: f32,
    #[serde(default)]
    pub start: f32,
    /// The seconds in which a note swells. It fades for the rest of its length.
    #[serde(default = "default_attack")]
    pub attack: f32,
    /// The seconds for which a note sounds on past its beats.
    #[serde(default)]
    pub ring: f32,
    /// The semitones by which a note rises over its length.
    #[serde(default)]
    pub glide: f32,
    /// The cutoff of a low-pass filter, in hertz.
    #[serde(default)]
    pub cutoff: Option<f32>,
    /// The volume relative to the other voices.
    #[serde(default = "default_volume")]
    pub volume: f32,
}

fn default_attack() -> f32 {
    0.004
}

fn default_volume() -> f32 {
    1.0
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub(crate) enum Waveform {
    Sine,
    Triangle,
    Saw,
    /// A plucked string.
    Pluck,
    /// A hiss around the note's pitch.
    Noise,
}

/// A melody, written `"D3 - F#3 . | Bb2"`. A note lasts a beat, `-` holds it, `.` rests, and `|` is
/// ignored.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Melody {
    pub played: Vec<Note>,
    pub beats: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Note {
    pub hertz: f32,
    pub beat: u32,
    pub beats: u32,
}

impl TryFrom<String> for Melody {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (mut played, mut beats) = (Vec::<Note>::new(), 0);
        for word in text.split_whitespace().filter(|&word| word != "|") {
            match (word, played.last_mut()) {
                ("-", Some(note)) if note.beat + note.beats == beats => note.beats += 1,
                ("." | "-", _) => {}
                _ => {
                    let fault = || {
                        format!(
                            "`{word}` is no note; write one as C4, F#2 or Bb5, from octave 1 to 8"
                        )
                    };
                    played.push(Note {
                        hertz: hertz_of(word).ok_or_else(fault)?,
                        beat: beats,
                        beats: 1,
                    });
                }
            }
            beats += 1;
        }
        Ok(Self { played, beats })
    }
}

fn hertz_of(note: &str) -> Option<f32> {
    let (letter, rest) = note.split_at_checked(1)?;
    let (shift, octave) = match rest.split_at_checked(1)? {
        ("#", octave) => (1.0, octave),
        ("b", octave) => (-1.0, octave),
        _ => (0.0, rest),
    };
    let semitone = "C D EF G A B".find(&letter.to_uppercase())? as f32 + shift;
    let octave = octave
        .parse::<u8>()
        .ok()
        .filter(|octave| (1..=8).contains(octave))?;
    Some(440.0 * ((semitone - 9.0) / 12.0 + f32::from(octave) - 4.0).exp2())
}

impl Voice {
    pub fn length_of(&self, note: Note) -> f32 {
        note.beats as f32 * self.seconds + self.ring
    }

    /// Returns each note with its start time. In a looping sound, the notes repeat to fill the
    /// loop.
    pub fn timed_notes(&self, repeats: Option<f32>) -> impl Iterator<Item = (f32, Note)> {
        let round = self.notes.beats as f32 * self.seconds;
        let rounds = repeats.map_or(1, |whole| (whole / round).round().max(1.0) as u32);
        (0..rounds).flat_map(move |i| {
            let start = self.start + i as f32 * round;
            self.notes
                .played
                .iter()
                .map(move |&note| (start + note.beat as f32 * self.seconds, note))
        })
    }

    fn validate(&self, path: &str, report: &mut Report) -> bool {
        let mut within =
            |field: &str, value, range| report.within(format!("{path}.{field}"), value, range);
        let is_in_range = within("seconds", self.seconds, 0.01..=MAX_SECONDS)
            & within("start", self.start, 0.0..=MAX_SECONDS)
            & within("attack", self.attack, 0.001..=MAX_SECONDS)
            & within("ring", self.ring, 0.0..=10.0)
            & within("glide", self.glide, -48.0..=48.0)
            & within("volume", self.volume, 0.01..=4.0)
            & self
                .cutoff
                .is_none_or(|cutoff| within("cutoff", cutoff, AUDIBLE));
        let fits =
            !self.notes.played.is_empty() && self.notes.beats as f32 * self.seconds <= MAX_SECONDS;
        let fault = format!("a voice needs a note, and lasts at most {MAX_SECONDS} seconds");
        is_in_range && report.require(fits, format!("{path}.notes"), &fault)
    }
}

impl Definition for Sound {
    const NOUN: &str = "sound";
    const ROLE: AssetRole = AssetRole::Art;

    fn id(&self) -> &Id<Self> {
        &self.id
    }

    fn validate(&self, _: &Content, report: &mut Report) {
        report.within("volume", self.volume, 0.01..=1.0);
        report.within("echo", self.echo, 0.0..=1.0);
        let mut is_fine = report.require(
            !self.voices.is_empty(),
            "voices",
            "a sound needs at least one voice",
        ) & self
            .repeats
            .is_none_or(|whole| report.within("repeats", whole, 0.1..=MAX_SECONDS));
        for (i, voice) in self.voices.iter().enumerate() {
            is_fine &= voice.validate(&format!("voices.{i}"), report);
        }
        let sounding = |voice: &Voice| -> f32 {
            voice
                .timed_notes(self.repeats)
                .map(|(_, note)| voice.length_of(note))
                .sum()
        };
        if is_fine && self.voices.iter().map(sounding).sum::<f32>() > MAX_TOTAL_NOTE_SECONDS {
            report.error(
                "voices",
                format!(
                    "its notes together are past the limit of {MAX_TOTAL_NOTE_SECONDS} seconds"
                ),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_have_their_pitches_and_beats() {
        let notes = Melody::try_from("A4 - . - | Bb3 a#3 C4".to_owned()).unwrap();
        let played = notes
            .played
            .iter()
            .map(|note| (note.hertz.round(), note.beat, note.beats));
        assert_eq!(
            played.collect::<Vec<_>>(),
            [(440.0, 0, 2), (233.0, 4, 1), (233.0, 5, 1), (262.0, 6, 1)]
        );
        for wrong in ["H4", "A", "A9", "é4", "A#"] {
            assert!(Melody::try_from(wrong.to_owned()).is_err(), "{wrong}");
        }
    }
}
