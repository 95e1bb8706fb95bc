//! A skill's `SKILL.md` for the harnesses that read it more strictly than Claude Code does.

use taskflow_schema::{LenientMarkdown, Markdown, SKILL_FILE, Skill, Source, Value, slug};

use crate::output::Output;

/// The Agent Skills standard's limits, in characters.
pub(super) const MAX_NAME_CHARS: usize = 64;
pub(super) const MAX_DESCRIPTION_CHARS: usize = 1024;
const MAX_COMPATIBILITY_CHARS: usize = 500;

pub(super) fn read(skill: &Skill) -> LenientMarkdown {
    LenientMarkdown::read(&Source::new(SKILL_FILE, skill.content.trim_start_matches('\u{feff}')))
}

/// The file with the keys that Claude Code sees, as valid YAML within the standard's limits.
/// A file that is so already keeps its bytes.
pub(super) fn portable(skill: &Skill, read: &LenientMarkdown, out: &mut Output<'_>) -> String {
    let mut keys = read.keys.clone();
    if !keys.contains_key("name") || !keys.contains_key("description") {
        let problem = "has no `name` and `description` in its frontmatter, so only Claude Code is \
                       sure to load it";
        out.warn("ignored-by-harness", "content", problem, "Add both to its `SKILL.md`.");
        return skill.content.clone();
    }
    let name = keys.get("name").and_then(Value::as_str).unwrap_or_default();
    if name != slug(name) || name.is_empty() || name.len() > MAX_NAME_CHARS {
        let problem = "has a `name` that the Agent Skills standard does not allow, so only Claude \
                       Code is sure to load it";
        let help = "Use at most 64 lower-case letters, digits and single hyphens.";
        out.warn("ignored-by-harness", "content", problem, help);
    }
    for (key, limit) in
        [("description", MAX_DESCRIPTION_CHARS), ("compatibility", MAX_COMPATIBILITY_CHARS)]
    {
        if let Some(Value::String(text)) = keys.get_mut(key)
            && let Some((end, _)) = text.char_indices().nth(limit)
        {
            text.truncate(end);
            let problem = format!(
                "has its `{key}` cut to {limit} characters, the Agent Skills standard's limit"
            );
            out.warn("not-expressible", "content", &problem, "Shorten it.");
        }
    }
    let source = Source::new(SKILL_FILE, skill.content.as_str());
    if Markdown::parse(&source).is_ok_and(|strict| strict.frontmatter == keys) {
        return skill.content.clone();
    }
    Markdown { frontmatter: keys, body: format!("{}\n", read.body) }.to_string()
}
