//! Bundle expansion against a naive model, and at a depth that the model could not reach.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use taskflow_resolve::Registry;
use taskflow_schema::{Bundle, Diagnostics, HarnessSet, Module, ModuleId, Section};

/// Each module's members, by index. One with none is a section.
type Graph = [Vec<usize>];

fn id(index: usize) -> ModuleId {
    format!("custom:m{index}").parse().unwrap()
}

fn build(graph: &Graph) -> Result<Registry, Diagnostics> {
    let modules = graph.iter().enumerate().map(|(index, members)| match members[..] {
        [] => Module::new(id(index), "Leaf", Section::new("Text")),
        _ => Module::new(id(index), "Bundle", Bundle::new(members.iter().copied().map(id))),
    });
    Registry::builder().project(modules.collect()).build()
}

/// Every path from `node` down, depth first, with no regard for what has been seen.
fn paths(graph: &Graph, trail: &[usize], node: usize) -> Vec<(usize, Vec<usize>)> {
    let inner = [trail, &[node]].concat();
    let members = graph[node].iter().filter(|_| !trail.contains(&node));
    let below = members.flat_map(|member| paths(graph, &inner, *member));
    std::iter::once((node, trail.to_vec())).chain(below).collect()
}

fn graphs(size: usize) -> impl Strategy<Value = Vec<Vec<usize>>> {
    prop::collection::vec(prop::collection::vec(0..size, 0..4), size)
}

proptest! {
    #![proptest_config(Config {
        cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn expansion_keeps_the_first_occurrence_of_each_id(
        mut graph in graphs(9),
        roots in prop::collection::vec(0..9_usize, 1..4),
    ) {
        for (index, members) in graph.iter_mut().enumerate() {
            members.retain(|member| *member > index);
        }
        let mut expected = Vec::new();
        for (node, trail) in roots.iter().flat_map(|root| paths(&graph, &[], *root)) {
            if expected.iter().all(|(earlier, _)| *earlier != id(node)) {
                expected.push((id(node), trail.into_iter().map(id).collect::<Vec<_>>()));
            }
        }

        let registry = build(&graph)?;
        let roots: Vec<_> = roots.into_iter().map(id).collect();
        let parts = registry.expand(&roots, HarnessSet::ALL);
        let found = parts.iter().map(|part| (part.module.unwrap().id.clone(), part.trail.bundles()));
        prop_assert_eq!(found.collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_cycle_is_refused_with_a_path_that_exists(mut graph in graphs(6), leaves in 0..6_usize) {
        graph[..leaves].fill(Vec::new());
        let mut walks = (0..graph.len()).flat_map(|root| paths(&graph, &[], root));
        let has_cycle = walks.any(|(node, trail)| trail.contains(&node));

        let problems = build(&graph).err();
        prop_assert_eq!(problems.is_some(), has_cycle);
        for problem in problems.into_iter().flatten() {
            let (_, path) = problem.message.split_once(": custom:m").unwrap();
            let path: Vec<usize> = path.split(" -> custom:m").map(|n| n.parse().unwrap()).collect();
            prop_assert!(path.len() > 1 && path.first() == path.last());
            prop_assert!(path.windows(2).all(|pair| graph[pair[0]].contains(&pair[1])));
        }
    }
}

/// Recursion would overflow the stack, and following each reference would take 2^30,000 steps.
#[test]
fn a_deep_chain_that_lists_each_link_twice() {
    let chain: Vec<_> =
        std::iter::once(Vec::new()).chain((0..30_000).map(|before| vec![before; 2])).collect();
    let registry = build(&chain).unwrap();
    let parts = registry.expand([&id(30_000)], HarnessSet::ALL);
    assert_eq!(parts.len(), 30_001);
    assert_eq!(parts[30_000].module.unwrap().id, id(0));
    assert_eq!(parts[30_000].trail.bundles().len(), 30_000);
    assert_eq!(parts[30_000].trail.abridged(), ((1..=16).rev().map(id).collect(), 29_984));
    assert_eq!(parts[16].trail.abridged(), (parts[16].trail.bundles(), 0));
}

#[test]
fn a_long_ring_is_one_error() {
    let ring: Vec<_> = (1..=30_000).map(|next| vec![next % 30_000]).collect();
    let problems = build(&ring).map(drop).unwrap_err();
    assert_eq!(problems.len(), 1);
    assert_eq!(problems[0].message.matches(" -> ").count(), 30_000);
}
