//! A text that is being edited, and the steps that can be undone.

use super::Outline;

pub(crate) struct Draft {
    outline: Outline,
    /// Counts every change, undoing included.
    revision: u64,
    undone: Vec<Step>,
    done: Vec<Step>,
    gesture: Option<Gesture>,
}

/// A drag, or the typing in one field: many edits that are undone as one.
struct Gesture {
    name: String,
    start: Outline,
}

/// Putting `text` in place of `length` bytes at `at` takes a change back.
struct Step {
    at: usize,
    length: usize,
    text: String,
}

impl Step {
    fn between(from: &str, to: &str) -> Self {
        let same = |(a, b): (char, char)| (a == b).then(|| a.len_utf8());
        let at: usize = from.chars().zip(to.chars()).map_while(same).sum();
        let tail: usize = from[at..]
            .chars()
            .rev()
            .zip(to[at..].chars().rev())
            .map_while(same)
            .sum();
        Self {
            at,
            length: from.len() - at - tail,
            text: to[at..to.len() - tail].to_owned(),
        }
    }
}

impl Draft {
    pub fn new(text: String) -> Self {
        Self {
            outline: Outline::new(text),
            revision: 0,
            undone: Vec::new(),
            done: Vec::new(),
            gesture: None,
        }
    }

    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// One whole step.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Outline) -> T) -> T {
        self.end_gesture();
        let result = self.go_on("", change);
        self.end_gesture();
        result
    }

    /// Adds to the gesture of that name, which begins if it is not the one under way.
    pub fn go_on<T>(&mut self, name: &str, change: impl FnOnce(&mut Outline) -> T) -> T {
        if self
            .gesture
            .as_ref()
            .is_none_or(|gesture| gesture.name != name)
        {
            self.end_gesture();
            self.gesture = Some(Gesture {
                name: name.into(),
                start: self.outline.clone(),
            });
        }
        let before = self.outline.text.clone();
        let result = change(&mut self.outline);
        self.revision += u64::from(self.outline.text != before);
        result
    }

    /// The same, but in place of all that the gesture has done so far.
    pub fn try_again<T>(&mut self, name: &str, change: impl FnOnce(&mut Outline) -> T) -> T {
        let start = self
            .gesture
            .as_ref()
            .filter(|gesture| gesture.name == name)
            .map(|gesture| gesture.start.clone());
        self.go_on(name, |outline| {
            if let Some(start) = start {
                *outline = start;
            }
            change(outline)
        })
    }

    pub fn end_gesture(&mut self) {
        if let Some(gesture) = self
            .gesture
            .take()
            .filter(|gesture| gesture.start.text != self.outline.text)
        {
            self.done
                .push(Step::between(&self.outline.text, &gesture.start.text));
            self.undone.clear();
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty() || self.gesture.is_some()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn undo(&mut self) {
        self.end_gesture();
        let back = self.done.pop().map(|step| self.take(step));
        self.undone.extend(back);
    }

    pub fn redo(&mut self) {
        self.end_gesture();
        let back = self.undone.pop().map(|step| self.take(step));
        self.done.extend(back);
    }

    /// Gives the step that takes this one back.
    fn take(&mut self, Step { at, length, text }: Step) -> Step {
        let mut whole = std::mem::take(&mut self.outline.text);
        let back = Step {
            at,
            length: text.len(),
            text: whole[at..at + length].to_owned(),
        };
        whole.replace_range(at..at + length, &text);
        (self.outline, self.revision) = (Outline::new(whole), self.revision + 1);
        back
    }
}
