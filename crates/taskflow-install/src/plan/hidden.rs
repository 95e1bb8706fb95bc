//! What a harness will not see, because a file of the user's stands beside one of taskflow's.

use std::collections::{BTreeMap, HashSet};

use taskflow_fs::{Resolved, Root};
use taskflow_schema::portable_names::folded;
use taskflow_schema::{
    Code, Diagnostic, ProjectPath, SKILL_FILE, Subcommand, Value, hint, quoted_list,
};

use super::context::Context;
use super::target::TargetFile;
use crate::manifest::Record;
use crate::paths::{CLAUDE_COMMANDS, CLAUDE_MCP, CLAUDE_SKILLS, COPILOT_MCP, hiding_skill};
use crate::want::Want;

impl Context<'_> {
    /// Warns where a wanted command or skill shares its name with one of the user's. In Claude Code
    /// the skill hides the command.
    pub(super) fn hidden_beside_users_files(
        &self,
        targets: &BTreeMap<ProjectPath, TargetFile<'_>>,
    ) -> Vec<Diagnostic> {
        // Listing the two folders once is cheaper than a lookup for every wanted file.
        let listed = [CLAUDE_COMMANDS, CLAUDE_SKILLS]
            .into_iter()
            .flat_map(|folder| self.reader.list(&ProjectPath::literal(folder)).unwrap_or_default());
        let listed: HashSet<_> = listed.flatten().map(|path| folded(path.as_str())).collect();
        let is_users = |path: &ProjectPath| {
            let mut starts = [path.as_str()].into_iter().chain(path.folders());
            let is_unmanaged = |file: Resolved| file.exists() && !targets.contains_key(file.path());
            starts.any(|start| listed.contains(&folded(start)))
                && !targets.contains_key(path)
                && self.reader.resolve(path).is_ok_and(is_unmanaged)
        };
        let hidden = self.wanted.all().filter_map(|want| {
            let (problem, twin) = same_name_counterpart(want)?;
            let problem = is_users(&twin).then(|| format!("{problem} `{twin}` in Claude Code"))?;
            let warning = want.warning(Code::IgnoredByHarness, "name", &problem);
            Some(warning.help("Give one of them another name."))
        });
        hidden.collect()
    }

    /// Warns of the user's servers in `.github/mcp.json`, which Copilot ignores once taskflow
    /// writes a `.mcp.json`.
    pub(super) fn hidden_servers(&self, root: &Root, owns: &[Record]) -> Option<Diagnostic> {
        let shared = ProjectPath::literal(CLAUDE_MCP);
        let first = self.wanted.at(&shared).next()?;
        let own =
            crate::owned::json_without(root, &ProjectPath::literal(COPILOT_MCP), owns).ok()?;
        let Value::Object(servers) = own.get("mcpServers")? else { return None };
        let is_wanted = |name: &String| {
            self.wanted.at(&shared).flat_map(|want| &want.slot).any(|slot| slot.name == *name)
        };
        let lost: Vec<_> = servers.keys().filter(|name| !is_wanted(name)).collect();
        let problem = format!(
            "is in `{shared}`, beside which GitHub Copilot ignores `{COPILOT_MCP}`, and so your {}",
            quoted_list(&lost, "and"),
        );
        let help = hint!["Run ", Subcommand::Import, format!(", or move them into `{shared}`.")];
        (!lost.is_empty())
            .then(|| first.warning(Code::IgnoredByHarness, "name", &problem).help(help))
    }
}

/// For a wanted command or skill, returns the warning's verb and the path of the skill or command
/// that would have the same name.
fn same_name_counterpart(want: &Want) -> Option<(&'static str, ProjectPath)> {
    if let Some((_, skill)) = hiding_skill(&want.path) {
        return Some(("is hidden by your", skill));
    }
    let file = want.path.below(CLAUDE_SKILLS)?;
    let (name, SKILL_FILE) = file.as_str().split_once('/')? else { return None };
    Some(("hides your", format!("{}/{name}.md", CLAUDE_COMMANDS).parse().ok()?))
}
