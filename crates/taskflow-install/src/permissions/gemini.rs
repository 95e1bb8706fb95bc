//! Permissions in Gemini CLI: a policy file for each module, and `.geminiignore`.

use taskflow_policy::{CommandPattern, Effect, Uses};
use taskflow_schema::Value;
use taskflow_syntax::toml_text;

use super::gap::Gap;
use super::patterns::{PathForms, in_json, may_overlap, wildcard_regex, wrapped};
use super::rule::Rule;
use super::rule_set::RuleSet;
use crate::harness::gemini::{SETTINGS, TOOLS};
use crate::output::Output;
use crate::shared::{Shape, Slot};

/// Gemini CLI stops reading this folder as soon as `policyPaths` names anything else.
const USERS_POLICIES: &str = "~/.gemini/policies";

const SHELL: &str = "run_shell_command";

/// Matches any text within one argument. Gemini CLI puts a zero byte on each side of an argument.
const ANY_TEXT: &str = r"[^\x00]*";

/// Commands to whose arguments Claude Code applies a `Read` rule, even when a rule allows them.
const READERS: [&str; 12] =
    ["awk", "cat", "cut", "diff", "grep", "head", "less", "rg", "sed", "sort", "tail", "uniq"];

/// Claude Code asks about some uses of these, such as `find -delete` and `sed -i`, even when a rule
/// with a wildcard allows them.
const ALWAYS_WEIGHED: [&str; 6] = ["find", "sed", "watch", "setsid", "ionice", "flock"];

/// Tools that plan mode allows or asks about, so that an `ask` there lifts no denial.
const IN_PLAN_MODE: [&str; 6] = ["Read", "Grep", "Glob", "WebFetch", "WebSearch", "Skill"];

