//! A Claude Code plugin: Claude Code's own files, moved to where a plugin keeps them.

mod limits;
pub(crate) mod rooted;

use taskflow_compose::IncludedFiles;
use taskflow_resolve::Registry;
use taskflow_schema::{
    Code, Config, Diagnostic, Diagnostics, Harness, Includes, PackName, ProjectPath, SKILL_FILE,
    Script, Value,
};

use self::rooted::Moves;
use crate::content::Content;
use crate::digest::Digest;
use crate::paths::{
    CLAUDE_AGENTS, CLAUDE_COMMANDS, CLAUDE_MCP, CLAUDE_RULES, CLAUDE_SETTINGS, CLAUDE_SKILLS,
};
use crate::shared::Slot;
use crate::want::Want;
use crate::wanted::Wanted;
use crate::{Site, render};

impl Wanted {
    /// Returns the definitions in the config's `install` list as a plugin called `name`, with its
    /// marketplace file.
    pub fn plugin(
        registry: &Registry,
        config: &Config,
        included: &IncludedFiles,
        name: &PackName,
    ) -> Result<Self, Diagnostics> {
        let mut plain = config.clone();
        (plain.harnesses, plain.includes) = (Harness::Claude.into(), Includes::Inline);
        plain.preapprove = false;
        let (site, plugin) = (Site::default(), Some(name.as_str()));
        let project = render::project(registry, &plain, included, &site, plugin).finish()?;

        let mover = Mover::new(&project, name);
        let mut plugin = Self::empty(registry);
        plugin.is_plugin = true;
        plugin.problems = project.problems.clone();
        plugin.problems.extend(limits::reserved_name(name));
        for want in project.all() {
            if want.slot.as_ref().is_some_and(crate::permissions::is_claude_rule) {
                let problem = "holds permissions, which a plugin cannot carry";
                let warning = want.warning(Code::NotExpressible, "kind", problem);
                plugin.problems.push(warning.help("Share it in a pack."));
                continue;
            }
            match mover.moved(want) {
                Some(moved) => {
                    plugin.problems.extend(left_behind(&moved));
                    plugin.problems.extend(limits::ignored_keys(&moved));
                    plugin.add(moved);
                }
                None if want.path.below(CLAUDE_RULES).is_some() => {
                    let problem = "is a rule, which a plugin cannot carry";
                    let warning = want.warning(Code::NotExpressible, "command/as", problem);
                    plugin
                        .problems
                        .push(warning.help("Share it in a pack, or install it as a skill."));
                }
                // An included file needs no copy, because its text is inlined in the prompts.
                None => {}
            }
        }
        let has_flow =
            registry.select(&registry.items(config)).is_ok_and(|all| !all.flows.is_empty());
        if has_flow && config.enforce_gates {
            let warning = Diagnostic::warning(
                Code::NotExpressible,
                "the hooks by which a typed command opens a gate are not part of a plugin",
            );
            plugin.problems.push(warning.help(
                "Open gates in a terminal or in the page, or install the flow in each project.",
            ));
        }
        plugin.describe(name, config);
        plugin.finish()
    }

    /// Whether some prompt tells an agent to run the `taskflow` command, or some hook runs it.
    pub fn runs_taskflow(&self) -> bool {
        self.all().any(|want| match &want.content {
            Content::File(bytes) => ["`taskflow advance", "`taskflow task", "`taskflow compose"]
                .iter()
                .any(|command| String::from_utf8_lossy(bytes).contains(command)),
            Content::Entry(entry) => entry
                .get("command")
                .and_then(Value::as_str)
                .is_some_and(|command| command.split_whitespace().any(|word| word == "taskflow")),
        })
    }

    fn describe(&mut self, name: &PackName, config: &Config) {
        // Claude Code updates a plugin only when its version changes, so the version is a content
        // hash.
        let contents: String =
            self.all().map(|want| format!("{} {}\n", want.path, want.content.digest())).collect();
        let version = format!("0.0.0-c{}", Digest::exact(contents.as_bytes()).short());
        let items: Vec<_> = config.install.iter().take(5).map(ToString::to_string).collect();
        let description = format!(
            "Agents exported by taskflow: {}{}",
            items.join(", "),
            if config.install.len() > 5 { " and more" } else { "" }
        );
        let named = |rest: Vec<(&str, Value)>| {
            Value::object([("name", name.as_str().into())].into_iter().chain(rest))
        };
        let about = || ("description", Value::from(description.as_str()));

        let plugin =
            named(vec![("version", version.into()), about(), ("author", named(Vec::new()))]);
        let listing = named(vec![("source", "./".into()), about()]);
        let marketplace = named(vec![
            about(),
            ("owner", named(Vec::new())),
            ("plugins", Value::from_iter([listing])),
        ]);
        for (path, value) in [
            (".claude-plugin/plugin.json", plugin),
            (".claude-plugin/marketplace.json", marketplace),
        ] {
            let content = Content::File(format!("{value:#}\n").into_bytes().into());
            self.add(Want {
                path: ProjectPath::literal(path),
                slot: None,
                content,
                executable: false,
                owner: None,
                origin: Default::default(),
                read_by: taskflow_schema::HarnessSet::NONE,
            });
        }
    }
}

