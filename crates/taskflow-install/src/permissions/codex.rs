//! Permissions in Codex: a file of rules for commands, and a sandbox profile for paths.
//!
//! No `allow` is written, since Codex runs an allowed command outside its sandbox.

use taskflow_schema::{Code, Harness, Object, Value};

use super::patterns::{Base, CommandPattern, PathPattern};
use super::rule::{Effect, Rule, Uses};
use super::rule_set::{Gap, NOT_ENFORCED, RuleSet};
use crate::harness::codex::CONFIG;
use crate::harness::dialect::merge;
use crate::output::Output;
use crate::shared::{Shape, Slot};

const PROFILE: &str = "taskflow";

/// On Linux, Codex looks for the files of a glob this many folders deep.
const SCAN_DEPTH: u32 = 32;

const PLAIN_COMMANDS_ONLY: Gap = Gap {
    loss: "misses a command line that has a redirection, a variable or a wildcard",
    remedy: "If Codex's sandbox is enough for those, list this warning under `accept`",
};

const NEEDS_A_PROFILE: Gap = Gap {
    loss: "needs a sandbox profile, which would replace each person's own `sandbox_mode`",
    remedy: r#"To choose one, add `"for": {"codex": {"extends": ":workspace"}}`"#,
};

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
                lines += &prefix_rule(commands, rule).ok_or(NOT_ENFORCED)?;
                Err(PLAIN_COMMANDS_ONLY)
            }
            (_, Effect::Deny) if let Some(files) = rule.read_restricted_files() => {
                merge(&mut denials, &denial(files));
                profile_owner.map(drop).ok_or(NEEDS_A_PROFILE)
            }
            (Uses::All, Effect::Deny) if rule.text.tool() == "WebSearch" => {
                out.entry(CONFIG, Slot::new(Shape::Table, &[], "web_search"), "disabled".into());
                Ok(())
            }
            _ => Err(NOT_ENFORCED),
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
        out.entry(CONFIG, Slot::new(Shape::Table, &[], "default_permissions"), PROFILE.into());
        out.entry(CONFIG, Slot::new(Shape::Table, &["permissions"], PROFILE), profile.into());
    }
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
