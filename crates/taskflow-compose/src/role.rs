//! A prompt as a sequence of blocks, and the separators between them.

use std::ops::Range;

use serde::Serialize;
use taskflow_resolve::{Declaration, Reason, Trail};
use taskflow_schema::{DefinitionId, ProjectPath};

/// A composed prompt.
#[derive(Debug, Clone, Default)]
pub struct Role {
    text: String,
    blocks: Vec<Block>,
}

/// One piece of a prompt.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Block {
    /// The kind of block.
    pub kind: BlockKind,
    /// The block's byte range in the prompt's text.
    pub range: Range<usize>,
    /// Where the text comes from: one definition, or one for each line of a generated section.
    pub sources: Vec<Provenance>,
    /// The file that it includes.
    pub include: Option<ProjectPath>,
}

/// What a block is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum BlockKind {
    /// A section, or an agent's or subagent's own text.
    Section,
    /// An `@` line, or the text that took its place.
    Include,
    /// The generated `## Subagents`.
    Subagents,
    /// The generated `## Advance the flow`.
    Advance,
    /// The generated `## Handover`.
    Handover,
}

/// The definition behind some text, and how it got there.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Provenance {
    /// The module; or the agent, for its own body; or the flow, for an edge.
    pub definition: DefinitionId,
    /// Why it is part of the agent.
    pub reason: Reason,
    /// The bundles that it came through.
    pub trail: Trail,
}

impl Role {
    /// The Markdown. Unless it is empty, it ends in exactly one newline.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The Markdown, without the blocks.
    pub fn into_text(self) -> String {
        self.text
    }

    /// The blocks in order, each with its text.
    pub fn blocks(&self) -> impl Iterator<Item = (&Block, &str)> {
        self.blocks.iter().map(|block| (block, &self.text[block.range.clone()]))
    }
}

impl Provenance {
    pub(crate) fn listed(definition: impl Into<DefinitionId>) -> Self {
        Self { definition: definition.into(), reason: Reason::Listed, trail: Trail::default() }
    }
}

impl From<&Declaration> for Provenance {
    fn from(Declaration { definition, reason, trail, .. }: &Declaration) -> Self {
        Self { definition: definition.clone(), reason: *reason, trail: trail.clone() }
    }
}

/// Writes a prompt block by block.
#[derive(Default)]
pub(crate) struct PromptWriter {
    role: Role,
    last: Joint,
}

/// How a block starts or ends. Two blocks have a blank line between them, unless the first ends and
/// the second starts with the same joint, and that is not `Apart`.
#[derive(Clone, Copy, Default, PartialEq)]
enum Joint {
    #[default]
    Apart,
    Reference,
    Body,
}

impl PromptWriter {
    pub(crate) fn section(
        &mut self,
        heading: Option<&str>,
        body: Option<&str>,
        continues: bool,
        source: Provenance,
    ) {
        let [heading, body] = [heading, body].map(|text| text.filter(|text| !text.is_empty()));
        let (pieces, opens, closes) = match (heading, body) {
            (None, None) => return,
            (Some(heading), None) => ([heading, "", ""], Joint::Apart, Joint::Apart),
            (Some(heading), Some(body)) => ([heading, "\n\n", body], Joint::Apart, Joint::Body),
            (None, Some(body)) if continues => ([body, "", ""], Joint::Body, Joint::Body),
            (None, Some(body)) => ([body, "", ""], Joint::Apart, Joint::Body),
        };
        self.push(BlockKind::Section, &pieces, [opens, closes], vec![source], None);
    }

    pub(crate) fn reference(&mut self, path: &ProjectPath, source: Provenance) {
        // Claude Code ends an unquoted path at a space, and treats a final `)` or `ü` as
        // punctuation.
        let is_bare = !path.as_str().contains(char::is_whitespace)
            && path.as_str().ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let quote = if is_bare { "" } else { "\"" };
        let pieces = ["@", quote, path.as_str(), quote];
        self.push(BlockKind::Include, &pieces, [Joint::Reference; 2], vec![source], Some(path));
    }

    pub(crate) fn inlined(&mut self, path: &ProjectPath, text: &str, source: Provenance) {
        let text = text.trim_end_matches('\n');
        if !text.is_empty() {
            self.push(BlockKind::Include, &[text], [Joint::Apart; 2], vec![source], Some(path));
        }
    }

    pub(crate) fn generated(&mut self, kind: BlockKind, text: &str, sources: Vec<Provenance>) {
        self.push(kind, &[text], [Joint::Apart; 2], sources, None);
    }

    pub(crate) fn finish(self) -> Role {
        let mut role = self.role;
        let end = role.text.trim_end_matches('\n').len();
        role.text.truncate(end);
        for block in &mut role.blocks {
            block.range = block.range.start.min(end)..block.range.end.min(end);
        }
        if !role.blocks.is_empty() {
            role.text.push('\n');
        }
        role
    }

    fn push(
        &mut self,
        kind: BlockKind,
        pieces: &[&str],
        [opens, closes]: [Joint; 2],
        sources: Vec<Provenance>,
        include: Option<&ProjectPath>,
    ) {
        let Role { text, blocks } = &mut self.role;
        if !blocks.is_empty() {
            text.push_str(if opens != Joint::Apart && opens == self.last { "\n" } else { "\n\n" });
        }
        let start = text.len();
        text.extend(pieces.iter().copied());
        blocks.push(Block { kind, range: start..text.len(), sources, include: include.cloned() });
        self.last = closes;
    }
}