/// Warns of an entry that reaches into a `.claude/` that the plugin's users will not have.
fn left_behind(want: &Want) -> Option<Diagnostic> {
    let Content::Entry(entry) = &want.content else { return None };
    let folder = Script::DEFAULT_FOLDER;
    entry.to_string().contains(folder).then(|| {
        let message = format!(
            "{} uses something in `{folder}`, which does not move into the plugin",
            want.describe()
        );
        Diagnostic::warning(Code::NotExpressible, message)
            .at(want.origin.locate("command"))
            .help("Give the hook a `script`, and name it by its whole path.")
    })
}

struct Mover {
    /// The scripts and the files of skills.
    files: Moves,
    /// The start of each server's tool names in a project, and in the plugin.
    tools: Vec<(String, String)>,
    /// Each subagent's name in a project, and in the plugin.
    subagents: Vec<(String, String)>,
}

impl Mover {
    fn new(project: &Wanted, name: &PackName) -> Self {
        let files = project.all().filter_map(|want| {
            let place = match want.path.below(CLAUDE_SKILLS) {
                Some(file) => format!("skills/{file}"),
                None if want.executable => format!(
                    "scripts/{}",
                    want.path.below(Script::DEFAULT_FOLDER).unwrap_or(want.path.clone())
                ),
                None => return None,
            };
            Some((want.path.clone(), place))
        });
        let servers = project
            .all()
            .filter(|want| want.path == CLAUDE_MCP)
            .filter_map(|want| want.slot.as_ref());
        let tools = servers.map(|Slot { name: server, .. }| {
            // In a tool's name, Claude Code writes `_` for any other character.
            let server = server.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
            (format!("mcp__{server}__"), format!("mcp__plugin_{name}_{server}__"))
        });
        let subagents = project.all().filter_map(|want| {
            let subagent = limits::keys_in(CLAUDE_AGENTS, want)?.get("name")?.as_str()?.to_owned();
            Some((subagent.clone(), format!("{name}:{subagent}")))
        });
        Self { files: files.collect(), tools: tools.collect(), subagents: subagents.collect() }
    }

    /// Rewrites a matcher of subagents for the plugin, where each subagent's name has a prefix.
    fn subagent_matcher(&self, matcher: &str) -> String {
        let is_list = matcher.chars().all(|c| c.is_ascii_alphanumeric() || "_- ,|".contains(c));
        if !is_list {
            // A pattern is not anchored, so only `^` keeps it from matching after the prefix.
            let prefix = self.subagents.first().and_then(|(_, new)| new.split_once(':'));
            return prefix.map_or(matcher.to_owned(), |(plugin, _)| {
                matcher
                    .replace('^', &format!("^(?:{plugin}:)?"))
                    .replace(&format!("[^(?:{plugin}:)?"), "[^")
            });
        }
        let names = matcher.split(['|', ',']).map(str::trim).map(|name| {
            self.subagents.iter().find(|(old, _)| old == name).map_or(name, |(_, new)| new)
        });
        // The `:` turns the list into a pattern, which needs anchors to stay exact.
        let names = names.collect::<Vec<_>>().join("|");
        if names.contains(':') { format!("^({names})$") } else { matcher.to_owned() }
    }

    fn moved(&self, want: &Want) -> Option<Want> {
        let mut moved = want.clone();
        let below = |folder: &str| want.path.below(folder);
        let path = if let Some(place) = self.files.get(&want.path) {
            if want.path.file_name() == SKILL_FILE {
                moved.content = self.with_renamed_tools(&want.content);
            }
            place.clone()
        } else if let (Some(slot), Content::Entry(handler), true) =
            (&want.slot, &want.content, want.path == CLAUDE_SETTINGS)
        {
            let handler = match handler.get("args") {
                Some(_) => handler.map_text(&mut |text| rooted::word(text, &self.files)),
                None => {
                    let mut keys = handler.clone().into_object();
                    if let Some(Value::String(command)) = keys.get_mut("command") {
                        *command = rooted::command(command, &self.files);
                    }
                    keys.into()
                }
            };
            let is_about_subagents =
                slot.at.last().is_some_and(|event| event.starts_with("Subagent"));
            let matcher = slot.matcher.as_deref().map(|matcher| {
                if is_about_subagents {
                    self.subagent_matcher(matcher)
                } else {
                    self.renamed(matcher)
                }
            });
            moved.slot =
                Some(Slot::hook(slot.shape, slot.at.clone(), matcher.as_deref(), &handler));
            moved.content = Content::Entry(handler);
            "hooks/hooks.json".to_owned()
        } else if let Content::File(_) = &want.content {
            moved.content = self.with_renamed_tools(&want.content);
            // Subagents are flattened, because a folder would become part of a subagent's name.
            let subagent = || {
                below(CLAUDE_AGENTS)
                    .map(|file| format!("agents/{}", file.as_str().replace('/', "-")))
            };
            below(CLAUDE_COMMANDS).map(|file| format!("commands/{file}")).or_else(subagent)?
        } else {
            want.path.to_string()
        };
        moved.path = path.parse().ok()?;
        Some(moved)
    }

    fn renamed(&self, text: &str) -> String {
        self.tools.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new))
    }

    fn with_renamed_tools(&self, content: &Content) -> Content {
        match content {
            Content::File(bytes) if let Ok(text) = str::from_utf8(bytes) => {
                Content::File(self.renamed(text).into_bytes().into())
            }
            _ => content.clone(),
        }
    }
}
