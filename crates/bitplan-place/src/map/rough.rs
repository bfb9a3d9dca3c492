//! The first bound on a map.

use bitplan_core::Budget;

use super::Map;
use super::area::Shape;
use crate::effort::Effort;

impl Map<'_> {
    /// The lesser of two quick bounds: by blocks, and by area.
    pub fn rough_bound(&self, budget: &Budget) -> Option<i64> {
        let effort = &mut Effort::unlimited(budget);
        self.bound_by_blocks(effort).into_iter().chain(self.bound_by_area(effort)).min()
    }

    /// The sum of the heaviest weights of plain blocks whose sites all conflict.
    fn bound_by_blocks(&self, effort: &mut Effort) -> Option<i64> {
        let mut bound = 0;
        self.ground.cliques(effort, |block| {
            let mut weights = block.flat_map(|run| run.among(&self.open)).map(self.weight);
            let mut most = 0;
            while most < self.heaviest
                && let Some(weight) = weights.next()
            {
                most = most.max(weight);
            }
            bound += most;
        })?;
        Some(bound)
    }

    /// It is worth finding only if its shape is larger than a block.
    pub fn bound_by_area(&self, effort: &mut Effort) -> Option<i64> {
        let (cols, stencil) = (self.ground.cols()?, self.ground.sure_stencil(effort)?);
        let shape = Shape::within(&stencil).filter(|shape| shape.cells() > self.ground.block_cells())?;
        (shape.most_units(&self.open, cols, effort)? as i64).checked_mul(self.heaviest)
    }
}
