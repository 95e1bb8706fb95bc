//! Permissions in Codex: a file of rules for commands, and a sandbox profile for paths.
//!
//! No `allow` is written, since Codex runs an allowed command outside its sandbox.

use taskflow_policy::{Base, CommandPattern, Effect, PathPattern, Uses};
use taskflow_schema::{Code, Diagnostic, Harness, Object, ProjectPath, Source, Value};

use super::gap::Gap;
use super::rule::Rule;
use super::rule_set::RuleSet;
use crate::harness::codex::CONFIG;
use crate::harness::dialect::merge;
use crate::output::Output;
use crate::shared::{Document, Format, Shape, Slot};

const PROFILE: &str = "taskflow";
const CHOSEN_PROFILE: &str = "default_permissions";

/// On Linux, Codex looks for the files of a glob this many folders deep.
const SCAN_DEPTH: u32 = 32;

pub(super) fn write(sets: &[RuleSet<'_>], out: &mut Output<'_>) {
    let own_keys = || {
        sets.iter().filter_map(|set| Some((set, set.permissions.harness_keys.get(Harness::Codex)?)))
    };
    let profile_owner = own_keys().next();
    let mut denials = Object::new();
    for set in sets {
        let mut lines = String::new();
        set.enforce_each(out, &mut |rule, out| match (&rule.uses, rule.effect) {
            (Uses::Commands(commands), _) => {
                lines += &prefix_rule(commands, rule).ok_or(Gap::NoRule)?;
                Err(Gap::SomeCalls)
            }
            (_, Effect::Deny) if let Some(files) = rule.read_restricted_files() => {
                merge(&mut denials, &denial(files));
                profile_owner.map(drop).ok_or(Gap::NoRule)
            }
            (Uses::All, Effect::Deny) if rule.text.tool() == "WebSearch" => {
                out.entry(CONFIG, Slot::new(Shape::Table, &[], "web_search"), "disabled".into());
                Ok(())
            }
            _ => Err(Gap::NoRule),
        });
        if !lines.is_empty() {
            out.file(&format!(".codex/rules/{}.rules", set.file_stem()), lines);
        }
    }

    let Some((owner, chosen)) = profile_owner else { return };
    let mut profile = Object::new();
    for (set, keys) in own_keys() {
        if keys.get("extends") != chosen.get("extends") {
            set.attribute(out);
            let problem = format!("gives Codex another `extends` than `{}` does", owner.id);
            out.error(Code::Collision, "for/codex/extends", &problem, "Make them the same.");
        }
        merge(&mut profile, keys);
    }
    // The denials are merged last, so that no module's keys can override one.
    merge(&mut profile, &denials);
    owner.attribute(out);
    profile.sort_unstable_keys();
    if out.fits_toml(&profile, "for/codex") {
        out.entry(CONFIG, Slot::new(Shape::Table, &[], CHOSEN_PROFILE), PROFILE.into());
        out.entry(CONFIG, Slot::new(Shape::Table, &["permissions"], PROFILE), profile.into());
    }
}

/// Reports a `sandbox_mode` of the user's that the profile would replace in the config at `path`.
/// `text` is the config after the install, and `ours` are taskflow's entries in it.
pub(super) fn replaced_sandbox(
    path: &ProjectPath,
    text: &[u8],
    ours: &[&Slot],
) -> Option<Diagnostic> {
    ours.iter().find(|slot| **slot == &Slot::new(Shape::Table, &[], CHOSEN_PROFILE))?;
    let entries =
        Document::parse(path, text, Format::Toml).ok()?.entries(Shape::Table, &Vec::new());
    let mode = entries.ok()?.into_iter().find(|entry| entry.slot.name == "sandbox_mode")?.value;
    let text = String::from_utf8_lossy(text);
    let place = Source::new(path.as_str(), &*text).position(text.find("sandbox_mode")?);
    let message = format!(
        "Codex cannot have both your `sandbox_mode = {mode}` and the sandbox profile that a \
         `permissions` module asks for"
    );
    let help = "Remove `sandbox_mode` and give the module the `extends` that you want, such as \
                `:read-only`. Or take `codex` out of the module's `for`.";
    Some(Diagnostic::error(Code::Collision, message).at(place).help(help))
}

/// Returns a Codex rule for `commands`, or `None` if the pattern is more than plain words. Codex
/// compares only whole words from the start of a command.
fn prefix_rule(commands: &CommandPattern, rule: &Rule<'_>) -> Option<String> {
    let (start, _) = commands.split();
    if start.contains(|c| r#"*"'\$`;&|<>()"#.contains(c)) {
        return None;
    }
    let words: Vec<_> =
        start.split_whitespace().map(|word| Value::from(word).to_string()).collect();
    let decision = if rule.effect == Effect::Deny { "forbidden" } else { "prompt" };
    Some(format!("prefix_rule(pattern = [{}], decision = \"{decision}\")\n", words.join(", ")))
}

/// Returns the profile keys that hide `files`. A glob matches only files, so a second glob covers
/// the contents of matching folders.
fn denial(files: &PathPattern) -> Object {
    let (start, is_in_project) = match files.base {
        Base::Anywhere => ("**/", true),
        // Codex refuses to start if it would have to search the whole file system.
        Base::FileSystemRoot if files.glob.split('/').next().is_some_and(|it| it.contains('*')) => {
            (if files.glob.starts_with("**") { "" } else { "**/" }, true)
        }
        Base::ProjectRoot => ("", true),
        Base::Home => ("~/", false),
        Base::FileSystemRoot => ("/", false),
    };
    let path = format!("{start}{}", files.glob);
    let inside = path.contains('*').then(|| format!("{path}/**"));
    let paths: Object =
        [path].into_iter().chain(inside).map(|path| (path, "deny".into())).collect();
    let mut filesystem = Object::from([("glob_scan_max_depth".to_owned(), SCAN_DEPTH.into())]);
    if is_in_project {
        filesystem.insert(":workspace_roots".to_owned(), paths.into());
    } else {
        filesystem.extend(paths);
    }
    Object::from([("filesystem".to_owned(), filesystem.into())])
}
