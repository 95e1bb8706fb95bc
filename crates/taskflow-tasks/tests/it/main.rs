//! On random flows, the prompts, `advance` and the analysis agree on what can happen.

#![allow(clippy::unwrap_used, clippy::disallowed_methods)]

mod clones;
mod index;
mod review;
mod team;

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use proptest::prelude::*;
use proptest::test_runner::{Config as Cases, RngSeed};
use taskflow_compose::{Options, compose};
use taskflow_fs::Root;
use taskflow_resolve::{Registry, Selection};
use taskflow_schema::{Agent, Config, Edge, EdgeHandover, Flow, HandoverMode, Status};
use taskflow_tasks::{Advance, NewTask, Tasks};

const AGENTS: [&str; 3] = ["custom:a", "custom:b", "custom:c"];
const STATUSES: [&str; 4] = ["open", "one", "two", "end"];

/// An edge as indexes: from, to, status, and whether it is `auto`.
type Arrow = (usize, usize, usize, bool);

fn registry(arrows: &[Arrow]) -> Registry {
    let mut flow =
        Flow::new("custom:f".parse().unwrap(), "F", AGENTS.map(|id| id.parse().unwrap()));
    flow.statuses = STATUSES.map(|id| Status::new(id.parse().unwrap(), id)).into();
    flow.statuses[3].terminal = true;
    for &(from, to, on, auto) in arrows {
        let mut edge = Edge::new(
            AGENTS[from].parse().unwrap(),
            if on == 3 { "end" } else { AGENTS[to] },
            STATUSES[on].parse().ok(),
        );
        let mut handover = EdgeHandover::default();
        handover.mode = if auto { HandoverMode::Auto } else { HandoverMode::Gated };
        edge.handover = (on != 3).then_some(handover);
        flow.edges.push(edge);
    }
    let agents = AGENTS.map(|id| {
        let mut agent = Agent::new(id.parse().unwrap(), id, []);
        agent.body = Some("Work.".to_owned());
        agent
    });
    Registry::builder().project(agents.into_iter().collect()).define(flow).build().unwrap()
}

/// The status, and the agent that set it.
type Situation = (&'static str, Option<&'static str>);

/// Tries every move in every situation that `advance` can reach, checking it against the
/// prompts. Gives the moves that do not rest on the entry agent's standing turn.
fn explore(registry: &Registry) -> BTreeMap<Situation, BTreeSet<Situation>> {
    let folder = tempfile::tempdir().unwrap();
    let root = Root::open(camino::Utf8Path::from_path(folder.path()).unwrap()).unwrap();
    let (mut config, now, flows) =
        (Config::default(), SystemTime::UNIX_EPOCH, ["custom:f".parse().unwrap()]);
    config.enforce_gates = false;
    let tasks = Tasks::new(&root, registry, &config);
    let mut new = NewTask::new("t");
    new.flow = Some("f");
    tasks.create(&new, now).unwrap();

    let prompt = |agent| {
        compose(registry, registry.find_agent(agent).unwrap(), &Options::default().in_flows(&flows))
            .unwrap()
            .into_text()
    };
    let folder = root.path().join(".taskflow/tasks/t/events");
    let save = || -> Vec<_> {
        let paths = fs_err::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (fs_err::read(&path).unwrap(), path)).collect()
    };
    let restore = |events: &[(Vec<u8>, std::path::PathBuf)]| {
        save().into_iter().for_each(|(_, path)| fs_err::remove_file(path).unwrap());
        events.iter().for_each(|(bytes, path)| fs_err::write(path, bytes).unwrap());
    };
    let mut graph = BTreeMap::new();
    let mut pending: Vec<(Situation, _)> = vec![(("open", None), save())];
    while let Some((here @ (status, mover), file)) = pending.pop() {
        if graph.contains_key(&here) {
            continue;
        }
        let mut onward = BTreeSet::new();
        for (agent, to) in AGENTS.into_iter().flat_map(|agent| STATUSES.map(|to| (agent, to))) {
            let offered = prompt(agent)
                .lines()
                .filter(|line| line.ends_with(&format!("--to {to}`")))
                .any(|line| {
                    let from = line.split(": ").next().unwrap();
                    from.contains(&format!("`{status}`"))
                        || (from.contains("any status") && status != "end")
                });
            let moved = tasks.advance("t", &Advance::by(agent).to(to), now);
            assert_eq!(moved.is_ok(), offered, "{agent}: {status} -> {to}");
            let Ok(report) = moved else { continue };

            let handed = |from, on: &str, to: &str| {
                prompt(from).lines().any(|line| {
                    line.starts_with(&format!("- On `{on}`"))
                        && line.contains(&format!("to `{to}`"))
                })
            };
            let due: BTreeSet<_> = report
                .next
                .iter()
                .filter(|next| next.mode.is_some())
                .map(|next| next.agent.as_str())
                .collect();
            assert_eq!(due, AGENTS.into_iter().filter(|other| handed(agent, to, other)).collect());
            if report.warnings.iter().all(|warning| warning.code == "gate-closed") {
                pending.push(((to, Some(agent)), save()));
                if mover.is_none_or(|mover| handed(mover, status, agent)) {
                    onward.insert((to, Some(agent)));
                }
            }
            restore(&file);
        }
        graph.insert(here, onward);
        if let Some((_, next)) =
            pending.iter().rfind(|(situation, _)| !graph.contains_key(situation))
        {
            restore(next);
        }
    }
    graph
}

fn can_finish(graph: &BTreeMap<Situation, BTreeSet<Situation>>) -> bool {
    let mut finishing: BTreeSet<_> = graph.keys().filter(|(status, _)| *status == "end").collect();
    for _ in graph {
        finishing.extend(
            graph
                .iter()
                .filter(|(_, onward)| onward.iter().any(|next| finishing.contains(next)))
                .map(|(here, _)| here)
                .collect::<Vec<_>>(),
        );
    }
    finishing.len() == graph.len()
}

proptest! {
    #![proptest_config(Cases { cases: 64, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Cases::default() })]

    #[test]
    fn prompts_advance_and_analysis_agree(
        extra in prop::collection::vec((0..3_usize, 0..3_usize, 1..4_usize, any::<bool>()), 0..4),
        chain in (1..3_usize, 1..3_usize, any::<bool>()),
    ) {
        // A chain reaches every agent, so that no other warning stands in for a dead end.
        let arrows = [vec![(0, 1, chain.0, chain.2), (1, 2, chain.1, true)], extra].concat();
        let registry = registry(&arrows);
        let warnings = registry.analyze(&Selection::default());
        let dead_end = warnings.iter().any(|warning| warning.code == "dead-end");
        prop_assert_eq!(dead_end, !can_finish(&explore(&registry)), "{:?}", warnings);
    }
}
