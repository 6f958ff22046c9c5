//! Finds the fields that are missing from a save or a replay, and so took their defaults.

use std::collections::BTreeSet;

use super::spans::{Spans, children};
use super::{Report, Source};

const MAX_NAMED: usize = 10;

#[derive(Default)]
pub(crate) struct MissingFields(BTreeSet<String>);

impl MissingFields {
    /// Compares `source` with `complete`, which is the value that it was parsed to, written out
    /// again.
    pub fn between(source: &Source, complete: &str) -> Self {
        let mut found = Self::default();
        if source.text != complete {
            let roots = [&source.text, complete]
                .map(|text| Spans::new(text).root().map(|root| &text[root]));
            if let [Some(written), Some(complete)] = roots {
                found.compare(written, complete, "");
            }
        }
        found
    }

    pub fn contains(&self, path: &str) -> bool {
        self.0.contains(path)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn note(&self, report: &mut Report) {
        for path in self.0.iter().take(MAX_NAMED) {
            report.warning(path, format!("`{path}` is missing, and takes its default"));
        }
        if let Some(path) = self.0.iter().nth(MAX_NAMED) {
            let more = self.0.len() - MAX_NAMED;
            report.warning(
                path,
                format!("{more} more fields are missing, and take their defaults"),
            );
        }
    }

    /// Compares the texts of two values.
    fn compare(&mut self, written: &str, complete: &str, path: &str) {
        if written == complete {
            return;
        }
        let given = children(written, 0..written.len());
        for (i, child) in children(complete, 0..complete.len())
            .into_iter()
            .enumerate()
        {
            let (key, given) = match child.name {
                Some(name) => (
                    name.to_owned(),
                    given.iter().find(|other| other.name == child.name),
                ),
                None => (i.to_string(), given.get(i)),
            };
            match given {
                Some(given) => self.compare(
                    &written[given.span.clone()],
                    &complete[child.span],
                    &format!("{path}{key}."),
                ),
                // A set or a map that was written with a duplicate is only shorter, and lacks no
                // field.
                None if child.name.is_none() => {}
                None => drop(self.0.insert(format!("{path}{key}"))),
            }
        }
    }
}
