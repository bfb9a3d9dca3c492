//! `identify worst|average TABLE.csv` prints the best depth for distinct objects with 0/1 columns.
//!
//! Branch and bound as it is taught: a memo over sets of objects, the most even question first, and
//! the bound that a set needs at least the depth of a balanced tree.

use rustc_hash::FxHashMap;

struct Search<const WORDS: usize> {
    /// For each question, the objects that say yes.
    yes: Vec<[u64; WORDS]>,
    /// A lower and an upper bound for each set.
    memo: FxHashMap<[u64; WORDS], (u32, u32)>,
}

fn balanced_total(objects: u32) -> u32 {
    let full = objects.next_power_of_two();
    objects * (full.ilog2() + 1) - full
}

impl<const WORDS: usize> Search<WORDS> {
    /// The `questions` that split a set, each after the size of its larger side, most even first.
    fn splits(&self, set: &[u64; WORDS], size: u32, questions: &[(u32, usize)]) -> Vec<(u32, usize)> {
        let yeses =
            |question: usize| set.iter().zip(&self.yes[question]).map(|(a, b)| (a & b).count_ones()).sum();
        let larger = |yeses: u32| yeses.max(size - yeses);
        let mut splits: Vec<_> =
            questions.iter().map(|&(_, question)| (larger(yeses(question)), question)).collect();
        splits.retain(|split| split.0 < size);
        splits.sort_by_key(|split| split.0);
        splits
    }

    /// The two sides of a split, the larger first.
    fn sides(&self, set: &[u64; WORDS], (larger, question): (u32, usize)) -> [[u64; WORDS]; 2] {
        let yes: [u64; WORDS] = std::array::from_fn(|at| set[at] & self.yes[question][at]);
        let no = std::array::from_fn(|at| set[at] ^ yes[at]);
        if yes.iter().map(|word| word.count_ones()).sum::<u32>() == larger { [yes, no] } else { [no, yes] }
    }

    fn known(&self, set: &[u64; WORDS]) -> (u32, u32) {
        self.memo.get(set).copied().unwrap_or((0, u32::MAX))
    }

    fn fits(&mut self, set: &[u64; WORDS], size: u32, depth: u32, questions: &[(u32, usize)]) -> bool {
        if size <= depth + 1 {
            return true;
        }
        let (lower, upper) = self.known(set);
        if depth < lower.max(size.next_power_of_two().ilog2()) || depth >= upper {
            return depth >= upper;
        }
        let splits = self.splits(set, size, questions);
        let mut small_enough = splits.iter().take_while(|split| split.0.next_power_of_two().ilog2() < depth);
        let fits = small_enough.any(|&split| {
            let [large, small] = self.sides(set, split);
            self.fits(&large, split.0, depth - 1, &splits)
                && self.fits(&small, size - split.0, depth - 1, &splits)
        });
        self.memo.insert(*set, if fits { (lower, depth) } else { (depth + 1, upper) });
        fits
    }

    /// The least total depth if that is under `limit`, else a bound of at least `limit`.
    fn total(&mut self, set: &[u64; WORDS], size: u32, mut limit: u32, questions: &[(u32, usize)]) -> u32 {
        if size <= 3 {
            return balanced_total(size);
        }
        let (lower, mut upper) = self.known(set);
        let lower = lower.max(balanced_total(size));
        if lower >= limit.min(upper) {
            return lower;
        }
        let splits = self.splits(set, size, questions);
        let mut least = u32::MAX;
        for &split in &splits {
            let mut total = size + balanced_total(split.0) + balanced_total(size - split.0);
            if total >= limit || upper == lower {
                least = least.min(total);
                break;
            }
            let [large, small] = self.sides(set, split);
            let large_floor = self.known(&large).0.max(balanced_total(split.0));
            total =
                size + self.total(&small, size - split.0, limit.saturating_sub(size + large_floor), &splits);
            total += match total + large_floor < limit {
                true => self.total(&large, split.0, limit - total, &splits),
                false => large_floor,
            };
            least = least.min(total);
            if total < limit {
                (upper, limit) = (total, total);
            }
        }
        self.memo.insert(*set, (lower.max(least), upper));
        lower.max(least)
    }
}

fn solve<const WORDS: usize>(objective: &str, rows: &[Vec<bool>]) -> f64 {
    let set = |holds: &dyn Fn(&[bool]) -> bool| {
        let mut set = [0; WORDS];
        rows.iter().enumerate().for_each(|(at, row)| set[at / 64] |= u64::from(holds(row)) << (at % 64));
        set
    };
    let questions: Vec<_> = (0..rows[0].len()).map(|question| (0, question)).collect();
    let yes = questions.iter().map(|&(_, question)| set(&|row| row[question])).collect();
    let (mut search, all, size) =
        (Search { yes, memo: FxHashMap::default() }, set(&|_| true), rows.len() as u32);
    match objective {
        "average" => f64::from(search.total(&all, size, u32::MAX, &questions)) / f64::from(size),
        _ => (0..size).find(|&depth| search.fits(&all, size, depth, &questions)).unwrap_or(size).into(),
    }
}

fn main() -> std::io::Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let text = std::fs::read_to_string(&arguments[2])?;
    let row = |line: &str| line.split(',').skip(1).map(|cell| cell == "1").collect();
    let rows: Vec<Vec<bool>> = text.lines().skip(1).map(row).collect();
    let solve = match rows.len() {
        ..=256 => solve::<4>,
        257..=1024 => solve::<16>,
        _ => solve::<80>,
    };
    println!("{}", solve(&arguments[1], &rows));
    Ok(())
}
