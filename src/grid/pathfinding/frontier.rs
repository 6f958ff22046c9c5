//! The priority queue of a search. Step costs are small, so a bucket for each cost replaces a heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::replace;

/// This index ends a linked list.
const NONE: u32 = u32::MAX;

/// A bucket queue, which yields the entry with the least key. A pushed key must not be less than
/// the last key read.
pub(super) struct Frontier<T> {
    least: u32,
    /// The first link of each bucket. The buckets form a ring for the keys from `least` on, and
    /// their number is a power of two.
    buckets: Vec<u32>,
    /// The entries of all buckets, each with the index of the next link, in one allocation.
    links: Vec<(T, u32)>,
    /// The head of the list of free links.
    free_link: u32,
    in_buckets: usize,
    /// Entries of the least key that have been sorted, with the least entry last.
    sorted: Vec<T>,
    /// Entries whose keys are too far ahead for the ring, as a goal's or a jump's may be.
    overflow: BinaryHeap<Reverse<(u32, T)>>,
}

impl<T: Ord + Copy> Frontier<T> {
    /// Makes a queue that is quickest for keys no more than `lead` above the least.
    pub fn new(lead: u32) -> Self {
        Self {
            least: 0,
            buckets: vec![NONE; (lead as usize + 1).next_power_of_two()],
            links: Vec::with_capacity(80),
            free_link: NONE,
            in_buckets: 0,
            sorted: Vec::new(),
            overflow: BinaryHeap::new(),
        }
    }

    #[inline(always)]
    pub fn push(&mut self, key: u32, entry: T) {
        debug_assert!(key >= self.least, "a search never goes back");
        if (key - self.least) as usize >= self.buckets.len() {
            return self.push_overflow(key, entry);
        }
        let (link, next) = (self.free_link, *self.bucket(key));
        *self.bucket(key) = match self.links.get_mut(link as usize) {
            Some(free_link) => {
                self.free_link = replace(free_link, (entry, next)).1;
                link
            }
            None => {
                self.links.push((entry, next));
                self.links.len() as u32 - 1
            }
        };
        self.in_buckets += 1;
    }

    #[inline(always)]
    pub fn least_key(&mut self) -> Option<u32> {
        if *self.bucket(self.least) == NONE && self.sorted.is_empty() {
            self.go_to_next_key()?;
        }
        Some(self.least)
    }

    /// Removes an entry with the least key. Among equal keys, the last one pushed comes first.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        self.least_key()?;
        self.unlink().or_else(|| self.sorted.pop())
    }

    /// Removes an entry with the least key. Among equal keys, the least entry comes first.
    pub fn pop_in_order(&mut self) -> Option<T> {
        self.least_key()?;
        let in_order = self.sorted.len();
        while let Some(entry) = self.unlink() {
            self.sorted.push(entry);
        }
        if self.sorted.len() > in_order {
            self.sorted.sort_unstable_by(|a, b| b.cmp(a));
        }
        self.sorted.pop()
    }

    #[inline(always)]
    fn unlink(&mut self) -> Option<T> {
        let link = *self.bucket(self.least);
        let (entry, next) = self.links.get_mut(link as usize)?;
        let (entry, next) = (*entry, replace(next, self.free_link));
        (*self.bucket(self.least), self.free_link) = (next, link);
        self.in_buckets -= 1;
        Some(entry)
    }

    fn go_to_next_key(&mut self) -> Option<()> {
        while *self.bucket(self.least) == NONE {
            self.least = match self.in_buckets {
                0 => self.overflow.peek()?.0.0,
                _ => self.least + 1,
            };
            while let Some(&Reverse((key, entry))) = self.overflow.peek()
                && key == self.least
            {
                self.overflow.pop();
                self.push(key, entry);
            }
        }
        Some(())
    }

    #[cold]
    fn push_overflow(&mut self, key: u32, entry: T) {
        self.overflow.push(Reverse((key, entry)));
    }

    #[inline(always)]
    fn bucket(&mut self, key: u32) -> &mut u32 {
        let index = key as usize & (self.buckets.len() - 1);
        &mut self.buckets[index]
    }
}
