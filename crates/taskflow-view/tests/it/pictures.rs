//! Where things stand in the SVG.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use taskflow_schema::{Flow, HandoverMode, Point};

use crate::{connect, diagram, flow};

/// The left, top, right and bottom of each box and label.
fn frames(svg: &str) -> Vec<[f64; 4]> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let rects = document
        .descendants()
        .filter(|node| matches!(node.attribute("class"), Some("box" | "frame")));
    let sides = rects.map(|rect| {
        let [x, y, width, height] = ["x", "y", "width", "height"]
            .map(|key| rect.attribute(key).unwrap().parse::<f64>().unwrap());
        [x, y, x + width, y + height]
    });
    sides.collect()
}

#[track_caller]
fn assert_readable(flow: Flow) -> String {
    let (agents, svg) = (flow.agents.len(), diagram(flow.clone()).to_svg());
    assert_eq!(svg, diagram(flow).to_svg());
    assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
    assert_eq!(svg.matches("data-id=").count(), agents);
    let frames = frames(&svg);
    for (index, a) in frames.iter().enumerate() {
        for b in &frames[..index] {
            assert!(
                a[0] >= b[2] || b[0] >= a[2] || a[1] >= b[3] || b[1] >= a[3],
                "{a:?} covers {b:?}"
            );
        }
    }
    svg
}

#[test]
fn a_flow_without_edges_and_one_of_fifty_agents_draw() {
    assert_readable(flow(1));
    let mut long = flow(50);
    for from in 0..49 {
        connect(&mut long, from, from + 1, Some(HandoverMode::Gated), Some("it is ready"));
        connect(&mut long, from + 1, from / 3 * 3, None, None);
    }
    assert_readable(long);
}

#[test]
fn a_layout_is_honoured_and_its_labels_still_keep_apart() {
    let mut flow = flow(4);
    for (agent, (x, y)) in
        flow.agents.clone().into_iter().zip([(0.0, 0.0), (400.0, 0.0), (800.0, -40.0)])
    {
        flow.layout.insert(agent, Point { x, y });
    }
    for (from, to) in [(0, 1), (1, 0), (1, 2), (0, 2), (2, 2), (2, 3)] {
        connect(&mut flow, from, to, Some(HandoverMode::Gated), Some("the work asks for it"));
    }
    let frames = frames(&assert_readable(flow));
    let corners: Vec<_> = frames[6..9].iter().map(|frame| (frame[0], frame[1])).collect();
    assert_eq!(corners, [(0.0, 0.0), (400.0, 0.0), (800.0, -40.0)]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn nothing_covers_anything_in_any_flow(
        edges in prop::collection::vec((0..6_usize, 0..6_usize, 0..3_usize, prop::option::of("[a-e ]{1,80}x")), 0..12),
    ) {
        let mut flow = flow(6);
        for (from, to, mode, when) in edges {
            let mode = [None, Some(HandoverMode::Gated), Some(HandoverMode::Auto)][mode];
            connect(&mut flow, from, to, mode, when.as_deref());
        }
        assert_readable(flow);
    }
}
