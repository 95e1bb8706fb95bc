//! Text to values: JSON, YAML, and the frontmatter that holds YAML in Markdown.

mod errors;
pub(crate) mod frontmatter;
mod json;
pub(crate) mod lenient;
pub(crate) mod yaml;

use std::collections::HashMap;

use crate::Source;
use crate::source::Offsets;

/// The offsets of everything in `source`, by pointer (`/modules/2`).
pub(crate) fn offsets(source: &Source) -> HashMap<String, Offsets> {
    match frontmatter::split(source.text()) {
        Some((yaml, _)) => yaml::offsets(source.text(), yaml),
        None => json::offsets(source.text()),
    }
}
