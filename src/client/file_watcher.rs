//! A file watcher that reads files on its own thread, and again whenever they change.
//!
//! It polls. A notifier loses a file that an editor renames and cannot watch a folder that does not
//! exist yet, and checking a few hundred files takes a millisecond.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use super::graphics::request_frame;
use crate::content::FileTimes;

const POLL_INTERVAL: Duration = Duration::from_millis(150);
/// A change is read only once it has lasted this long, because an editor may remove or empty a file
/// for a moment as it saves.
const DEBOUNCE: Duration = Duration::from_millis(60);

/// A watcher's results. Its thread ends when this is dropped.
pub(crate) struct FileWatcher<T> {
    results: Mutex<Receiver<T>>,
    _wanted: Arc<()>,
}

impl<T: Send + 'static> FileWatcher<T> {
    /// Starts the thread. `read` is given a function to send each of its results to.
    pub fn new<S: Send + 'static>(
        mut subject: S,
        file_times: fn(&S) -> FileTimes,
        read: fn(&mut S, &dyn Fn(T)),
    ) -> Self {
        let ((sender, receiver), wanted) = (mpsc::channel(), Arc::new(()));
        let is_wanted = Arc::downgrade(&wanted);
        thread::spawn(move || {
            let (mut last_read, mut last_seen) = (None, None);
            while is_wanted.strong_count() > 0 {
                let now = Some(file_times(&subject));
                if now != last_read && (last_read.is_none() || now == last_seen) {
                    read(&mut subject, &|results| {
                        drop(sender.send(results));
                        request_frame();
                    });
                    last_read.clone_from(&now);
                }
                thread::sleep(if now == last_read {
                    POLL_INTERVAL
                } else {
                    DEBOUNCE
                });
                last_seen = now;
            }
        });
        Self {
            results: Mutex::new(receiver),
            _wanted: wanted,
        }
    }

    pub fn next(&self) -> Option<T> {
        self.results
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
    pub is_complete: bool,
    /// Each item arrives with its index. An index past the last item marks the end.
    watch: FileWatcher<(usize, Option<T>)>,
}

impl<T: Send + 'static> LiveList<T> {
    pub fn new<S: Send + 'static>(
        subject: S,
        file_times: fn(&S) -> FileTimes,
        items: fn(&S) -> Box<dyn Iterator<Item = T> + '_>,
    ) -> Self {
        let watch = FileWatcher::new(
            (subject, file_times, items),
            |(subject, file_times, _)| file_times(subject),
            |(subject, _, items), send| {
                items(subject)
                    .map(Some)
                    .chain([None])
                    .enumerate()
                    .for_each(send)
            },
        );
        Self {
            items: Vec::new(),
            is_complete: false,
            watch,
        }
    }

    pub fn refresh(&mut self) {
        while let Some((i, item)) = self.watch.next() {
            self.is_complete |= item.is_none();
            let stale = if item.is_some() { i + 1 } else { usize::MAX };
            self.items.splice(i..stale.min(self.items.len()), item);
        }
    }
}
