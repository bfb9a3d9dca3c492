//! The sizes at which one method hands over to the next. None of them affects what is true; tests
//! shrink them so that every method runs on tables small enough for brute force.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    /// The work of the first round. Each round doubles it.
    pub first_round: u64,
    /// Attempts of at least this much work run on all threads.
    pub threaded_work: u64,
    /// A set's worst case goes into the memo if it took this much work.
    pub worth_keeping: u64,
    /// Rows times splits, above which the splits are thinned out.
    pub most_cells: usize,
    /// With more rows than this, an average is improved piece by piece.
    pub most_rows: usize,
    /// The most rows in such a piece.
    pub piece_rows: usize,
}

impl Tuning {
    pub const USUAL: Self = Self {
        first_round: 1 << 18,
        threaded_work: 1 << 21,
        worth_keeping: 1000,
        most_cells: 1 << 28,
        most_rows: 1 << 14,
        piece_rows: 256,
    };

    /// The work of each round in turn. The last would take years, so they run out only when none has anything
    /// to do, as when all pieces of a thinned table are proved.
    pub fn rounds(&self) -> impl Iterator<Item = u64> {
        std::iter::successors(Some(self.first_round), |work| Some(2 * work))
            .take_while(|&work| work < 1 << 56)
    }
}
