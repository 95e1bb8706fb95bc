//! A skill's `SKILL.md` for the harnesses that read it more strictly than Claude Code does.

use taskflow_schema::{Code, LenientMarkdown, Markdown, SKILL_FILE, Skill, Source, Value, slug};

use crate::output::Output;

/// The Agent Skills standard's limits, in characters.
pub(super) const MAX_NAME_CHARS: usize = 64;
pub(super) const MAX_DESCRIPTION_CHARS: usize = 1024;
const MAX_COMPATIBILITY_CHARS: usize = 500;

pub(super) fn read(skill: &Skill) -> LenientMarkdown {
    LenientMarkdown::read(&Source::new(SKILL_FILE, skill.content.trim_start_matches('\u{feff}')))
}

/// Returns the `SKILL.md` with the keys that Claude Code sees, as valid YAML within the standard's
/// limits. A file that already meets them is returned unchanged.
pub(super) fn portable(skill: &Skill, read: &LenientMarkdown, out: &mut Output<'_>) -> String {
    let mut keys = read.keys.clone();
    if skill.content.starts_with("---\r") && !skill.content.contains('\n') {
        let problem = "has lines that end in CR alone, so no harness finds its frontmatter";
        let help = "Save its `SKILL.md` with LF or CRLF line ends.";
        out.warn(Code::IgnoredByHarness, "content", problem, help);
        return skill.content.clone();
    }
    for key in ["name", "description"] {
        if let Some(value @ (Value::Bool(_) | Value::Integer(_) | Value::Float(_))) =
            keys.get_mut(key)
        {
            *value = value.to_string().into();
        }
    }
    if ["name", "description"].iter().any(|key| keys.get(*key).and_then(Value::as_str).is_none()) {
        let problem = "has no `name` and `description` in its frontmatter, so only Claude Code is \
                       sure to load it";
        let help = "Add both to its `SKILL.md`, as text.";
        out.warn(Code::IgnoredByHarness, "content", problem, help);
        return skill.content.clone();
    }
    let name = keys.get("name").and_then(Value::as_str).unwrap_or_default();
    if name != slug(name) || name.is_empty() || name.len() > MAX_NAME_CHARS {
        let problem = "has a `name` that the Agent Skills standard does not allow, so only Claude \
                       Code is sure to load it";
        let help = "Use at most 64 lower-case letters, digits and single hyphens.";
        out.warn(Code::IgnoredByHarness, "content", problem, help);
    } else if name != skill.name.as_str() {
        let problem = format!(
            "has the `name` `{name}` in a folder called `{}`, so harnesses differ on what to call it",
            skill.name
        );
        out.warn(Code::IgnoredByHarness, "content", &problem, "Give both one name.");
    }
    for (key, limit) in
        [("description", MAX_DESCRIPTION_CHARS), ("compatibility", MAX_COMPATIBILITY_CHARS)]
    {
        if let Some(Value::String(text)) = keys.get_mut(key) {
            cut(text, key, limit, "content", out);
        }
    }
    let source = Source::new(SKILL_FILE, skill.content.as_str());
    if Markdown::parse(&source).is_ok_and(|strict| strict.frontmatter == keys) {
        return skill.content.clone();
    }
    Markdown { frontmatter: keys, body: format!("{}\n", read.body) }.to_string()
}

/// Cuts `text`, which is the skill's `key` and comes from `pointer`, to `limit` characters.
pub(super) fn cut(text: &mut String, key: &str, limit: usize, pointer: &str, out: &mut Output<'_>) {
    if let Some((end, _)) = text.char_indices().nth(limit) {
        text.truncate(end);
        let problem =
            format!("has its `{key}` cut to {limit} characters, the Agent Skills standard's limit");
        out.warn(Code::NotExpressible, pointer, &problem, "Shorten it.");
    }
}
