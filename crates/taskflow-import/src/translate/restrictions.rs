//! Imports the `ask` and `deny` settings of other harnesses as permission rules for Claude Code.
//!
//! `allow` settings are never imported, and the harness's settings stay as they are.

use std::collections::HashSet;

use taskflow_resolve::{Layer, Registry};
use taskflow_schema::{
    Definition, Harness, Module, ModuleKind, PermissionRule, ProjectPath, Value,
};

use super::translation::Translation;
use crate::Obstacle;
use crate::candidate::Candidate;
use crate::harnesses::layouts;
use crate::identity::{Namespace, identity};
use crate::layout::{Layout, Restriction, RestrictionList};
use crate::scan::{Original, PERMISSIONS, Scan};
use crate::wildcard::fits;

/// What is known while the restrictions are read, and what they turn out to be.
pub(crate) struct Restricted {
    /// The names of the project's MCP servers.
    servers: Vec<String>,
    /// Each list's rules that Claude Code has, by [`meaning`].
    known: HashSet<(&'static str, String)>,
    /// The harnesses' rules about tools of servers.
    about_servers: Vec<(Harness, PermissionRule)>,
}

impl Restricted {
    /// Keeps each server that has a restricted tool to the harnesses that have the restriction.
    pub(crate) fn keep_servers_from_other_harnesses(&self, candidates: &mut [Candidate]) {
        for candidate in candidates.iter_mut().filter(|new| !new.has_limited_target()) {
            let Some(name) = server_name(&candidate.definition) else { continue };
            let sources = candidate.source_harnesses;
            let rule = self.about_servers.iter().find(|(harness, rule)| {
                let server = rule.tool().split("__").nth(1).unwrap_or_default();
                sources.contains(*harness) && fits(server, &name)
            });
            if let Some((_, rule)) = rule.filter(|_| !sources.contains(Harness::Claude)) {
                candidate.source_harnesses = sources | Harness::Claude.into();
                if candidate.limit_to_source() {
                    let reason = format!("other harnesses lack its rule `{rule}`");
                    let help = "To use it in other harnesses, remove `target` from it and from \
                                the definition that has the rule.";
                    candidate.warn_of_limited_target(&reason, help);
                }
            }
        }
    }
}

impl Scan<'_> {
    /// Proposes the restrictions that no definition for Claude Code has yet.
    pub(crate) fn restrictions(&mut self, registry: &Registry) -> Restricted {
        let own = registry.entries().filter(|entry| entry.layer == Layer::Project);
        let proposed = self.candidates.iter().map(|candidate| &candidate.definition);
        let definitions: Vec<_> = own.map(|entry| &entry.definition).chain(proposed).collect();
        let mut restricted = Restricted {
            servers: definitions.iter().copied().filter_map(server_name).collect(),
            known: definitions.into_iter().flat_map(rules_for_claude).collect(),
            about_servers: Vec::new(),
        };
        for home in layouts() {
            for list in home.restrictions {
                self.restriction_list(home, list, &mut restricted);
            }
        }
        restricted
    }

    fn restriction_list(
        &mut self,
        home: &'static Layout,
        &RestrictionList { path, entry, read }: &RestrictionList,
        Restricted { servers, known, about_servers }: &mut Restricted,
    ) {
        let (path, title) = (ProjectPath::literal(path), home.harness.title());
        let Some(settings) = self.setting(&path, entry) else { return };
        let (mut ask, mut deny) = (Vec::new(), Vec::new());
        for (Restriction { list, written, rules }, number) in
            read(&settings, servers).into_iter().zip(1..)
        {
            let rules: Result<Vec<PermissionRule>, _> =
                rules.iter().map(|rule| rule.parse()).collect();
            if Value::from(written.as_str()).holds_secret() {
                let reason = format!("restriction {number} holds what looks like a literal secret");
                self.leave_entry(&path, entry, Obstacle::Secret, reason);
            } else if let Some(rules) = rules.ok().filter(|rules| !rules.is_empty()) {
                let of_servers = rules.iter().filter(|rule| rule.tool().starts_with("mcp__"));
                about_servers.extend(of_servers.map(|rule| (home.harness, rule.clone())));
                let new = rules.into_iter().filter(|rule| {
                    !known.contains(&("deny", meaning(rule))) && known.insert((list, meaning(rule)))
                });
                if list == "ask" { &mut ask } else { &mut deny }.extend(new);
            } else {
                let reason = format!(
                    "Claude Code has no rule for its `{list}` of `{written}`, so that applies \
                     only in {title}"
                );
                self.leave_entry(&path, entry, Obstacle::Unrelated, reason);
            }
        }
        if ask.is_empty() && deny.is_empty() {
            return;
        }
        let keys =
            [("kind", "permissions".into()), ("ask", Value::of(&ask)), ("deny", Value::of(&deny))];
        let mut copy = Translation::new(Value::object(keys));
        copy.is_for_claude = true;
        copy.stays_because =
            Some(format!("{title} keeps it, and its definition is for Claude Code"));
        let (from, stem) =
            ((path, Some(entry.to_owned())), format!("{}-restrictions", home.harness));
        let original = Original { home, from, shelf: PERMISSIONS, stem, keys: Value::Null };
        self.propose_translated(original, Ok(copy));
    }
}

/// Each rule that `definition` gives Claude Code, with the key of its list.
fn rules_for_claude(definition: &Definition) -> Vec<(&'static str, String)> {
    let Definition::Module(Module { kind: ModuleKind::Permissions(permissions), target, .. }) =
        definition
    else {
        return Vec::new();
    };
    let lists = permissions.lists().into_iter().filter(|_| target.contains(Harness::Claude));
    lists.flat_map(|(list, rules)| rules.iter().map(move |rule| (list, meaning(rule)))).collect()
}

fn server_name(definition: &Definition) -> Option<String> {
    identity(definition)
        .filter(|(namespace, _)| *namespace == Namespace::Server)
        .map(|(_, name)| name)
}

/// One spelling for all the rules that Claude Code takes to mean the same.
fn meaning(rule: &PermissionRule) -> String {
    let tool = match rule.tool() {
        "Task" => "Agent",
        tool => tool.strip_suffix("__*").filter(|server| *server != "mcp").unwrap_or(tool),
    };
    match (tool, rule.specifier()) {
        (_, None | Some("*")) => tool.to_owned(),
        ("Bash", Some(command)) if let Some(start) = command.strip_suffix(":*") => {
            format!("Bash({start} *)")
        }
        ("Read" | "Edit", Some(path)) => {
            // As in a `.gitignore`, a name without a `/` matches at any depth.
            let path = match path.strip_prefix("./") {
                Some(rest) => format!("/{rest}"),
                None if !path.contains('/') => format!("**/{path}"),
                None if path.starts_with(['/', '~', '*']) => path.to_owned(),
                None => format!("/{path}"),
            };
            format!("{tool}({path})")
        }
        (_, Some(specifier)) => format!("{tool}({specifier})"),
    }
}
