//! Prompts in the forms that several harnesses share: skills, and blocks of an instructions file.

use taskflow_schema::{
    Code, Command, CommandForm, Harness, HarnessSet, Object, ProjectPath, SKILL_FILE, Skill, Value,
    quoted_list, slug,
};

use super::folders::file_in;
use super::skills::{self, MAX_DESCRIPTION_CHARS, MAX_NAME_CHARS};
use crate::harness::dialect::merge;
use crate::harness::dialect::text::claude_only_syntax;
use crate::harness::{Home, Prompt, adapter};
use crate::output::Output;
use crate::paths::{AGENTS_FILE, CLAUDE_SKILLS, OWN_SKILLS, SHARED_SKILLS};
use crate::shared::{Shape, Slot, block_value, has_marker};
use crate::{Placement, Site};

/// The frontmatter key by which only a person can start a skill.
const DISABLE_MODEL_INVOCATION: &str = "disable-model-invocation";

/// The frontmatter keys by which Claude Code limits what a command or skill may do.
const GUARDS: [&str; 2] = ["hooks", "disallowed-tools"];

/// Where `harness` wants a prompt. Harnesses share `AGENTS.md` only where it can be written.
pub(super) fn home(
    Site { placement, disk, .. }: &Site,
    harness: Harness,
    command: &Command,
    reach: HarnessSet,
) -> Option<Home> {
    let has_own_rules = matches!(harness, Harness::Cursor | Harness::Copilot);
    let usual = adapter(harness).home(command, reach);
    // Claude Code would find the shared skill, and a skill hides the command of its name.
    if let Some(apart) = disk.joined_skills
        && command.form == CommandForm::Command
        && usual == Home::Skill(SHARED_SKILLS)
    {
        let own =
            OWN_SKILLS.into_iter().find(|(one, _)| *one == harness && apart.contains(harness));
        let own = own.map(|(_, folder)| Home::Skill(folder));
        return own.or((!reach.contains(Harness::Claude)).then_some(usual));
    }
    Some(match placement {
        _ if command.form != CommandForm::Rule || !has_own_rules => usual,
        Placement::Global(_) => Home::Own(harness),
        Placement::Personal(personal)
            if usual == Home::Block(AGENTS_FILE)
                && !personal.may_add_to(&ProjectPath::literal(AGENTS_FILE)) =>
        {
            let reads_claudes = harness == Harness::Copilot && reach.contains(Harness::Claude);
            Home::Own(if reads_claudes { Harness::Claude } else { harness })
        }
        Placement::Team | Placement::Personal(_) => usual,
    })
}

/// Warns of a command for which [`home`] finds no place.
pub(super) fn warn_of_no_home(audience: HarnessSet, out: &mut Output<'_>) {
    let loss = "links join all its folders of skills to Claude Code's, where a skill would hide the \
                command, so the command is left out";
    for harness in audience.iter() {
        out.for_harness(harness).loss("command", loss, "Set `command.as` to `skill`");
    }
}

pub(super) fn as_skill(prompt: Prompt<'_>, folder: &str, out: &mut Output<'_>) {
    let (name, mut body) = (prompt.name.flat(), prompt.body);
    let (is_shared, mut description) = (folder != CLAUDE_SKILLS, prompt.description.to_owned());
    if is_shared {
        skills::cut(&mut description, "description", MAX_DESCRIPTION_CHARS, "description", out);
    }
    let usual = [("name", name.as_str().into()), ("description", description.into())];
    let mut frontmatter = Value::object(usual).into_object();
    // Of Claude Code's keys, other harnesses understand only `disable-model-invocation`.
    let is_understood = |(key, _): &(String, _)| !is_shared || key == DISABLE_MODEL_INVOCATION;
    frontmatter.extend(prompt.command.extra.clone().into_iter().filter(is_understood));
    // A command for Cursor alone is one that only a person starts, as Cursor's own commands are.
    if prompt.command.form == CommandForm::Command
        && prompt.command.target == Harness::Cursor.into()
    {
        frontmatter.entry(DISABLE_MODEL_INVOCATION.to_owned()).or_insert(Value::Bool(true));
    }
    if is_shared {
        warn_of_claude_only_syntax(&body, "modules", out);
    }
    if is_shared && body.contains("$ARGUMENTS") {
        body.push_str(
            "\nAbove, `$ARGUMENTS` stands for the text that came with the request for this \
             skill.\n",
        );
    }
    if is_shared && (name != slug(&name) || name.len() > MAX_NAME_CHARS) {
        let problem = format!(
            "becomes the skill `{name}`, a name that the Agent Skills standard does not allow"
        );
        let help =
            "Set `command.name` to at most 64 lower-case letters, digits and single hyphens.";
        out.warn(Code::IgnoredByHarness, "command/name", &problem, help);
    }
    merge(&mut frontmatter, &prompt.keys);
    let is_for_people = is_for_people(&frontmatter);
    let folder = format!("{folder}/{name}");
    out.markdown(&format!("{folder}/{SKILL_FILE}"), frontmatter, body);
    if is_shared && is_for_people {
        keep_from_models(&folder, out);
    }
}

