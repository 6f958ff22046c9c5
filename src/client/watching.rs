//! A file watcher that reads files on its own thread, and again whenever they change.
//!
//! It polls. A notifier loses a file that an editor renames and cannot watch a folder that does not
//! exist yet, and checking a few hundred files takes a millisecond.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use crate::content::FileTimes;

const BETWEEN_LOOKS: Duration = Duration::from_millis(150);
/// A change is read only once it has lasted this long, because an editor may remove or empty a file
/// for a moment as it saves.
const SETTLING: Duration = Duration::from_millis(60);

/// A watcher's results. Its thread ends when this is dropped.
pub(crate) struct Watch<T> {
    found: Mutex<Receiver<T>>,
    _wanted: Arc<()>,
}

impl<T: Send + 'static> Watch<T> {
    /// Starts the thread. `read` is given a function to send each of its results to.
    pub fn new<S: Send + 'static>(
        mut subject: S,
        stamps: fn(&S) -> FileTimes,
        read: fn(&mut S, &dyn Fn(T)),
    ) -> Self {
        let ((sender, receiver), wanted) = (mpsc::channel(), Arc::new(()));
        let is_wanted = Arc::downgrade(&wanted);
        thread::spawn(move || {
            let (mut last_read, mut last_seen) = (None, None);
            while is_wanted.strong_count() > 0 {
                let now = Some(stamps(&subject));
                if now != last_read && (last_read.is_none() || now == last_seen) {
                    read(&mut subject, &|found| drop(sender.send(found)));
                    last_read.clone_from(&now);
                }
                thread::sleep(if now == last_read {
                    BETWEEN_LOOKS
                } else {
                    SETTLING
                });
                last_seen = now;
            }
        });
        Self {
            found: Mutex::new(receiver),
            _wanted: wanted,
        }
    }

    pub fn next(&self) -> Option<T> {
        self.found
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .try_recv()
            .ok()
    }
}

/// A list that is read an item at a time, and kept up to date.
pub(crate) struct LiveList<T> {
    pub items: Vec<T>,
    /// Whether the list has been read to its end yet.
    pub is_whole: bool,
    /// Each item arrives with its index. An index past the last item marks the end.
    watch: Watch<(usize, Option<T>)>,
}

impl<T: Send + 'static> LiveList<T> {
    pub fn new<S: Send + 'static>(
        subject: S,
        stamps: fn(&S) -> FileTimes,
        items: fn(&S) -> Box<dyn Iterator<Item = T> + '_>,
    ) -> Self {
        let watch = Watch::new(
            (subject, stamps, items),
            |(subject, stamps, _)| stamps(subject),
            |(subject, _, items), tell| {
                items(subject)
                    .map(Some)
                    .chain([None])
                    .enumerate()
                    .for_each(tell)
            },
        );
        Self {
            items: Vec::new(),
            is_whole: false,
            watch,
        }
    }

    pub fn refresh(&mut self) {
        while let Some((i, item)) = self.watch.next() {
            self.is_whole |= item.is_none();
            let stale = if item.is_some() { i + 1 } else { usize::MAX };
            self.items.splice(i..stale.min(self.items.len()), item);
        }
    }
}
