//! Merges rows that no split tells apart, and settles which of the rest must be told apart.

use rustc_hash::FxHashMap;

use crate::matrix::bits::{count, insert};
use crate::matrix::{Labels, Layout};

/// Rows with several answers are compared with the others this many times in all, at most. Those
/// that are left over count as loose, which only weakens bounds.
const MOST_COMPARISONS: usize = 1 << 25;

/// The rows of a matrix, in order, each as the given rows that it stands for.
#[derive(Debug, Default)]
pub(super) struct Merged {
    members: Vec<u32>,
    starts: Vec<u32>,
}

impl Merged {
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn members(&self, row: usize) -> &[u32] {
        &self.members[self.starts[row] as usize..self.starts[row + 1] as usize]
    }
}

/// Takes each row's leads and object. Rows with the same leads become one if `merge` allows it.
///
/// If these are of several objects, the row gets a label of its own: any row that is separable from
/// it is separable from a row of another object.
pub(super) fn label<'a>(
    leads_of: impl Fn(usize) -> &'a [u64],
    objects: &[u32],
    merge: bool,
) -> (Merged, Labels) {
    let mut firsts = FxHashMap::with_capacity_and_hasher(objects.len(), Default::default());
    let first_of: Vec<usize> = (0..objects.len())
        .map(|row| if merge { *firsts.entry(leads_of(row)).or_insert(row) } else { row })
        .collect();
    let mut owners: Vec<Option<u32>> = objects.iter().copied().map(Some).collect();
    for (row, &first) in first_of.iter().enumerate() {
        owners[first].take_if(|owner| *owner != objects[row]);
    }
    let mut variants = FxHashMap::<u32, u32>::default();
    for row in (0..objects.len()).filter(|&row| first_of[row] == row) {
        owners[row].inspect(|&owner| *variants.entry(owner).or_default() += 1);
    }
    owners.iter_mut().for_each(|owner| _ = owner.take_if(|owner| variants.get(owner) == Some(&1)));

    let place = |row: u32| (owners[first_of[row as usize]], first_of[row as usize] as u32);
    let mut members: Vec<(_, u32)> = (0..objects.len() as u32).map(|row| (place(row), row)).collect();
    members.sort_unstable();
    let (mut starts, mut labels) = (vec![0], Labels::default());
    for label in members.chunk_by(|a, b| a.0.0 == b.0.0) {
        for row in label.chunk_by(|a, b| a.0 == b.0) {
            starts.push(starts[starts.len() - 1] + row.len() as u32);
        }
        let end = starts.len() - 1;
        match label[0].0.0 {
            None => labels.singles = end,
            Some(_) => labels.ends.resize(end - labels.singles, end as u32),
        }
    }
    (Merged { members: members.into_iter().map(|member| member.1).collect(), starts }, labels)
}

/// Finds few rows to call loose, so that all others with different labels are rivals. Returns whether
/// every row takes one lead of each split.
///
/// Two such sharp rows are rivals as they stand if they were `merged`, for they differ in some split.
pub(super) fn loosen(labels: &mut Labels, layout: &Layout, by_row: &[u64], merged: bool) -> bool {
    let rows: Vec<&[u64]> = by_row.chunks_exact(layout.planes.max(1)).collect();
    let splits = layout.splits().count();
    let (mut firm, mut vague): (Vec<usize>, Vec<usize>) =
        (0..rows.len()).partition(|&row| merged && count(rows[row]) == splits);
    let sharp = vague.is_empty();
    vague.sort_by_cached_key(|&row| count(rows[row]));
    let mut comparisons = 0;
    for row in vague {
        comparisons += firm.len();
        let apart =
            |&other: &usize| labels.of(row) == labels.of(other) || layout.separates(rows[row], rows[other]);
        if comparisons <= MOST_COMPARISONS && firm.iter().all(apart) {
            firm.push(row);
        } else {
            labels.loose.resize(rows.len().div_ceil(64), 0);
            insert(&mut labels.loose, row);
        }
    }
    sharp
}
