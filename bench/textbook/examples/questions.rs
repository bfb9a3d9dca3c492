//! Twenty Questions as it is taught: a table over all partial assignments of the features.
//!
//! An assignment is a number in base 3, where digit 2 means "not asked". Answering lowers a digit,
//! so counts are filled in from small numbers to large, and depths are found from the largest down.

struct Assignments {
    /// The powers of 3, one per feature.
    places: Vec<usize>,
    /// The objects that match each assignment.
    count: Vec<u16>,
    /// The questions still needed, or 0 if not known yet.
    depth: Vec<u8>,
}

impl Assignments {
    fn new(features: usize, objects: &[&str]) -> Self {
        let places: Vec<usize> = (0..features as u32).map(|feature| 3usize.pow(feature)).collect();
        let mut count = vec![0; 3usize.pow(features as u32)];
        for object in objects {
            count[usize::from_str_radix(object, 3).expect("bits")] = 1;
        }
        for &place in &places {
            for block in count.chunks_exact_mut(3 * place) {
                let (answered, open) = block.split_at_mut(2 * place);
                let (no, yes) = answered.split_at(place);
                open.iter_mut().zip(no.iter().zip(yes)).for_each(|(open, (no, yes))| *open = no + yes);
            }
        }
        Self { places, depth: vec![0; count.len()], count }
    }

    fn depth(&mut self, assignment: usize, open: u32) -> u8 {
        if self.count[assignment] <= 2 {
            return self.count[assignment] as u8 - 1;
        }
        if self.depth[assignment] == 0 {
            let (mut best, mut left) = (u8::MAX, open);
            while left != 0 {
                let feature = left.trailing_zeros();
                left &= left - 1;
                let place = self.places[feature as usize];
                let (no, yes, open) = (assignment - 2 * place, assignment - place, open ^ 1 << feature);
                if self.count[no] > 0 && self.count[yes] > 0 {
                    best = best.min(1 + self.depth(no, open).max(self.depth(yes, open)));
                }
            }
            self.depth[assignment] = best;
        }
        self.depth[assignment]
    }
}

fn main() {
    bitplan_textbook::judge(
        |_, objects| objects,
        |features, _, objects| {
            let mut assignments = Assignments::new(features, objects);
            assignments.depth(assignments.count.len() - 1, (1 << features) - 1).into()
        },
    );
}
