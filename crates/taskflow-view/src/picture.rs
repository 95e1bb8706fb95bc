//! A diagram with sizes and places. Its text is monospaced, so that widths are known without a font.

use serde::Serialize;
use textwrap::core::display_width;

use crate::Diagram;
use crate::diagram::{Edge, Node};
use crate::layout::{Layout, Sizes, Vector, vector};
use crate::notations::remark_lines;

/// The width of a character, as a share of the font's size.
const CHARACTER_WIDTH: f64 = 0.61;
pub(crate) const LINE_HEIGHT: f64 = 1.35;
const NODE_PADDING: Vector = vector(32.0, 18.0);
const LABEL_PADDING: Vector = vector(14.0, 8.0);
const MAX_REMARK_LINES: usize = 8;

/// The text and the place of each node and edge, in the diagram's order.
pub(crate) struct Picture {
    pub(crate) names: Vec<Vec<Line>>,
    pub(crate) labels: Vec<Vec<Line>>,
    pub(crate) layout: Layout,
}

/// One line of a box. The sizes must agree with the style sheets.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(tag = "style", content = "text", rename_all = "lowercase")]
pub(crate) enum Line {
    Name(String),
    Headline(String),
    Remark(String),
}

impl Picture {
    pub(crate) fn of(diagram: &Diagram) -> Self {
        let names: Vec<_> = diagram.nodes.iter().map(node_lines).collect();
        let labels: Vec<_> = diagram.edges.iter().map(label_lines).collect();
        let sizes = Sizes {
            nodes: names.iter().map(|lines| size_of(lines, NODE_PADDING)).collect(),
            labels: labels.iter().map(|lines| size_of(lines, LABEL_PADDING)).collect(),
        };
        Self { layout: Layout::new(diagram, &sizes), names, labels }
    }
}

fn node_lines(node: &Node) -> Vec<Line> {
    let mark = node.kind.mark().map(|mark| Line::Remark(mark.to_owned()));
    [Line::Name(node.name().to_owned())].into_iter().chain(mark).collect()
}

fn label_lines(edge: &Edge) -> Vec<Line> {
    let mut remarks = remark_lines(edge);
    if remarks.len() > MAX_REMARK_LINES {
        remarks.truncate(MAX_REMARK_LINES);
        remarks[MAX_REMARK_LINES - 1].push('…');
    }
    let headline = edge.headline().map(Line::Headline);
    headline.into_iter().chain(remarks.into_iter().map(Line::Remark)).collect()
}

impl Line {
    /// The line's CSS class, font size and text.
    pub(crate) fn parts(&self) -> (&'static str, f64, &str) {
        match self {
            Self::Name(text) => ("name", 14.0, text),
            Self::Headline(text) => ("headline", 12.0, text),
            Self::Remark(text) => ("remark", 11.0, text),
        }
    }
}

pub(crate) fn size_of(lines: &[Line], padding: Vector) -> Vector {
    let text = lines.iter().map(Line::parts).fold(Vector::default(), |size, (_, font, text)| {
        let width = display_width(text) as f64 * font * CHARACTER_WIDTH;
        vector(size.x.max(width), size.y + font * LINE_HEIGHT)
    });
    if lines.is_empty() { text } else { text + padding }
}
