//! Each reduction, bound and kernel by itself.

use bitplan_core::Budget;
use fastrand::Rng;

use super::cases::{self, best_value};
use super::for_all;
use crate::cover::Cover;
use crate::cut;
use crate::effort::Effort;
use crate::graph::Graph;
use crate::ground::Ground;
use crate::improve::improve;
use crate::lanes::Board;
use crate::reduce::reduce;
use crate::runs;
use crate::search::Search;
use crate::standing::{Finding, Standing};
use crate::sweep::{Outline, Strips, Sweeper};

pub(super) const SITES: usize = 48;

/// One thread, and half of the time an early stop.
pub(super) fn budget(rng: &mut Rng) -> Budget {
    let budget = Budget::default().with_threads(1);
    if rng.bool() { budget.with_polls(rng.u64(..40)) } else { budget }
}

/// The value of a layout, which must ascend and have no conflict.
pub(super) fn checked(graph: &Graph, layout: &[u32]) -> i64 {
    assert!(layout.is_sorted_by(|a, b| a < b));
    assert!(layout.iter().all(|&unit| graph.neighbours(unit).all(|other| !layout.contains(&other))));
    graph.value(layout)
}

/// Asserts that all of a finding is true. Returns whether it is a proof.
fn confirm(graph: &Graph, finding: &Finding) -> bool {
    let value = finding.layout.as_ref().map(|layout| checked(graph, layout));
    assert!(finding.bound.is_none_or(|bound| bound >= best_value(graph, graph.sites())));
    for (site, &ceiling) in graph.sites().zip(finding.ceilings.iter().flatten()) {
        let others = graph.sites().filter(|&other| !runs::contains(graph.near(site), other));
        assert!(ceiling >= graph.weight(site) + best_value(graph, others));
    }
    value.is_some() && value == finding.bound
}

pub(super) fn random_layout(graph: &Graph, rng: &mut Rng) -> Vec<u32> {
    let mut sites: Vec<_> = graph.sites().collect();
    rng.shuffle(&mut sites);
    graph.first_fit(sites.into_iter())
}

pub(super) fn local(graph: &Graph, mut layout: Vec<u32>) -> Vec<u32> {
    layout.sort();
    layout.iter().map(|id| graph.ids.binary_search(id).unwrap() as u32).collect()
}

#[test]
fn reductions_keep_the_best_value() {
    for_all(|rng| {
        let problem = cases::any(rng, SITES);
        let (_, graph) = cases::graph(&problem, rng);
        let mut reduced = graph.subset(&graph.sites().collect::<Vec<_>>(), &Budget::default()).unwrap();
        let (left, settled) = reduce(&mut reduced, &budget(rng).with_threads(rng.usize(1..=3)));
        let left: Vec<_> = left.ones().map(|site| site as u32).collect();
        assert_eq!(
            settled.gain + best_value(&reduced, left.iter().copied()),
            best_value(&graph, graph.sites())
        );

        let rest = reduced.first_fit(left.iter().copied().filter(|_| rng.bool()));
        let mut layout = reduced.to_ground(&rest);
        settled.complete(&mut layout);
        assert_eq!(checked(&graph, &local(&graph, layout)), settled.gain + reduced.value(&rest));
        !left.is_empty() && reduced.weights != graph.weights
    });
}

#[test]
fn a_cut_solves_a_bipartite_graph() {
    for_all(|rng| {
        let problem = cases::any(rng, SITES);
        let ((_, graph), budget) = (cases::graph(&problem, rng), budget(rng));
        let Some(finding) = cut::solve(&graph, &budget) else { return false };
        assert!(confirm(&graph, &finding) || budget.exhausted());
        graph.edges() > 0
    });
}

#[test]
fn two_layouts_combine_into_the_best_of_their_units() {
    for_all(|rng| {
        let problem = cases::any(rng, SITES);
        let (_, graph) = cases::graph(&problem, rng);
        let [a, b] = [0; 2].map(|_| random_layout(&graph, rng));
        let value =
            checked(&graph, &cut::combine(&graph, |site| graph.weight(site), &a, &b, &Budget::default()));
        assert_eq!(value, best_value(&graph, a.iter().chain(&b).copied()));
        value > graph.value(&a).max(graph.value(&b))
    });
}

#[test]
fn annealing_never_loses() {
    for_all(|rng| {
        let problem = cases::any(rng, SITES);
        let ((_, graph), budget) = (cases::graph(&problem, rng), budget(rng));
        let start = random_layout(&graph, rng);
        let value = checked(&graph, &improve(&graph, start.clone(), 20_000, rng, &budget));
        assert!(value >= graph.value(&start));
        value > graph.value(&start)
    });
}

#[test]
fn a_cover_bounds_the_graph_and_each_site() {
    for_all(|rng| {
        let problem = cases::any(rng, SITES);
        let ((_, graph), budget, mut cover) = (cases::graph(&problem, rng), budget(rng), Cover::new());
        let findings = [20_000, 200_000].map(|work| cover.tighten(&graph, work, rng, &budget));
        findings.iter().for_each(|finding| _ = confirm(&graph, finding));
        graph.edges() > 0 && findings[1].bound == Some(best_value(&graph, graph.sites()))
    });
}

#[test]
fn one_strip_is_exact() {
    for_all(|rng| {
        let problem = cases::any(rng, SITES);
        let (ground, graph) = cases::graph(&problem, rng);
        let finding = Sweeper::new().solve(&graph, &ground, 1 << 24, &budget(rng));
        finding.inspect(|finding| assert!(confirm(&graph, finding))).is_some()
    });
}