pub(super) fn write(sets: &[RuleSet<'_>], out: &mut Output<'_>) {
    let restrictions = sets.iter().flat_map(RuleSet::restrictions);
    let loose: Vec<_> = restrictions.filter(|rule| gap(rule).is_some()).collect();
    for set in sets {
        set.ignore_in(".geminiignore", out);
        set.enforce_each(out, &mut |rule, _| gap(rule).map_or(Ok(()), Err));
        let written = set.rules.iter().filter(|rule| {
            rule.effect != Effect::Allow
                || !(is_too_wide(rule) || loose.iter().any(|other| would_bypass(rule, other)))
        });
        let policies: Vec<_> = written.flat_map(policies).collect();
        if policies.is_empty() {
            continue;
        }
        // Gemini CLI does not look in a project's folder of policies by itself.
        let path = format!(".gemini/policies/{}.toml", set.file_stem());
        out.file(&path, policies.join("\n"));
        let in_project = out.wanted.placement.is_in_project().then_some(path.as_str());
        for path in in_project.into_iter().chain([USERS_POLICIES]) {
            out.entry(SETTINGS, Slot::new(Shape::Element, &["policyPaths"], path), path.into());
        }
    }
}

fn gap(rule: &Rule<'_>) -> Option<Gap> {
    if tool_policy(rule).is_none() {
        return Some(Gap::NoRule);
    }
    rule.read_restricted_files().map(|_| Gap::Search)
}

fn is_too_wide(allow: &Rule<'_>) -> bool {
    let Uses::Commands(commands) = &allow.uses else { return false };
    let is_about = |program| may_overlap(commands.as_str(), &format!("{program} *"));
    commands.as_str().contains('*') && ALWAYS_WEIGHED.iter().any(is_about)
}

/// Whether `allow` would skip the confirmation for a call that `loose`, a restriction which Gemini
/// CLI cannot fully enforce, should have stopped.
fn would_bypass(allow: &Rule<'_>, loose: &Rule<'_>) -> bool {
    let shares_a_tool = |tool: &&str| {
        let [allowed, restricted] = [allow.text.tool(), tool].map(|name| format!("{name}*"));
        may_overlap(&allowed, &restricted)
    };
    let reads = match (allow.text.tool(), &allow.uses) {
        ("Bash", Uses::Commands(commands)) => {
            READERS.iter().any(|reader| may_overlap(commands.as_str(), &format!("{reader} *")))
        }
        (tool, _) => matches!(tool, "Bash" | "Grep"),
    };
    loose.tools().iter().any(shares_a_tool) || (reads && loose.text.tool() == "Read")
}

fn policies(rule: &Rule<'_>) -> Vec<String> {
    let printers =
        rule.read_restricted_files().into_iter().flat_map(|files| files.printing_commands());
    let shell = || vec![SHELL.to_owned()];
    let printers =
        printers.map(|one| policy(rule, shell(), Some(command_regex(&one, rule.effect))));
    tool_policy(rule).into_iter().chain(printers).collect()
}

fn tool_policy(rule: &Rule<'_>) -> Option<String> {
    let arguments = match (&rule.uses, rule.effect) {
        // In Claude Code such a rule may cover only the project's files, so a policy would allow
        // more.
        (Uses::All, Effect::Allow) if matches!(rule.text.tool(), "Read" | "Edit" | "Write") => {
            return None;
        }
        // Without a pattern, Gemini CLI skips the question about a command that it deems safe.
        (Uses::All, Effect::Ask) if matches!(rule.text.tool(), "Bash" | "*") => Some(".".into()),
        (Uses::All, _) => None,
        (Uses::Commands(commands), _) => Some(command_regex(commands, rule.effect)),
        // The patterns below match more than the rule does, so they must not be used for an
        // `allow`.
        (_, Effect::Allow) | (Uses::Named(_) | Uses::Other, _) => return None,
        (Uses::Files(files), _) => {
            let keys = r#"\x00"(file_path|include)":"#;
            Some(format!(r#"{keys}{ANY_TEXT}["/\\]{}"#, files.regex_in_json()))
        }
        (Uses::Host(host), _) => Some(format!("(?i){}", wildcard_regex(host, ANY_TEXT))),
    };
    let names = rule.tools().into_iter().map(|tool| match tool {
        "*" | "mcp__*" if rule.effect == Effect::Allow => None,
        "*" => Some(vec!["*".to_owned()]),
        "mcp__*" => Some(vec!["mcp_*".to_owned()]),
        "Agent" | "Task" => Some(vec!["invoke_agent".to_owned()]),
        // Gemini CLI ends a server's name at its first `_`.
        _ if tool.split("__").nth(1).is_some_and(|server| server.contains('_')) => None,
        _ => TOOLS.names(tool),
    });
    Some(policy(rule, names.collect::<Option<Vec<_>>>()?.concat(), arguments))
}

/// Returns the pattern for `commands`. It need not handle `;` or `&&`, because Gemini CLI tests
/// each command of a line separately.
fn command_regex(commands: &CommandPattern, effect: Effect) -> String {
    let (start, takes_arguments) = commands.split();
    let end = if takes_arguments { r#"[ "]"# } else { r#""\x00"# };
    let before = if effect == Effect::Allow { String::new() } else { wrapped(ANY_TEXT) };
    format!(r#"\x00"command":"{before}{}{end}"#, wildcard_regex(&in_json(start), ANY_TEXT))
}

fn policy(rule: &Rule<'_>, tools: Vec<String>, arguments: Option<String>) -> String {
    // Only a denial may outrank the user's own rules, or those of plan mode.
    let (decision, priority, modes) = match rule.effect {
        Effect::Allow => ("allow", 0_u32, &["default", "autoEdit"][..]),
        Effect::Ask if IN_PLAN_MODE.contains(&rule.text.tool()) && tools != [SHELL] => {
            ("ask_user", 1, &["default", "autoEdit", "yolo", "plan"][..])
        }
        Effect::Ask => ("ask_user", 1, &["default", "autoEdit", "yolo"][..]),
        Effect::Deny => ("deny", 999, &[][..]),
    };
    let members = toml_text::document([
        ("toolName", Value::from_iter(tools)),
        ("argsPattern", arguments.into()),
        ("decision", decision.into()),
        ("priority", priority.into()),
        ("modes", (!modes.is_empty()).then(|| Value::from_iter(modes.iter().copied())).into()),
    ]);
    format!("# {}\n[[rule]]\n{members}", rule.text)
}
