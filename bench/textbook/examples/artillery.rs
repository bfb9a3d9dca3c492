//! Artillery Position as it is taught: the best count for each pair of patterns in the last two rows.

const NONE: i32 = -1;

fn most_units(cols: usize, rows: &[&str]) -> i32 {
    let patterns: Vec<u32> = (0..1 << cols).filter(|units| units & (units >> 1 | units >> 2) == 0).collect();
    let n = patterns.len();
    // Entry `last * n + before` is for the patterns in the last row and in the one before it.
    let (mut best, mut next) = (vec![NONE; n * n], vec![NONE; n * n]);
    best[0] = 0;
    for row in rows {
        let mountains = row.bytes().fold(0, |bits, cell| bits << 1 | u32::from(cell == b'H'));
        next.fill(NONE);
        for (&new, next) in patterns.iter().zip(next.chunks_mut(n)).filter(|(new, _)| *new & mountains == 0) {
            for ((&last, best), next) in patterns.iter().zip(best.chunks(n)).zip(next) {
                if new & last != 0 {
                    continue;
                }
                let mut most = NONE;
                for (&before, &count) in patterns.iter().zip(best) {
                    if new & before == 0 && count > most {
                        most = count;
                    }
                }
                if most != NONE {
                    *next = most + new.count_ones() as i32;
                }
            }
        }
        std::mem::swap(&mut best, &mut next);
    }
    best.into_iter().max().unwrap_or(0)
}

fn main() {
    bitplan_textbook::judge(|rows, _| rows, |_, cols, rows| most_units(cols, rows));
}
