//! Prompts in the forms that several harnesses share: skills, and blocks of an instructions file.

use taskflow_schema::{Markdown, Object, SKILL_FILE, Skill, Value, quoted_list, slug};

use crate::harness::{Prompt, SHARED_SKILLS, adapter};
use crate::output::Output;
use crate::shared::{Shape, Slot, block_value, has_marker};

/// The Agent Skills standard's limit on a description.
const MAX_DESCRIPTION_CHARS: usize = 1024;

/// The frontmatter key that leaves a skill to people.
const PEOPLE_ONLY: &str = "disable-model-invocation";

pub(super) fn as_skill(prompt: Prompt<'_>, folder: &str, out: &mut Output<'_>) {
    let (name, mut body) = (prompt.name.flat(), prompt.body);
    let description: String = prompt.description.chars().take(MAX_DESCRIPTION_CHARS).collect();
    let mut frontmatter = Object::from([
        ("name".to_owned(), name.as_str().into()),
        ("description".to_owned(), description.into()),
    ]);
    let is_shared = folder == SHARED_SKILLS;
    // Of Claude Code's keys, only the one that restricts means anything to the others.
    let extra = prompt.command.extra.iter().filter(|(key, _)| !is_shared || *key == PEOPLE_ONLY);
    frontmatter.extend(extra.map(|(key, value)| (key.clone(), value.clone())));
    if is_shared && body.contains("$ARGUMENTS") {
        body.push_str(
            "\nAbove, `$ARGUMENTS` stands for the text that came with the request for this \
             skill.\n",
        );
    }
    if is_shared && name.as_str() != slug(name.as_str()) {
        let problem = format!(
            "becomes the skill `{name}`, a name that the Agent Skills standard does not allow"
        );
        let help = "Set `command.name` to lower-case letters, digits and single hyphens.";
        out.warn("ignored-by-harness", "command/name", &problem, help);
    }
    let is_for_people = frontmatter.get(PEOPLE_ONLY) == Some(&Value::Bool(true));
    let folder = format!("{folder}/{name}");
    out.file(&format!("{folder}/{SKILL_FILE}"), Markdown { frontmatter, body }.to_string());
    if is_shared && is_for_people {
        keep_from_models(&folder, out);
    }
}

/// A file of this kind always applies, so a rule's globs become its first sentence.
pub(super) fn as_block(prompt: Prompt<'_>, file: &str, out: &mut Output<'_>) {
    let mut body = prompt.body;
    if has_marker(&body) {
        let problem = format!("has a line that would be read as a marker in `{file}`");
        return out.error("broken-block", "body", &problem, "Put other text on that line too.");
    }
    let globs = &prompt.command.globs;
    if !globs.is_empty() {
        let scope =
            format!("This applies only to files that match {}.\n\n", quoted_list(globs, "or"));
        body.insert_str(0, &scope);
    }
    out.entry(file, Slot::new(Shape::Block, &[], prompt.name.as_str()), block_value(&body));
}

pub(super) fn skill_folder(skill: &Skill, folder: &str, out: &mut Output<'_>) {
    let is_shared = folder == SHARED_SKILLS;
    let folder = format!("{folder}/{}", skill.name);
    out.bytes(&format!("{folder}/{SKILL_FILE}"), skill.content.as_bytes().into(), false);
    for file in &skill.files {
        out.bytes(&format!("{folder}/{}", file.path), file.bytes.clone(), file.executable);
    }
    if !is_shared {
        return;
    }
    // Read line by line, as a real skill's frontmatter is often not valid YAML.
    let frontmatter = Markdown::split(&skill.content).map_or("", |(frontmatter, _)| frontmatter);
    let value =
        |key| frontmatter.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':'));
    if value("name").and(value("description")).is_none() {
        let problem = "has no `name` and `description` in its frontmatter, so only Claude Code is \
                       sure to load it";
        out.warn("ignored-by-harness", "content", problem, "Add both to its `SKILL.md`.");
    }
    if value(PEOPLE_ONLY).is_some_and(|value| value.trim() == "true") {
        keep_from_models(&folder, out);
    }
}

fn keep_from_models(folder: &str, out: &mut Output<'_>) {
    for harness in out.reach.iter() {
        out.harness = Some(harness);
        adapter(harness).keep_skill_from_model(folder, out);
    }
}
