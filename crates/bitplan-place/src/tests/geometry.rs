//! What depends on where the sites lie: their conflicts, the checker's bands, and the bounds by area and blocks.

use bitplan_core::Budget;
use fastrand::Rng;

use super::cases::{self, best_value};
use super::for_all;
use super::methods::{SITES, budget, checked, local, random_layout};
use crate::check::{Fault, verify};
use crate::coarse::Coarse;
use crate::effort::Effort;
use crate::map::Map;
use crate::{Frame, Grid, Problem, Sites, Spacing, runs};

#[test]
fn the_ground_has_the_conflicts_that_the_checker_finds() {
    for_all(|rng| {
        let problem = Problem { values: None, ..cases::any(rng, SITES) };
        let (ground, graph) = cases::graph(&problem, rng);
        let open = ground.open(&problem.fixed, &Budget::default()).unwrap();
        let id = |site: u32| ground.id(graph.ids[site as usize]);
        for a in graph.sites() {
            assert_eq!(open[graph.ids[a as usize] as usize], verify(&problem, &[id(a)]).is_ok());
            for b in graph.sites() {
                assert_eq!(
                    runs::contains(graph.near(a), b),
                    a == b || cases::conflict(&problem, id(a), id(b))
                );
            }
        }
        graph.edges() > 0
    });
}

#[test]
fn no_column_is_lost_between_two_turns_round_the_earth() {
    for cols in 2..200 {
        let frame = Frame::Ellipsoid { longitude: 0.0, step: 25.0, latitudes: vec![90.0] };
        let mut problem = Problem::new(Sites::Grid(Grid { rows: 1, cols, free: (0..cols).collect(), frame }));
        problem.spacings.push(Spacing::circle(1.0));
        let (_, graph) = cases::graph(&problem, &mut Rng::with_seed(1));
        assert_eq!(graph.edges(), cols * (cols - 1), "all {cols} cells are the pole");
    }
}

#[test]
fn the_checker_finds_a_conflict_in_whichever_band_it_is() {
    for_all(|rng| {
        let problem = Problem { values: None, fixed: vec![], ..cases::any(rng, 10 * SITES) };
        let (ground, graph) = cases::graph(&problem, rng);
        let mut layout = random_layout(&graph, rng);
        let ids = |layout: &[u32]| {
            let mut ids: Vec<_> = graph.to_ground(layout).into_iter().map(|site| ground.id(site)).collect();
            ids.sort();
            ids
        };
        assert_eq!(verify(&problem, &ids(&layout)), Ok(layout.len() as f64));
        // One site too many, which conflicts with just one unit.
        let others: Vec<_> = graph.sites().filter(|site| !layout.contains(site)).collect();
        let Some(extra) = rng.choice(others) else { return false };
        let rivals: Vec<_> = graph.neighbours(extra).filter(|site| layout.contains(site)).collect();
        let rival = rng.choice(&rivals).unwrap();
        layout.retain(|unit| unit == rival || !rivals.contains(unit));
        layout.push(extra);
        assert!(matches!(verify(&problem, &ids(&layout)), Err(Fault::Conflict(..))));
        layout.len() > 20
    });
}

#[test]
fn the_area_bounds_every_layout() {
    for_all(|rng| {
        let rows = rng.usize(1..=8);
        let grid = cases::grid(rng, rows, 64 / rows);
        let problem = cases::spaced(grid, 1.0..6.0, rng);
        let (ground, graph) = cases::graph(&problem, rng);
        let (budget, heaviest) = (Budget::default(), graph.heaviest());
        let weight = |site| graph.weights[graph.ids.binary_search(&site).unwrap()];
        let map =
            Map { ground: &ground, open: ground.open(&[], &budget).unwrap(), weight: &weight, heaviest };
        let best = best_value(&graph, graph.sites());
        assert!(map.rough_bound(&budget).unwrap() >= best);
        map.bound_by_area(&mut Effort::unlimited(&budget)).inspect(|&bound| assert!(bound >= best)).is_some()
    });
}

#[test]
fn blocks_give_layouts_and_bounds() {
    for_all(|rng| {
        let (rows, cols) = (rng.usize(8..=20), rng.usize(8..=20));
        let mut grid = cases::grid(rng, rows, cols);
        (0..rows * cols).for_each(|cell| grid.free.set(cell, rng.usize(..rows * cols) < 40));
        let problem = cases::spaced(grid, 3.0..12.0, rng);
        let (ground, graph) = cases::graph(&problem, rng);
        let weight = |site| graph.weights[graph.ids.binary_search(&site).unwrap()];
        let open = ground.open(&[], &Budget::default()).unwrap();
        let map = Map { ground: &ground, open, weight: &weight, heaviest: graph.heaviest() };
        let Some(mut coarse) = Coarse::new(&map, rng.u64(..)).filter(|_| graph.len() <= 64) else {
            return false;
        };
        let (mut layout, best, mut bounded) = (vec![], best_value(&graph, graph.sites()), false);
        while !coarse.is_done() {
            let before = map.value(&layout);
            let bound = coarse.round(&map, &mut layout, rng.i64(0..=best), &budget(rng));
            assert!(checked(&graph, &local(&graph, layout.clone())) >= before && layout.is_sorted());
            assert!(bound.is_none_or(|bound| bound >= best));
            bounded |= bound.is_some_and(|bound| bound < graph.weights.iter().sum());
        }
        bounded
    });
}
