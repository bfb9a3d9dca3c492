//! What is known about the sets of rows met so far, shared by all threads.
//!
//! Whole keys are compared, so a hit is never wrong. When memory runs short the cheapest entries are
//! forgotten, which costs only time.

use std::hash::Hasher;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use bitplan_core::Budget;
use hashbrown::HashTable;
use rustc_hash::FxHasher;

use crate::matrix::{Matrix, Rows, Tally};

/// Enough for threads seldom to meet, and for no shard to take long to grow.
const SHARDS: usize = 64;

/// The words of a record before its key: its sizes and split, then the two bounds.
const HEADER: usize = 3;

/// For each word of the records: the index takes less than they do, even while it doubles.
const BYTES_PER_WORD: u64 = 16;

/// The bounds on the value of a set, and the split that reaches the upper one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Known {
    pub lower: f64,
    pub upper: f64,
    pub split: u32,
}

impl Known {
    pub const NOTHING: Self = Self { lower: 0.0, upper: f64::INFINITY, split: 0 };
}

/// A set of rows, with all else that its value depends on.
#[derive(Debug, Default)]
pub(super) struct Key {
    pub words: Vec<u64>,
    pub hash: u64,
}

impl Key {
    /// The work of making a key and looking it up.
    pub const WORK: u64 = 40;

    /// A set is all that its leads have in common, so the leads that hold it name it as well as its rows
    /// do. They serve where they are much the shorter, but only a tally finds them.
    #[inline(always)]
    pub fn needs_tally(matrix: &Matrix) -> bool {
        matrix.words() > 2 * matrix.layout.planes + 4
    }

    #[inline(always)]
    pub fn start(&mut self, matrix: &Matrix, rows: &Rows, tally: &Tally, questions: u32, leeway: u32) {
        self.words.clear();
        if Self::needs_tally(matrix) {
            self.words.extend(tally.closure.iter().copied());
        } else {
            let mut words = rows.words().iter().peekable();
            self.words.extend(
                (0..matrix.words()).map(|at| words.next_if(|word| word.at == at).map_or(0, |word| word.bits)),
            );
        }
        // Every question rules out a row, so a longer cap is no cap.
        let questions =
            if questions == u32::MAX || questions as usize >= rows.len() { u32::MAX } else { questions };
        self.words.push(u64::from(questions) << 32 | u64::from(leeway));
    }

    /// To be called once the words are complete.
    #[inline(always)]
    pub fn seal(&mut self) {
        let mut hasher = FxHasher::default();
        self.words.iter().for_each(|&word| hasher.write_u64(word ^ word >> 32));
        self.hash = hasher.finish();
    }
}

pub(crate) struct Memo<'a> {
    budget: &'a Budget,
    /// The memory that others hold.
    reserved: u64,
    shards: OnceLock<Vec<Mutex<Shard>>>,
}

/// Aligned so that two locks never share a cache line.
#[derive(Default)]
#[repr(align(64))]
struct Shard {
    /// Half of each key's hash, and where its record starts.
    index: HashTable<(u32, u32)>,
    records: Vec<u64>,
}

impl<'a> Memo<'a> {
    pub fn new(budget: &'a Budget, reserved: u64) -> Self {
        Self { budget, reserved, shards: OnceLock::new() }
    }

    /// About the memory that it holds.
    pub fn bytes(&self) -> u64 {
        let words = |shard: &Mutex<Shard>| shard.lock().map_or(0, |shard| shard.records.capacity());
        BYTES_PER_WORD * self.shards.get().into_iter().flatten().map(words).sum::<usize>() as u64
    }

    #[inline(always)]
    pub(super) fn get(&self, key: &Key) -> Option<Known> {
        let shard = lock(self.shards.get()?, key);
        shard.find(key).map(|at| known(&shard.records[at..]))
    }

    /// Adds to what is known of a key. `work` is what it would take to find out again.
    pub(super) fn put(&self, key: &Key, new: Known, work: u64) {
        let mut shard =
            lock(self.shards.get_or_init(|| (0..SHARDS).map(|_| Mutex::default()).collect()), key);
        let Some(at) = shard.find(key).or_else(|| self.add(&mut shard, key)) else { return };
        let record = &mut shard.records[at..at + HEADER];
        let old = known(record);
        let best = if new.upper < old.upper { new } else { old };
        record[0] = header(key.words.len(), worth(record).max(work.max(1).ilog2()), best.split);
        record[1] = old.lower.max(new.lower).to_bits();
        record[2] = best.upper.to_bits();
    }

    fn add(&self, shard: &mut Shard, key: &Key) -> Option<usize> {
        let size = HEADER + key.words.len();
        if shard.records.len() + size > shard.records.capacity() {
            let words = shard.records.capacity() + size.max(shard.records.capacity() / 2);
            let bytes = BYTES_PER_WORD * (words * SHARDS) as u64;
            if words <= u32::MAX as usize && self.budget.affords(self.reserved + bytes) {
                shard.records.reserve_exact(words - shard.records.len());
            } else {
                shard.forget_cheapest();
            }
        }
        let at = shard.records.len();
        (at + size <= shard.records.capacity()).then(|| {
            shard.records.extend([0, Known::NOTHING.lower.to_bits(), Known::NOTHING.upper.to_bits()]);
            shard.records.extend_from_slice(&key.words);
            shard
                .index
                .insert_unique(spread(key.hash as u32), (key.hash as u32, at as u32), |slot| spread(slot.0));
            at
        })
    }
}

impl Shard {
    #[inline(always)]
    fn find(&self, key: &Key) -> Option<usize> {
        let same = |&(hash, at): &(u32, u32)| {
            let record = &self.records[at as usize..];
            hash == key.hash as u32 && record[HEADER..HEADER + key_len(record)].iter().eq(&key.words)
        };
        self.index.find(spread(key.hash as u32), same).map(|slot| slot.1 as usize)
    }

    /// Forgets the cheaper half of the records.
    fn forget_cheapest(&mut self) {
        let mut slots: Vec<(u32, u32)> = self.index.drain().collect();
        let half = slots.len() / 2;
        if half > 0 {
            slots.select_nth_unstable_by_key(half, |slot| !worth(&self.records[slot.1 as usize..]));
        }
        slots.truncate(half);
        slots.sort_unstable_by_key(|slot| slot.1);
        let mut end = 0;
        for (hash, at) in slots {
            let record = at as usize..at as usize + HEADER + key_len(&self.records[at as usize..]);
            self.index.insert_unique(spread(hash), (hash, end as u32), |slot| spread(slot.0));
            self.records.copy_within(record.clone(), end);
            end += record.len();
        }
        self.records.truncate(end);
    }
}

#[inline(always)]
fn lock<'a>(shards: &'a [Mutex<Shard>], key: &Key) -> MutexGuard<'a, Shard> {
    shards[(key.hash >> 32) as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner)
}

/// The index reads both ends of a hash.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// 32 bits for the split, 26 for the length of the key, and 6 for the logarithm of the work.
fn header(key_len: usize, worth: u32, split: u32) -> u64 {
    u64::from(split) << 32 | (key_len as u64) << 6 | u64::from(worth)
}

fn key_len(record: &[u64]) -> usize {
    (record[0] as u32 >> 6) as usize
}

fn worth(record: &[u64]) -> u32 {
    record[0] as u32 % 64
}

fn known(record: &[u64]) -> Known {
    Known {
        lower: f64::from_bits(record[1]),
        upper: f64::from_bits(record[2]),
        split: (record[0] >> 32) as u32,
    }
}
