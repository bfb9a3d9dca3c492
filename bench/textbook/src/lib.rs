//! What the textbook programs share. They trust their input: the benchmarks generate it.

/// Prints `solve(first, second, rows)` for each dataset of a contest file on standard input.
/// A dataset is two numbers, of which `row_count` picks one, and then that many words.
pub fn judge(row_count: fn(usize, usize) -> usize, mut solve: impl FnMut(usize, usize, &[&str]) -> i32) {
    let text = std::io::read_to_string(std::io::stdin()).expect("text on standard input");
    let mut words = text.split_ascii_whitespace();
    let mut answers = String::new();
    while let (Some(Ok(first @ 1..)), Some(Ok(second))) =
        (words.next().map(str::parse), words.next().map(str::parse))
    {
        let rows: Vec<_> = words.by_ref().take(row_count(first, second)).collect();
        answers += &format!("{}\n", solve(first, second, &rows));
    }
    print!("{answers}");
}
