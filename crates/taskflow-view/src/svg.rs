//! A diagram as SVG.

use crate::Diagram;
use crate::diagram::{Edge, EdgeKind, Node, NodeKind};
use crate::layout::{Path, Rect, Vector, vector};
use crate::picture::{LINE_HEIGHT, Line, Picture, size_of};

const STYLE: &str = include_str!("diagram.css");

const MARGIN: f64 = 20.0;
const ARROW_LENGTH: f64 = 10.0;
const CORNER_RADIUS: f64 = 24.0;
const LEGEND_ROW: f64 = 20.0;
const LEGEND_WIDTH: f64 = 330.0;

const LEGEND: [(EdgeKind, &str); 3] = [
    (EdgeKind::Auto, "auto: handed over at once"),
    (EdgeKind::Gated, "gated: waits for a person"),
    (EdgeKind::Plain, "plain: hands nothing over"),
];

impl Diagram {
    /// A picture that needs no other file, and follows its reader's light or dark scheme.
    pub fn to_svg(&self) -> String {
        self.svg_of(&Picture::of(self))
    }

    pub(crate) fn svg_of(&self, Picture { names, labels, layout }: &Picture) -> String {
        let bounds = layout.bounds();
        let legend_at = bounds.top_left() + vector(0.0, bounds.size.y + MARGIN);
        let legend_size = vector(LEGEND_WIDTH, LEGEND_ROW * LEGEND.len() as f64);
        let legend_box = Rect { centre: legend_at + legend_size * 0.5, size: legend_size };
        let canvas = bounds.union(legend_box).grown(MARGIN);

        let edges = || self.edges.iter().zip(&layout.edges);
        let arrows = edges().map(|(edge, path)| arrow(edge.kind, &path.points));
        let labels = edges().zip(labels).map(|((edge, path), lines)| label(edge, path, lines));
        let nodes = self.nodes.iter().zip(&layout.nodes).zip(names);
        let nodes = nodes.map(|((node, rect), lines)| self::node(node, *rect, lines));
        let shapes: String = arrows.chain(labels).chain(nodes).chain(legend(legend_at)).collect();

        let (Vector { x, y }, Vector { x: width, y: height }) = (canvas.top_left(), canvas.size);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"flow\" width=\"{width:.0}\" \
             height=\"{height:.0}\" viewBox=\"{x:.0} {y:.0} {width:.0} \
             {height:.0}\">\n<title>{}</title>\n<style>\n{STYLE}</style>\n{}\n{shapes}</svg>\n",
            escape(&self.title),
            rect("paper", canvas, 0.0),
        )
    }
}

fn text(lines: &[Line], centre: Vector) -> String {
    let mut top = centre.y - size_of(lines, Vector::default()).y / 2.0;
    let lines = lines.iter().map(Line::parts).map(|(class, font, text)| {
        let baseline = top + font;
        top += font * LINE_HEIGHT;
        let (x, text) = (centre.x, escape(text));
        format!("<text class=\"{class}\" x=\"{x:.1}\" y=\"{baseline:.1}\">{text}</text>")
    });
    lines.collect()
}

fn rect(class: &str, rect: Rect, radius: f64) -> String {
    let (Vector { x, y }, Vector { x: width, y: height }) = (rect.top_left(), rect.size);
    format!(
        "<rect class=\"{class}\" x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" \
         height=\"{height:.1}\" rx=\"{radius}\"/>"
    )
}

fn node(node: &Node, at: Rect, lines: &[Line]) -> String {
    let (class, shape) = match node.kind {
        NodeKind::Entry => ("agent entry", rect("box", at, 8.0)),
        NodeKind::Agent => ("agent", rect("box", at, 8.0)),
        NodeKind::Outside => ("agent outside", rect("box", at, 8.0)),
        NodeKind::Terminal => {
            ("terminal", rect("box", at, 16.0) + &rect("box", at.grown(-4.0), 12.0))
        }
    };
    let [id, title] = [&node.id, &node.title].map(|text| escape(text));
    let text = text(lines, at.centre);
    format!("<g class=\"{class}\" data-id=\"{id}\"><title>{title}</title>{shape}{text}</g>\n")
}

/// A label sits on its arrow, in a frame that is drawn like the arrow.
fn label(edge: &Edge, path: &Path, lines: &[Line]) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let whole: Vec<_> = edge.headline().into_iter().chain(edge.remarks()).collect();
    let (class, whole) = (edge.kind.as_str(), escape(&whole.join(", ")));
    let (frame, text) = (rect("frame", path.label, 5.0), text(lines, path.label.centre));
    format!("<g class=\"{class}\"><title>{whole}</title>{frame}{text}</g>\n")
}

fn arrow(kind: EdgeKind, points: &[Vector]) -> String {
    let [start, .., tip] = *points else { return String::new() };
    let at = |point: Vector| format!("{:.1} {:.1}", point.x, point.y);
    let mut line = format!("M{}", at(start));
    for corner in points.windows(3) {
        let [before, after] = [corner[0], corner[2]].map(|end| {
            let radius = CORNER_RADIUS.min((end - corner[1]).length() / 2.0);
            corner[1] + (end - corner[1]).unit() * radius
        });
        line += &format!("L{}Q{} {}", at(before), at(corner[1]), at(after));
    }

    let back = (points[points.len() - 2] - tip).unit() * ARROW_LENGTH;
    let (base, side) = (tip + back, back.across() * 0.5);
    line += &format!("L{}", at(base));
    if kind == EdgeKind::Gated {
        let gate = base + back * 0.4;
        line += &format!("M{}L{}", at(gate + side * 1.3), at(gate - side * 1.3));
    }
    let head = format!("M{}L{}L{}Z", at(tip), at(base + side), at(base - side));
    let class = kind.as_str();
    format!(
        "<g class=\"{class}\"><path class=\"line\" d=\"{line}\"/><path class=\"head\" \
         d=\"{head}\"/></g>\n"
    )
}

fn legend(top_left: Vector) -> impl Iterator<Item = String> {
    LEGEND.into_iter().enumerate().map(move |(row, (kind, meaning))| {
        let start = top_left + vector(0.0, LEGEND_ROW * (row as f64 + 0.5));
        let Vector { x, y } = start + vector(56.0, 4.0);
        let sample = arrow(kind, &[start, start + vector(46.0, 0.0)]);
        format!("{sample}<text class=\"legend\" x=\"{x:.1}\" y=\"{y:.1}\">{meaning}</text>\n")
    })
}

/// Escapes `text` for an element's content or a quoted attribute.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
