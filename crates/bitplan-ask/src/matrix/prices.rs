//! What splits cost, and how far a given room reaches.
//!
//! Costs are whole numbers of the table's [`Scale`](bitplan_core::Scale), held in `f64`s, so their
//! sums are exact. No path puts a split twice, for the second time would rule nothing out.

/// What a path may still spend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Room {
    pub cost: f64,
    pub questions: u32,
}

impl Room {
    pub const ANY: Self = Self { cost: f64::INFINITY, questions: u32::MAX };

    /// What is left after one question.
    #[inline(always)]
    pub fn after(self, cost: f64) -> Self {
        Self { cost: self.cost - cost, questions: self.questions - u32::from(self.questions != u32::MAX) }
    }

    /// What there was before one question.
    pub fn before(self, cost: f64) -> Self {
        Self { cost: self.cost + cost, questions: self.questions.saturating_add(1) }
    }

    #[inline(always)]
    pub fn affords(self, cost: f64) -> bool {
        self.questions > 0 && cost <= self.cost
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Prices {
    /// By split.
    pub cost: Vec<f64>,
    pub cheapest: f64,
    pub dearest: f64,
    /// The least that 1, 2, 3 ... questions cost.
    least: Vec<f64>,
    /// The most ends that a plan of depth 0, 1, 2 ... has, until that is past counting.
    ends: Vec<u32>,
}

impl Prices {
    /// Takes each split's number, cost and leads, those with the most leads first.
    pub fn new(end: usize, splits: impl Iterator<Item = (usize, f64, usize)>) -> Self {
        let (mut cost, mut least, mut ends) =
            (vec![0.0; end], Vec::with_capacity(end), Vec::with_capacity(33));
        let mut most = 1u32;
        ends.push(most);
        for (split, price, arity) in splits {
            cost[split] = price;
            least.push(price);
            if most < u32::MAX {
                most = most.saturating_mul(arity as u32);
                ends.push(most);
            }
        }
        least.sort_unstable_by(f64::total_cmp);
        let (cheapest, dearest) = (*least.first().unwrap_or(&0.0), *least.last().unwrap_or(&0.0));
        (1..least.len()).for_each(|at| least[at] += least[at - 1]);
        Self { cost, cheapest, dearest, least, ends }
    }

    #[inline(always)]
    pub fn are_equal(&self) -> bool {
        self.cheapest == self.dearest
    }

    /// The most questions on a path within `room`.
    #[inline(always)]
    pub fn depth(&self, room: Room) -> u32 {
        let affordable = match self.dearest {
            1.0 if self.are_equal() => self.least.len().min(room.cost as usize),
            _ => self.least.partition_point(|&least| least <= room.cost),
        };
        room.questions.min(affordable as u32)
    }

    /// Whether any `questions` questions are within `room`.
    #[inline(always)]
    pub fn surely_fit(&self, questions: u32, room: Room) -> bool {
        questions <= room.questions && f64::from(questions) * self.dearest <= room.cost
    }

    /// The most ends that a plan of this depth has.
    #[inline(always)]
    pub fn ends(&self, depth: u32) -> u32 {
        self.ends[(depth as usize).min(self.ends.len() - 1)]
    }
}
