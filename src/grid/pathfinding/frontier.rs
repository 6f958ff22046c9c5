//! The priority queue of a search. Step costs are small, so a bucket for each cost replaces a heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The buckets start with room for this many entries each.
const FIRST_CAPACITY: usize = 8;

/// A bucket queue, which yields the entry with the least key. A pushed key must not be less than
/// the last key read.
pub(super) struct Frontier<T> {
    least: u32,
    /// The number of entries in each bucket. The buckets form a ring for the keys from `least` on, and
    /// their number is a power of two.
    lengths: Vec<u32>,
    /// The entries of all buckets, in one allocation, with room for `capacity` in each.
    entries: Vec<T>,
    capacity: usize,
    /// How many entries with the least key are known to be sorted, with the least entry last.
    sorted: usize,
    /// Entries whose keys are too far ahead for the ring, as a goal's or a jump's may be.
    overflow: BinaryHeap<Reverse<(u32, T)>>,
}

impl<T: Ord + Copy + Default> Frontier<T> {
    /// Makes a queue that is quickest for keys no more than `lead` above the least.
    pub fn new(lead: u32) -> Self {
        let buckets = (lead as usize + 1).next_power_of_two();
        Self {
            least: 0,
            lengths: vec![0; buckets],
            entries: vec![T::default(); buckets * FIRST_CAPACITY],
            capacity: FIRST_CAPACITY,
            sorted: 0,
            overflow: BinaryHeap::new(),
        }
    }

    #[inline(always)]
    pub fn push(&mut self, key: u32, entry: T) {
        debug_assert!(key >= self.least, "a search never goes back");
        if (key - self.least) as usize >= self.lengths.len() {
            return self.push_overflow(key, entry);
        }
        let bucket = self.bucket_of(key);
        let length = self.lengths[bucket] as usize;
        self.lengths[bucket] += 1;
        if length == self.capacity {
            self.grow();
        }
        self.entries[bucket * self.capacity + length] = entry;
    }

    #[inline(always)]
    pub fn least_key(&mut self) -> Option<u32> {
        if self.is_empty_at(self.least) {
            self.go_to_next_key()?;
        }
        Some(self.least)
    }

    /// Removes an entry with the least key. Among equal keys, the last one pushed comes first.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        let bucket = self.least_key().map(|key| self.bucket_of(key))?;
        self.lengths[bucket] -= 1;
        let length = self.lengths[bucket] as usize;
        self.sorted = self.sorted.min(length);
        Some(self.entries[bucket * self.capacity + length])
    }

    /// Removes an entry with the least key. Among equal keys, the least entry comes first.
    pub fn pop_in_order(&mut self) -> Option<T> {
        let bucket = self.least_key().map(|key| self.bucket_of(key))?;
        let entries = &mut self.entries[bucket * self.capacity..][..self.lengths[bucket] as usize];
        if std::mem::replace(&mut self.sorted, entries.len()) < entries.len() {
            entries.sort_unstable_by(|a, b| b.cmp(a));
        }
        self.pop()
    }

    /// Replaces the contents of `batch` with all the entries of the key that was last read.
    #[inline(always)]
    pub fn take_least(&mut self, batch: &mut Vec<T>) {
        let bucket = self.bucket_of(self.least);
        let length = std::mem::take(&mut self.lengths[bucket]) as usize;
        batch.clear();
        batch.extend_from_slice(&self.entries[bucket * self.capacity..][..length]);
        self.sorted = 0;
    }

    #[inline]
    fn go_to_next_key(&mut self) -> Option<()> {
        let mut keys = self.least + 1..self.least + self.lengths.len() as u32;
        let near = keys.find(|&key| !self.is_empty_at(key));
        let far = self.overflow.peek().map(|it| it.0.0);
        self.least = near.into_iter().chain(far).min()?;
        while let Some(&Reverse((key, entry))) = self.overflow.peek()
            && key == self.least
        {
            self.overflow.pop();
            self.push(key, entry);
        }
        Some(())
    }

    #[cold]
    fn grow(&mut self) {
        const GROWTH: usize = 4;

        let mut entries = vec![T::default(); GROWTH * self.entries.len()];
        for (new, old) in entries
            .chunks_mut(GROWTH * self.capacity)
            .zip(self.entries.chunks(self.capacity))
        {
            new[..old.len()].copy_from_slice(old);
        }
        (self.entries, self.capacity) = (entries, GROWTH * self.capacity);
    }

    #[cold]
    fn push_overflow(&mut self, key: u32, entry: T) {
        self.overflow.push(Reverse((key, entry)));
    }

    #[inline(always)]
    fn is_empty_at(&self, key: u32) -> bool {
        self.lengths[self.bucket_of(key)] == 0
    }

    #[inline(always)]
    fn bucket_of(&self, key: u32) -> usize {
        key as usize & (self.lengths.len() - 1)
    }
}
