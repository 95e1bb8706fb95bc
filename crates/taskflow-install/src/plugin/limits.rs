//! What Claude Code refuses or ignores in a plugin.

use taskflow_schema::{Code, Diagnostic, LenientMarkdown, PackName, Source};

use crate::content::Content;
use crate::want::Want;

/// Marketplace names that are Anthropic's. An exported plugin is a marketplace of its own name.
const RESERVED_NAMES: [&str; 8] = [
    "agent-skills",
    "anthropic-agent-skills",
    "anthropic-marketplace",
    "anthropic-plugins",
    "claude-code-marketplace",
    "claude-code-plugins",
    "claude-plugins-official",
    "knowledge-work-plugins",
];

const IGNORED_SUBAGENT_KEYS: [&str; 3] = ["hooks", "permissionMode", "mcpServers"];

pub(super) fn reserved_name(name: &PackName) -> Option<Diagnostic> {
    let name = name.as_str();
    let looks_official =
        name.contains("official") && (name.contains("claude") || name.contains("anthropic"));
    (RESERVED_NAMES.contains(&name) || looks_official).then(|| {
        Diagnostic::error(Code::InvalidValue, format!("Claude Code reserves the name `{name}`"))
            .help("Give the plugin another name with `--name`.")
    })
}

/// The frontmatter of `want`, if it is a file in `folder`.
pub(super) fn keys_in(folder: &str, want: &Want) -> Option<taskflow_schema::Object> {
    want.path.below(folder)?;
    let Content::File(bytes) = &want.content else { return None };
    let source = Source::new(want.path.as_str(), str::from_utf8(bytes).ok()?);
    Some(LenientMarkdown::read(&source).keys)
}

/// Warns of each key that has no effect on a plugin's subagent.
pub(super) fn ignored_keys(want: &Want) -> impl Iterator<Item = Diagnostic> {
    let keys = keys_in("agents", want).unwrap_or_default();
    IGNORED_SUBAGENT_KEYS.into_iter().filter(move |key| keys.contains_key(*key)).map(|key| {
        let problem = format!("has `{key}`, which Claude Code ignores in a plugin's subagent");
        want.warning(Code::NotExpressible, &format!("extra/{key}"), &problem)
            .help("Share it in a pack, or express the limit with `tools`.")
    })
}
