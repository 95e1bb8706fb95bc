//! Diagrams of flows that are built in code.

#![allow(clippy::unwrap_used)]

mod pictures;

use insta::assert_snapshot;
use taskflow_resolve::Registry;
use taskflow_schema::{Agent, Edge, EdgeHandover, Flow, HandoverMode};
use taskflow_view::Diagram;

/// Ends a script, a comment, a string and a line, in every notation.
const HOSTILE: &str =
    "</script><!-- \"a\" 'b' \\ --> ]]> &amp; %%{init}%% |x| `y`\n\u{1b}@@model@@";

/// The flow `custom:f` of `agents` agents, called `custom:a0` and so on.
fn flow(agents: usize) -> Flow {
    let ids = (0..agents).map(|index| format!("custom:a{index}").parse().unwrap());
    Flow::new("custom:f".parse().unwrap(), "Flow", ids)
}

fn connect(
    flow: &mut Flow,
    from: usize,
    to: usize,
    mode: Option<HandoverMode>,
    when: Option<&str>,
) {
    let mut edge = Edge::new(flow.agents[from].clone(), flow.agents[to].as_str(), None);
    edge.handover = mode.map(|mode| {
        let mut handover = EdgeHandover::default();
        (handover.mode, handover.when) = (mode, when.map(str::to_owned));
        handover
    });
    flow.edges.push(edge);
}

fn registry(flow: Flow) -> Registry {
    let agents = flow.agents.iter().map(|id| {
        let mut agent = Agent::new(id.clone(), &flow.title, []);
        agent.body = Some(flow.title.clone());
        agent
    });
    agents
        .fold(Registry::builder(), |builder, agent| builder.define(agent))
        .define(flow)
        .build()
        .unwrap()
}

fn diagram(flow: Flow) -> Diagram {
    let registry = registry(flow);
    Diagram::new(&registry, registry.find_routes("f").unwrap())
}

fn hostile_flow() -> Flow {
    let mut flow = flow(3);
    flow.title = HOSTILE.to_owned();
    connect(&mut flow, 0, 1, Some(HandoverMode::Auto), Some(HOSTILE));
    connect(&mut flow, 1, 1, Some(HandoverMode::Gated), None);
    connect(&mut flow, 1, 2, None, None);
    flow
}

#[test]
fn the_default_flow_has_each_handover_once_and_both_ends() {
    let registry = Registry::builder().build().unwrap();
    assert_snapshot!(Diagram::new(&registry, registry.find_routes("default").unwrap()).to_text());
}

#[test]
fn users_text_stays_text_in_every_notation() {
    let diagram = diagram(hostile_flow());
    assert_snapshot!([diagram.to_text(), diagram.to_mermaid(), diagram.to_dot()].join("\n"));

    let svg = diagram.to_svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let title = document.descendants().find(|node| node.has_tag_name("title")).unwrap();
    assert_eq!(title.text().unwrap(), HOSTILE.replace("\n\u{1b}", " "));
}

#[test]
fn every_notation_shows_a_limit_and_evidence() {
    let registry = Registry::builder().build().unwrap();
    let diagram = Diagram::new(&registry, registry.find_routes("flow/autopilot").unwrap());
    for text in [diagram.to_text(), diagram.to_mermaid(), diagram.to_dot(), diagram.to_svg()] {
        for words in ["limit 3, then gated", "needs document spec", "review-security"] {
            assert!(text.contains(words), "{words} is not in {text}");
        }
        assert!(!text.contains("a choice"), "the reviewer's handovers are on two statuses");
    }
}

#[test]
fn handovers_that_hold_together_are_marked_as_a_choice() {
    let mut flow = flow(3);
    for (from, to) in [(0, 1), (0, 2), (1, 2)] {
        connect(&mut flow, from, to, Some(HandoverMode::Auto), None);
    }
    let diagram = diagram(flow);
    let mark = "a choice: only one is taken";
    let arrows = format!("custom:a1, {mark}\n  ==auto==> custom:a2, {mark}\ncustom:a1\n");
    assert!(diagram.to_text().contains(&arrows), "{}", diagram.to_text());
    for text in [diagram.to_text(), diagram.to_mermaid(), diagram.to_dot()] {
        assert_eq!(text.matches("only one is taken").count(), 2, "{text}");
    }
    assert!(diagram.to_svg().contains(mark));
}