/// Writes a rule as a block in the instruction file `file`. Such a file always applies, so the
/// rule's folder and globs become its first sentence.
pub(super) fn as_block(prompt: Prompt<'_>, file: &str, out: &mut Output<'_>) {
    let Command { folder, globs, .. } = prompt.command;
    let (mut body, file) = (prompt.body, &file_in(folder.as_ref(), file));
    if has_marker(&body) {
        let problem = format!("has a line that would be read as a marker in `{file}`");
        return out.error(Code::BrokenBlock, "body", &problem, "Put other text on that line too.");
    }
    let below = folder.as_ref().map(|folder| format!(" below `{folder}/`"));
    let matching = (!globs.is_empty()).then(|| format!(" that match {}", quoted_list(globs, "or")));
    let scope: String = below.into_iter().chain(matching).collect();
    if !scope.is_empty() {
        body.insert_str(0, &format!("This applies only to files{scope}.\n\n"));
    }
    for harness in out.audience.iter() {
        body = adapter(harness).block_text(body, out);
    }
    out.entry(file, Slot::new(Shape::Block, &[], prompt.name.as_str()), block_value(&body));
}

pub(super) fn skill_folder(skill: &Skill, folder: &str, out: &mut Output<'_>) {
    let is_shared = folder == SHARED_SKILLS;
    let folder = format!("{folder}/{}", skill.name);
    let read = is_shared.then(|| skills::read(skill));
    let portable = read.as_ref().map(|read| skills::portable(skill, read, out));
    out.file(&format!("{folder}/{SKILL_FILE}"), portable.unwrap_or_else(|| skill.content.clone()));
    for file in &skill.files {
        out.bytes(&format!("{folder}/{}", file.path), file.bytes.clone(), file.executable);
    }
    if GUARDS.iter().any(|key| skill.content.contains(key)) {
        warn_of_lost_guards(&skills::read(skill).keys, "content", out);
    }
    let Some(read) = read else { return };
    warn_of_claude_only_syntax(&read.body, "content", out);
    if is_for_people(&read.keys) {
        keep_from_models(&folder, out);
    }
}

pub(super) fn warn_of_lost_guards(frontmatter: &Object, pointer: &str, out: &mut Output<'_>) {
    for harness in out.audience.iter().filter(|harness| *harness != Harness::Claude) {
        for key in GUARDS.into_iter().filter(|key| frontmatter.contains_key(*key)) {
            let loss = format!("`{key}` in its frontmatter restricts nothing there");
            out.for_harness(harness).loss(pointer, &loss, "Put the guard in a hook module");
        }
    }
}

fn is_for_people(frontmatter: &Object) -> bool {
    let value = frontmatter.get(DISABLE_MODEL_INVOCATION).map(Value::to_text);
    value.is_some_and(|text| ["true", "yes", "on", "1"].contains(&&*text.to_lowercase()))
}

/// Warns of syntax that only Claude Code fills in. In a shared skill it stays plain text.
fn warn_of_claude_only_syntax(body: &str, pointer: &str, out: &mut Output<'_>) {
    let Some(syntax) = claude_only_syntax(body).filter(|_| !out.is_targeted) else { return };
    let loss = format!("{syntax} in its prompt stays plain text");
    for harness in out.audience.iter() {
        out.for_harness(harness).loss(pointer, &loss, "Say it in words");
    }
}

fn keep_from_models(folder: &str, out: &mut Output<'_>) {
    for harness in out.reach.iter() {
        out.harness = Some(harness);
        adapter(harness).keep_skill_from_model(folder, out);
    }
}
