//! The texts of a sheet, end to end in one buffer.
//!
//! Only recent texts are remembered, so that a million different ones cost no more each than a few.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

/// This many texts are remembered; then the memory starts afresh. It fits a core's own cache.
const RECENT: usize = 1 << 14;

#[derive(Clone, Debug)]
pub struct Pool {
    buffer: String,
    /// Text `i` is `buffer[ends[i]..ends[i + 1]]`.
    ends: Vec<usize>,
    by_hash: FxHashMap<u64, u32>,
}

impl Pool {
    /// The index of the empty text.
    pub const BLANK: u32 = 0;

    /// A pool in which each ASCII character has its code as its index, and needs no look-up.
    pub fn new() -> Self {
        let buffer = ('\u{1}'..='\u{7f}').collect();
        Self { buffer, ends: [0].into_iter().chain(0..=0x7f).collect(), by_hash: FxHashMap::default() }
    }

    /// The index of `text` without its outer spaces.
    #[inline]
    pub fn add(&mut self, text: &str) -> u32 {
        match *text.as_bytes() {
            [] => Self::BLANK,
            [byte] if byte.is_ascii_graphic() => byte.into(),
            _ => self.look_up(text.trim()),
        }
    }

    fn look_up(&mut self, text: &str) -> u32 {
        if text.len() < 2 {
            return text.bytes().next().map_or(Self::BLANK, u32::from);
        }
        let hash = FxBuildHasher.hash_one(text);
        if let Some(&index) = self.by_hash.get(&hash).filter(|&&index| self.text(index) == text) {
            return index;
        }
        if self.by_hash.len() == RECENT {
            self.by_hash.clear();
        }
        let index = self.ends.len() as u32 - 1;
        self.buffer.push_str(text);
        self.ends.push(self.buffer.len());
        self.by_hash.insert(hash, index);
        index
    }

    pub fn bytes(&self) -> usize {
        self.buffer.len() + size_of_val(&*self.ends)
    }

    pub fn text(&self, index: u32) -> &str {
        &self.buffer[self.ends[index as usize]..self.ends[index as usize + 1]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_come_back_trimmed_however_many_there_are() {
        let mut pool = Pool::new();
        assert_eq!([pool.add(" "), pool.add(" x"), pool.add("red")], [0, pool.add("x"), pool.add("red ")]);
        let indices: Vec<_> = (0..3 * RECENT).map(|n| pool.add(&format!(" {n}"))).collect();
        assert!(indices.iter().enumerate().all(|(n, &index)| pool.text(index) == n.to_string()));
    }
}
