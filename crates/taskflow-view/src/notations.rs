//! A diagram as plain text, Mermaid and DOT, which leave the layout to their reader.

use crate::Diagram;
use crate::diagram::{Edge, EdgeKind, Node, NodeKind};

/// How many characters of a remark stand on one line.
const REMARK_WIDTH: usize = 32;

impl Diagram {
    /// An outline for a terminal: each agent, with its arrows below it.
    pub fn to_text(&self) -> String {
        let marked = |node: &Node| match node.kind.mark() {
            Some(mark) => format!("{} [{mark}]", node.id),
            None => node.id.clone(),
        };
        let mut arrows = vec![String::new(); self.nodes.len()];
        for edge in &self.edges {
            let arrow = match edge.kind {
                EdgeKind::Auto => "==auto==>",
                EdgeKind::Gated => "--gated->",
                EdgeKind::Plain => "........>",
            };
            let to = &self.nodes[edge.to];
            let to = if to.kind == NodeKind::Entry { to.id.clone() } else { marked(to) };
            let on = edge.on.iter().map(|on| format!(" on {on}"));
            let remarks = on.chain(edge.remarks().map(|remark| format!(", {remark}")));
            arrows[edge.from] += &format!("  {arrow} {to}{}\n", remarks.collect::<String>());
        }
        let agents = self.nodes.iter().zip(arrows);
        let agents =
            agents.filter(|(node, _)| matches!(node.kind, NodeKind::Entry | NodeKind::Agent));
        let agents = agents.map(|(node, arrows)| format!("{}\n{arrows}", marked(node)));
        format!("{}: {}\n\n{}", self.flow, self.title, agents.collect::<String>())
    }

    /// A Mermaid flowchart.
    pub fn to_mermaid(&self) -> String {
        let quoted = |lines: Vec<String>| {
            let lines: Vec<_> = lines.iter().map(|line| mermaid_text(line)).collect();
            format!("\"{}\"", lines.join("<br>"))
        };
        let nodes = self.nodes.iter().enumerate().map(|(index, node)| {
            let (open, close) = match node.kind {
                NodeKind::Entry => ("([", "])"),
                NodeKind::Agent => ("[", "]"),
                NodeKind::Outside => ("[/", "/]"),
                NodeKind::Terminal => ("(((", ")))"),
            };
            format!("  n{index}{open}{}{close}\n", quoted(node_lines(node)))
        });
        let edges = self.edges.iter().map(|edge| {
            let arrow = match edge.kind {
                EdgeKind::Auto => "==>",
                EdgeKind::Gated => "-->",
                EdgeKind::Plain => "-.->",
            };
            let lines = edge_lines(edge);
            let label =
                if lines.is_empty() { String::new() } else { format!("|{}|", quoted(lines)) };
            format!("  n{} {arrow}{label} n{}\n", edge.from, edge.to)
        });
        format!("flowchart TD\n{}", nodes.chain(edges).collect::<String>())
    }

    /// A graph for Graphviz.
    pub fn to_dot(&self) -> String {
        let nodes = self.nodes.iter().enumerate().map(|(index, node)| {
            let look = match node.kind {
                NodeKind::Entry => ", style=\"rounded,bold\"",
                NodeKind::Agent => "",
                NodeKind::Outside => ", style=\"rounded,dashed\"",
                NodeKind::Terminal => ", shape=oval, peripheries=2",
            };
            format!("  n{index} [label={}{look}];\n", dot_text(&node_lines(node)))
        });
        let edges = self.edges.iter().map(|edge| {
            let look = match edge.kind {
                EdgeKind::Auto => "penwidth=3",
                EdgeKind::Gated => "arrowhead=teenormal",
                EdgeKind::Plain => "style=dashed",
            };
            let label = dot_text(&edge_lines(edge));
            format!("  n{} -> n{} [label={label}, {look}];\n", edge.from, edge.to)
        });
        format!(
            "digraph {} {{\n  graph [label={}, labelloc=t];\n  node [shape=box, \
             style=rounded];\n{}}}\n",
            dot_text(&[self.flow.to_string()]),
            dot_text(std::slice::from_ref(&self.title)),
            nodes.chain(edges).collect::<String>(),
        )
    }
}

fn node_lines(node: &Node) -> Vec<String> {
    let mark = node.kind.mark().map(|mark| format!("({mark})"));
    [node.name().to_owned()].into_iter().chain(mark).collect()
}

fn edge_lines(edge: &Edge) -> Vec<String> {
    edge.headline().into_iter().chain(remark_lines(edge)).collect()
}

/// The remarks of `edge`, wrapped.
pub(crate) fn remark_lines(edge: &Edge) -> Vec<String> {
    // A name with a hyphen stays on one line.
    let options =
        textwrap::Options::new(REMARK_WIDTH).word_splitter(textwrap::WordSplitter::NoHyphenation);
    let wrap = |remark: String| {
        textwrap::wrap(&remark, &options).into_iter().map(String::from).collect::<Vec<_>>()
    };
    edge.remarks().flat_map(wrap).collect()
}

/// Escapes `text` with numbered entities. Mermaid interprets HTML, Markdown and its own directives
/// even inside quotes.
fn mermaid_text(text: &str) -> String {
    let spell = |c: char| match c {
        _ if c.is_alphanumeric() || " -.,()'?/".contains(c) => c.to_string(),
        _ => format!("#{};", u32::from(c)),
    };
    text.chars().map(spell).collect()
}

fn dot_text(lines: &[String]) -> String {
    let escape =
        |line: &String| line.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", lines.iter().map(escape).collect::<Vec<_>>().join(r"\n"))
}
