//! Where things stand in the SVG.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use taskflow_resolve::Registry;
use taskflow_schema::{Edge, Flow, HandoverMode, Point};
use taskflow_view::Diagram;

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

/// The straight pieces of each arrow as it is drawn, with each rounded corner as two.
fn arrows(svg: &str) -> Vec<Vec<[f64; 2]>> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let lines = document.descendants().filter(|node| node.attribute("class") == Some("line"));
    let arrows = lines.map(|line| {
        // A second `M` starts the bar of a gate.
        let commands = line.attribute("d").unwrap().split('M').nth(1).unwrap().split(['L', 'Q']);
        let mut points: Vec<[f64; 2]> = Vec::new();
        for command in commands {
            let numbers: Vec<f64> = command.split(' ').map(|n| n.parse().unwrap()).collect();
            if let (&[cx, cy, x, y], Some(&[px, py])) = (&numbers[..], points.last()) {
                points.push([(px + 2.0 * cx + x) / 4.0, (py + 2.0 * cy + y) / 4.0]);
            }
            points.push(*numbers.last_chunk().unwrap());
        }
        points
    });
    let mut arrows: Vec<_> = arrows.collect();
    arrows.truncate(arrows.len() - ["auto", "gated", "plain"].len());
    arrows
}

fn runs_through(arrow: &[[f64; 2]], frame: &[f64; 4]) -> bool {
    arrow.array_windows().any(|[from, to]| {
        // The share of the piece that is within the frame on both axes, but for its border.
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for axis in 0..2 {
            let [a, b] = [frame[axis] + 0.5, frame[axis + 2] - 0.5]
                .map(|side| (side - from[axis]) / (to[axis] - from[axis]));
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        }
        enter < leave
    })
}

/// No arrow runs through a node, or through any label but its own.
#[track_caller]
fn assert_arrows_are_clear(svg: &str) {
    let (frames, arrows) = (frames(svg), arrows(svg));
    let labels = svg.matches("class=\"frame\"").count();
    for (index, frame) in frames.iter().enumerate() {
        let through = arrows.iter().filter(|arrow| runs_through(arrow, frame)).count();
        assert_eq!(through, usize::from(index < labels), "arrows through {frame:?}");
    }
}

#[track_caller]
fn assert_readable(flow: Flow) -> String {
    let is_pinned = !flow.layout.is_empty();
    let (agents, svg) = (flow.agents.len(), diagram(flow.clone()).to_svg());
    assert_eq!(svg, diagram(flow).to_svg());
    assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
    assert_eq!(svg.matches("data-id=").count(), agents);
    if !is_pinned {
        assert_arrows_are_clear(&svg);
    }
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

#[test]
fn a_terminal_status_stands_where_the_layout_says() {
    let mut flow = flow(1);
    flow.edges.push(Edge::new(flow.agents[0].clone(), "merged", None));
    flow.layout.insert(flow.agents[0].clone(), Point { x: 0.0, y: 0.0 });
    flow.layout.insert("merged".parse().unwrap(), Point { x: 500.0, y: -70.0 });
    let svg = diagram(flow).to_svg();
    assert!(frames(&svg).iter().any(|frame| frame[..2] == [500.0, -70.0]), "{svg}");
}

#[test]
fn no_arrow_of_the_default_flow_cuts_a_box() {
    let registry = Registry::builder().build().unwrap();
    let svg = Diagram::new(&registry, registry.find_routes("default").unwrap()).to_svg();
    assert_arrows_are_clear(&svg);
}

#[test]
fn a_chain_is_one_straight_column() {
    let mut chain = flow(5);
    for from in 0..4 {
        connect(
            &mut chain,
            from,
            from + 1,
            Some(HandoverMode::Gated),
            Some(&"word ".repeat(from + 1)),
        );
    }
    let points = arrows(&assert_readable(chain)).concat();
    assert!(points.iter().all(|[x, _]| *x == points[0][0]), "{points:?}");
    assert!(points.is_sorted_by_key(|[_, y]| *y), "{points:?}");
}

#[test]
fn a_tree_has_no_crossings_in_whatever_order_it_is_written() {
    let mut tree = flow(15);
    for child in (0..14).map(|step| step * 5 % 14 + 1) {
        connect(&mut tree, (child - 1) / 2, child, None, None);
    }
    let frames = frames(&assert_readable(tree));
    let left = |node: usize| frames[node][0];
    for (a, b) in (1..15).flat_map(|a| (1..15).map(move |b| (a, b))) {
        let is_left_in_one_row = frames[a][1] == frames[b][1] && left(a) < left(b);
        assert!(!is_left_in_one_row || left((a - 1) / 2) <= left((b - 1) / 2), "{a} and {b}");
    }
}

#[test]
fn a_hundred_agents_that_each_lead_back_have_arrows_of_a_few_corners() {
    let mut chain = flow(100);
    for from in 0..99 {
        connect(&mut chain, from, from + 1, Some(HandoverMode::Gated), None);
        connect(&mut chain, from + 1, 0, Some(HandoverMode::Gated), Some("it fails"));
    }
    assert!(arrows(&assert_readable(chain)).iter().all(|arrow| arrow.len() < 20));
}

#[test]
fn a_hundred_agents_with_four_hundred_edges_are_readable() {
    let mut dense = flow(100);
    for (from, step) in (0..100).flat_map(|from| (1..=4).map(move |step| (from, step))) {
        let to = (from * (6 * step + 1) + 13 * step) % 100;
        connect(&mut dense, from, to, Some(HandoverMode::Gated), None);
    }
    assert_readable(dense);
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
