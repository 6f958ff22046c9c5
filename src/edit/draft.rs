//! A text that is being edited, with its undo history.

use super::RonTree;

pub(crate) struct Draft {
    tree: RonTree,
    /// The path and the text of the value that edits are made within, such as a prefab.
    scope: Option<(String, RonTree)>,
    /// A counter of every change, undoing included.
    revision: u64,
    undone: Vec<UndoStep>,
    done: Vec<UndoStep>,
    gesture: Option<Gesture>,
}

/// A drag, or the typing in one field: many edits that are undone as one.
struct Gesture {
    name: String,
    start: RonTree,
}

/// One entry of the undo history. Putting `text` in place of `length` bytes at `at` takes a change
/// back.
struct UndoStep {
    at: usize,
    length: usize,
    text: String,
}

impl UndoStep {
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
            tree: RonTree::new(text),
            scope: None,
            revision: 0,
            undone: Vec::new(),
            done: Vec::new(),
            gesture: None,
        }
    }

    pub fn tree(&self) -> &RonTree {
        &self.tree
    }

    /// Returns what edits are made to: the scope as if it were a file of its own, or else the whole.
    pub fn part(&self) -> &RonTree {
        self.scope.as_ref().map_or(&self.tree, |(_, part)| part)
    }

    pub fn scope(&self) -> Option<&str> {
        self.scope.as_ref().map(|(path, _)| path.as_str())
    }

    pub fn set_scope(&mut self, path: Option<String>) {
        let part = |path: String| Some((RonTree::new(self.tree.text_at(&path)?.into()), path));
        self.scope = path.and_then(part).map(|(part, path)| (path, part));
    }

    fn refresh_scope(&mut self) {
        self.set_scope(self.scope().map(str::to_owned));
    }

    /// Replaces the whole text, as one undo step.
    pub fn replace(&mut self, text: String) {
        self.scope = None;
        self.edit(|tree| *tree = RonTree::new(text));
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Makes a change as one undo step.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut RonTree) -> T) -> T {
        self.end_gesture();
        let result = self.continue_gesture("", change);
        self.end_gesture();
        result
    }

    /// Adds a change to the gesture called `name`, which begins if it is not the one under way.
    pub fn continue_gesture<T>(&mut self, name: &str, change: impl FnOnce(&mut RonTree) -> T) -> T {
        if self
            .gesture
            .as_ref()
            .is_none_or(|gesture| gesture.name != name)
        {
            self.end_gesture();
            self.gesture = Some(Gesture {
                name: name.into(),
                start: self.tree.clone(),
            });
        }
        let before = self.tree.text.clone();
        let result = match &mut self.scope {
            Some((path, part)) => {
                let result = change(part);
                self.tree.set(path, &part.text);
                result
            }
            None => change(&mut self.tree),
        };
        self.revision += u64::from(self.tree.text != before);
        result
    }

    /// Makes a change in place of all that the gesture called `name` has done so far.
    pub fn restart_gesture<T>(&mut self, name: &str, change: impl FnOnce(&mut RonTree) -> T) -> T {
        let (before, revision) = (self.tree.text.clone(), self.revision);
        if let Some(gesture) = self.gesture.as_ref().filter(|gesture| gesture.name == name) {
            self.tree = gesture.start.clone();
            self.refresh_scope();
        }
        let result = self.continue_gesture(name, change);
        self.revision = revision + u64::from(self.tree.text != before);
        result
    }

    pub fn end_gesture(&mut self) {
        if let Some(gesture) = self
            .gesture
            .take()
            .filter(|gesture| gesture.start.text != self.tree.text)
        {
            self.done
                .push(UndoStep::between(&self.tree.text, &gesture.start.text));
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
        let back = self.done.pop().map(|step| self.apply_step(step));
        self.undone.extend(back);
    }

    pub fn redo(&mut self) {
        self.end_gesture();
        let back = self.undone.pop().map(|step| self.apply_step(step));
        self.done.extend(back);
    }

    /// Applies an undo step, and returns the step that takes it back.
    fn apply_step(&mut self, UndoStep { at, length, text }: UndoStep) -> UndoStep {
        let mut whole = std::mem::take(&mut self.tree.text);
        let back = UndoStep {
            at,
            length: text.len(),
            text: whole[at..at + length].to_owned(),
        };
        whole.replace_range(at..at + length, &text);
        (self.tree, self.revision) = (RonTree::new(whole), self.revision + 1);
        self.refresh_scope();
        back
    }
}
