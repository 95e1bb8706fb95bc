//! Explains a prompt: where each block comes from, why it is there, and how many tokens it takes.

use std::num::NonZeroUsize;

use serde::Serialize;
use taskflow_resolve::{Entry, Layer, Reason, Registry};
use taskflow_schema::{DefinitionId, ModuleId, ModuleKind, ProjectPath, secrets};

use crate::{Block, BlockKind, IncludedFiles, Provenance, Role};

/// Near enough for English prose and code, in every vendor's tokenizer.
const BYTES_PER_TOKEN: usize = 4;

/// A prompt, block by block.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Explanation {
    /// The blocks, in order.
    pub blocks: Vec<ExplainedBlock>,
    /// The sum of their estimates.
    pub estimated_tokens: usize,
}

/// One block of a prompt.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ExplainedBlock {
    /// The kind of block.
    pub kind: BlockKind,
    /// What the model reads, with secrets masked. For an include that is the file's text.
    pub text: String,
    /// The file that it includes.
    pub include: Option<ProjectPath>,
    /// An estimate of the block's tokens: a quarter of its bytes.
    pub estimated_tokens: usize,
    /// Where the text comes from: one definition, or one for each line of a generated section.
    pub sources: Vec<BlockSource>,
}

/// A definition that contributes to a block.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct BlockSource {
    /// The definition.
    #[serde(flatten)]
    pub author: Attribution,
    /// Why it is part of the agent.
    pub reason: Reason,
    /// The bundles that it came through, outermost first: the 16 innermost at most.
    pub bundles: Vec<ModuleId>,
    /// How many bundles further out are left off that list.
    #[serde(rename = "omittedBundles", skip_serializing_if = "Option::is_none")]
    pub omitted_bundles: Option<NonZeroUsize>,
}

/// A definition, and where to go in order to change it.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Attribution {
    /// The definition.
    pub definition: DefinitionId,
    /// Where the definition comes from: taskflow, a pack or the project.
    pub source: Layer,
    /// Where the definition that it overrides comes from.
    pub overrides: Option<Layer>,
    /// Its file, unless it is built in.
    pub file: Option<String>,
    /// Whether it cannot be overridden.
    pub locked: bool,
}

impl Attribution {
    /// The definition `id`, if `registry` has it.
    pub fn of(registry: &Registry, id: &DefinitionId) -> Option<Self> {
        let entry = registry.entry(id)?;
        Some(Self {
            definition: id.clone(),
            source: entry.layer.clone(),
            overrides: entry.overridden_layer().cloned(),
            file: entry.file().map(str::to_owned),
            locked: entry.locked,
        })
    }
}

impl Role {
    /// Explains each block. For an include, the text and the token estimate are those of the
    /// included file.
    pub fn explain(&self, registry: &Registry, included: &IncludedFiles) -> Explanation {
        let blocks = self.blocks().map(|(block, text)| {
            let text = included_text(registry, included, block).unwrap_or(text);
            ExplainedBlock {
                kind: block.kind,
                text: secrets::mask(text),
                include: block.include.clone(),
                estimated_tokens: text.len().div_ceil(BYTES_PER_TOKEN),
                sources: block.sources.iter().flat_map(|from| sources(registry, from)).collect(),
            }
        });
        let blocks: Vec<_> = blocks.collect();
        let estimated_tokens = blocks.iter().map(|block| block.estimated_tokens).sum();
        Explanation { blocks, estimated_tokens }
    }
}

fn included_text<'a>(
    registry: &'a Registry,
    included: &'a IncludedFiles,
    block: &Block,
) -> Option<&'a str> {
    let module = registry.entry(&block.sources.first()?.definition)?.module()?;
    let ModuleKind::Include(include) = &module.kind else { return None };
    let text = include.content.as_ref().or_else(|| included.get(&include.path))?;
    Some(text.trim_end_matches('\n'))
}

/// The definition behind `from`, and then each module that its template includes.
fn sources(registry: &Registry, from: &Provenance) -> Vec<BlockSource> {
    let includes = registry.entry(&from.definition).into_iter().flat_map(Entry::includes);
    let included = includes.map(|module| Provenance::listed(module.clone()));
    let included = included.map(|from| Provenance { reason: Reason::Included, ..from });
    let sources = std::iter::once(from.clone()).chain(included).filter_map(|from| {
        let author = Attribution::of(registry, &from.definition)?;
        let (bundles, omitted) = from.trail.abridged();
        let omitted_bundles = NonZeroUsize::new(omitted);
        Some(BlockSource { author, reason: from.reason, bundles, omitted_bundles })
    });
    sources.collect()
}