/// Strips of a random width, balanced a little.
fn strips(graph: &Graph, ground: &Ground, rng: &mut Rng) -> Option<Strips> {
    let unlimited = Budget::default();
    let mut effort = Effort::unlimited(&unlimited);
    let route = Outline::new(graph, ground, &mut effort)?.striped(graph, f64::from(rng.u32(1..=4)));
    let mut strips = Strips::new(graph, &[route], &mut effort)?;
    strips.balance(rng.u64(..200_000), &budget(rng));
    Some(strips)
}

#[test]
fn overlapping_strips_bound_the_graph_and_each_site() {
    for_all(|rng| {
        let problem = if rng.bool() { cases::plain(rng, 8, 7) } else { cases::any(rng, SITES) };
        let (ground, graph) = cases::graph(&problem, rng);
        let Some(strips) = strips(&graph, &ground, rng) else { return false };
        let (outlook, layout) = (strips.outlook(), Some(strips.decode(&graph, rng)));
        let (bound, ceilings) = (outlook.bound(), outlook.ceilings());
        let rules_out = ceilings.iter().any(|&ceiling| ceiling < bound);
        confirm(&graph, &Finding { layout, bound: Some(bound), ceilings: Some(ceilings) });
        rules_out
    });
}

#[test]
fn a_guided_sweep_is_exact_with_room_and_true_without() {
    for_all(|rng| {
        let problem = cases::plain(rng, 8, 7);
        let ((ground, graph), budget) = (cases::graph(&problem, rng), Budget::default());
        let Some(strips) = strips(&graph, &ground, rng) else { return false };
        let (outlook, optimum) = (strips.outlook(), best_value(&graph, graph.sites()));
        let sweep = |floor, work| outlook.sweep(floor, None, work, &budget).unwrap();
        assert!(confirm(&graph, &sweep(optimum - rng.i64(1..=2), 1 << 30)));
        assert_eq!(sweep(optimum, 1 << 30).bound, Some(optimum));
        !confirm(&graph, &sweep(0, rng.u64(..5_000)))
    });
}

#[test]
fn a_narrow_board_is_exact() {
    for_all(|rng| {
        let (long, short) = (rng.usize(1..=300), rng.usize(1..=6));
        let problem =
            if rng.bool() { cases::plain(rng, long, short) } else { cases::plain(rng, short, long) };
        let ((ground, graph), budget) = (cases::graph(&problem, rng), Budget::default());
        let board = Board::new(&ground, &graph.ids, &graph.weights);
        let Some(layout) = board.and_then(|board| board.solve(u64::MAX, &budget)) else { return false };
        let exact = Sweeper::new().solve(&graph, &ground, 1 << 30, &budget).unwrap();
        assert_eq!(Some(checked(&graph, &layout)), exact.bound);
        true
    });
}

#[test]
fn small_weights_give_the_same_value_in_narrow_lanes_as_in_wide_ones() {
    for_all(|rng| {
        let (rows, cols) = (rng.usize(14..=60), rng.usize(6..=13));
        let problem = cases::plain(rng, rows, cols);
        let ((ground, mut graph), heaviest) = (cases::graph(&problem, rng), rng.i64(1..=5));
        graph.weights.fill_with(|| rng.i64(1..=2 * heaviest).min(heaviest));
        let value = |factor: i64| {
            let weights: Vec<_> = graph.weights.iter().map(|weight| weight * factor).collect();
            Some(checked(
                &graph,
                &Board::new(&ground, &graph.ids, &weights)?.solve(u64::MAX, &Budget::default())?,
            ))
        };
        assert_eq!(value(1), value(100));
        value(1).is_some()
    });
}

#[test]
fn a_wide_board_gives_valid_layouts_and_a_true_bound() {
    for_all(|rng| {
        let (rows, cols) = (rng.usize(10..=18), rng.usize(10..=18));
        let problem = cases::plain(rng, rows, cols);
        let ((ground, graph), budget) = (cases::graph(&problem, rng), budget(rng));
        let Some(board) = Board::new(&ground, &graph.ids, &graph.weights) else { return false };
        let mut standing =
            Standing::new(&graph, board.improve(&random_layout(&graph, rng), 30_000, rng, &budget));
        checked(&graph, &standing.layout);
        board.tighten(rng.u64(..200_000), rng, &budget, |finding| {
            finding.layout.iter().for_each(|layout| _ = checked(&graph, layout));
            standing.accept(&graph, finding, &budget);
        });
        let exact = Sweeper::new().solve(&graph, &ground, 1 << 21, &Budget::default());
        exact
            .inspect(|exact| assert!(Some(standing.bound) >= exact.bound && standing.bound >= standing.value))
            .is_some()
    });
}

#[test]
fn a_search_that_is_short_of_work_stays_true_in_every_round() {
    for_all(|rng| {
        let problem = cases::plain(rng, 8, 8);
        let ((ground, graph), budget) = (cases::graph(&problem, rng), Budget::default().with_threads(1));
        let optimum = best_value(&graph, graph.sites());
        let floor = if rng.bool() { 0 } else { optimum + rng.i64(-2..=1) };
        let copy = graph.subset(&graph.sites().collect::<Vec<_>>(), &budget).unwrap();
        let (mut search, mut rounds) = (Search::new(copy, &[], &budget).unwrap(), 0);
        while search.bound() > search.value().max(floor) {
            search.advance(100 << rounds, floor, &ground, &budget);
            assert_eq!(checked(&graph, &local(&graph, search.layout())), search.value());
            assert!(search.bound() >= optimum);
            rounds += 1;
        }
        rounds > 2
    });
}
