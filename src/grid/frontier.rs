//! The queue of a search. Steps cost little, so a bucket for each cost does the work of a heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::replace;

/// Ends a list of links.
const NONE: u32 = u32::MAX;

/// Gives the entry with the least key. No key may be pushed that is less than the last one read.
pub(super) struct Frontier<T> {
    least: u32,
    /// The first link of each bucket. It is a ring, for the keys from `least` on, and its length is
    /// a power of two.
    buckets: Vec<u32>,
    /// Every bucket's entries, each with the next link. One allocation serves them all.
    links: Vec<(T, u32)>,
    /// The first of the links that can be used again.
    spare: u32,
    in_buckets: usize,
    /// Entries of the least key that have been put in order, the first one last.
    sorted: Vec<T>,
    /// Those whose keys are too far ahead for the ring, as a goal's or a jump's may be.
    later: BinaryHeap<Reverse<(u32, T)>>,
}

impl<T: Ord + Copy> Frontier<T> {
    /// It is quickest for keys that lie no more than `lead` beyond the least.
    pub fn new(lead: u32) -> Self {
        Self {
            least: 0,
            buckets: vec![NONE; (lead as usize + 1).next_power_of_two()],
            links: Vec::with_capacity(80),
            spare: NONE,
            in_buckets: 0,
            sorted: Vec::new(),
            later: BinaryHeap::new(),
        }
    }

    #[inline(always)]
    pub fn push(&mut self, key: u32, entry: T) {
        debug_assert!(key >= self.least, "a search never goes back");
        if (key - self.least) as usize >= self.buckets.len() {
            return self.put_off(key, entry);
        }
        let (link, next) = (self.spare, *self.bucket(key));
        *self.bucket(key) = match self.links.get_mut(link as usize) {
            Some(spare) => {
                self.spare = replace(spare, (entry, next)).1;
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

    /// Of equal keys, the one that was pushed last.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        self.least_key()?;
        self.unlink().or_else(|| self.sorted.pop())
    }

    /// Of equal keys, the least entry.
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
        let (entry, next) = (*entry, replace(next, self.spare));
        (*self.bucket(self.least), self.spare) = (next, link);
        self.in_buckets -= 1;
        Some(entry)
    }

    fn go_to_next_key(&mut self) -> Option<()> {
        while *self.bucket(self.least) == NONE {
            self.least = match self.in_buckets {
                0 => self.later.peek()?.0.0,
                _ => self.least + 1,
            };
            while let Some(&Reverse((key, entry))) = self.later.peek()
                && key == self.least
            {
                self.later.pop();
                self.push(key, entry);
            }
        }
        Some(())
    }

    #[cold]
    fn put_off(&mut self, key: u32, entry: T) {
        self.later.push(Reverse((key, entry)));
    }

    #[inline(always)]
    fn bucket(&mut self, key: u32) -> &mut u32 {
        let index = key as usize & (self.buckets.len() - 1);
        &mut self.buckets[index]
    }
}
