//! `--global`, in a temporary home folder and an otherwise empty environment.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use fs_err::os::unix::fs::symlink;

use crate::sandbox::{Run, Sandbox};

const DEFINITIONS: &str = ".config/taskflow/.taskflow";
const SIX: &str = "claude,cursor,codex,gemini,copilot,opencode";
const MODULES: &str = r##"[
  {"id": "custom:bell", "title": "Bell", "kind": "hook", "event": "Stop",
   "script": {"name": "bell.sh", "content": "#!/bin/sh\necho rung\n"}},
  {"id": "custom:wiki", "title": "W", "kind": "mcp-server", "name": "wiki", "config": {"command": "w"}},
  {"id": "custom:careful", "title": "C", "kind": "permissions", "deny": ["Bash(rm *)", "Read(.env)"]}
]"##;

struct User {
    home: Sandbox,
    /// Where the commands are typed.
    folder: Sandbox,
    variables: Vec<(&'static str, PathBuf)>,
}

impl User {
    fn without_a_project() -> Self {
        Self { home: Sandbox::empty(), folder: Sandbox::empty(), variables: Vec::new() }
    }

    /// Has defined a rule, a skill, a hook, a server and permissions, and installed nothing.
    fn with(harnesses: &str) -> Self {
        let user = Self::without_a_project();
        user.ok(&format!("init --harness {harnesses}"));
        for (path, text) in [
            ("agents/welsh.md", "---\ncommand: {as: rule}\n---\nAnswer in Welsh.\n"),
            ("modules/prune/SKILL.md", "---\nname: prune\ndescription: P\n---\nCut.\n"),
            ("modules/all.json", MODULES),
        ] {
            user.home.write(&format!("{DEFINITIONS}/{path}"), text);
        }
        user
    }

    fn run(&self, line: &str) -> Run {
        let mut command = self.folder.command(&format!("--global {line}"));
        Run::of(command.env("HOME", self.home.root()).envs(self.variables.clone()), "")
    }

    #[track_caller]
    fn ok(&self, line: &str) -> Run {
        let run = self.run(line);
        assert_eq!(run.code, 0, "taskflow --global {line}\n{run}");
        run
    }

    #[track_caller]
    fn install(&self) -> Run {
        self.ok("install agent:* module:*")
    }
}

/// Each link's target, each file's bytes and each folder, but for the global project's own.
fn tree(root: &Path) -> BTreeMap<PathBuf, (Option<PathBuf>, Option<Vec<u8>>)> {
    let (mut tree, mut pending) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(folder) = pending.pop() {
        for path in fs_err::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            tree.insert(path.clone(), (fs_err::read_link(&path).ok(), fs_err::read(&path).ok()));
            let is_entered = path.is_dir() && !path.is_symlink() && !path.ends_with("taskflow");
            pending.extend(is_entered.then_some(path));
        }
    }
    tree
}

#[test]
fn each_harness_gets_its_own_files_and_an_uninstall_restores_the_home_folder() {
    let user = User::with(SIX);
    user.home.write(".claude.json", "{\"numStartups\": 3,\r\n\"mcpServers\": {}}");
    user.home.write(".codex/config.toml", "model = 'mine' # Why.");
    let before = tree(user.home.root());
    user.install();
    for (word, files) in [
        ("Welsh", ".claude/rules/welsh.md .codex/AGENTS.md .gemini/GEMINI.md"),
        ("Welsh", ".copilot/instructions/welsh.instructions.md .config/opencode/AGENTS.md"),
        ("Cut.", ".claude/skills/prune/SKILL.md .agents/skills/prune/SKILL.md"),
        ("wiki", ".claude.json .cursor/mcp.json .codex/config.toml .gemini/settings.json"),
        ("wiki", ".copilot/mcp-config.json .config/opencode/opencode.json"),
        ("bell.sh", ".claude/settings.json .codex/hooks.json .gemini/settings.json"),
        ("rm", ".claude/settings.json .cursor/hooks.json .codex/rules/taskflow-careful.rules"),
        ("rm", ".gemini/policies/taskflow-careful.toml .copilot/hooks/taskflow.json"),
        ("rm *", ".config/opencode/opencode.json"),
    ] {
        files.split(' ').for_each(|file| assert!(user.home.read(file).contains(word), "{file}"));
    }
    user.ok("check");
    assert!(user.folder.names().is_empty());
    user.ok("uninstall --all");
    assert_eq!(tree(user.home.root()), before);
}

#[test]
fn what_has_no_place_at_user_level_is_named() {
    let warnings = User::with("cursor").install().stderr;
    for loss in
        ["`custom:welsh` is not installed for Cursor", "does not hide `.env` through Cursor"]
    {
        assert!(warnings.contains(loss), "{warnings}");
    }
}

#[test]
fn gemini_cli_is_sent_to_no_policy_file_of_a_projects() {
    let user = User::with("gemini");
    user.install();
    let settings: serde_json::Value = user.home.read(".gemini/settings.json").parse().unwrap();
    assert_eq!(settings["policyPaths"], serde_json::json!(["~/.gemini/policies"]));
}

#[test]
fn a_hook_finds_its_script_from_any_folder() {
    let user = User::with("claude");
    user.install();
    let settings: serde_json::Value = user.home.read(".claude/settings.json").parse().unwrap();
    let line = settings["hooks"]["Stop"][0]["hooks"][0]["command"].as_str().unwrap();
    let mut shell = std::process::Command::new("/bin/sh");
    shell.args(["-c", line]).env_clear().current_dir(user.folder.root());
    assert_eq!(Run::of(&mut shell, "").stdout, "rung\n");
}

#[test]
fn a_new_file_of_claude_codes_state_is_private() {
    let user = User::with("claude");
    user.install();
    let mode = fs_err::metadata(user.home.path(".claude.json")).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
}

/// As GNU Stow leaves them: a linked file, a linked folder, and one file under two names.
#[test]
fn a_dotfiles_managers_links_are_followed_and_kept() {
    let (user, dotfiles) = (User::with(SIX), Sandbox::repository());
    dotfiles.write("claude/settings.json", "{\"model\": \"mine\"}\n");
    dotfiles.write("AGENTS.md", "Be brief.\n");
    user.home.write("dotfiles/codex.toml", "model = 'mine'\n");
    for folder in [".codex", ".gemini"] {
        fs_err::create_dir(user.home.path(folder)).unwrap();
    }
    for (target, link) in [
        (dotfiles.path("claude"), ".claude"),
        (dotfiles.path("AGENTS.md"), ".codex/AGENTS.md"),
        (dotfiles.path("AGENTS.md"), ".gemini/GEMINI.md"),
        ("../dotfiles/codex.toml".into(), ".codex/config.toml"),
    ] {
        symlink(target, user.home.path(link)).unwrap();
    }
    let trees = || [user.home.root(), dotfiles.root()].map(tree);
    let before = trees();

    user.install();
    user.ok("check");
    assert!(dotfiles.read("claude/settings.json").contains("bell.sh"));
    assert_eq!(dotfiles.read("AGENTS.md").matches("Welsh").count(), 1);
    assert!(user.home.read("dotfiles/codex.toml").contains("wiki"));
    user.ok("uninstall --all");
    assert_eq!(trees(), before);
}

#[test]
fn files_that_a_dotfiles_manager_takes_over_later_stay_taskflows() {
    let (user, dotfiles) = (User::with("claude"), Sandbox::empty());
    user.home.write(".claude/settings.json", "{}\n");
    user.install();
    for path in [".claude/settings.json", ".config/taskflow"] {
        let kept = dotfiles.root().join(Path::new(path).file_name().unwrap());
        fs_err::rename(user.home.path(path), &kept).unwrap();
        symlink(kept, user.home.path(path)).unwrap();
    }
    user.ok("install");
    user.ok("check");
    user.ok("uninstall --all");
    assert!(user.home.path(".claude/settings.json").is_symlink());
    assert!(!dotfiles.read("settings.json").contains("bell"));
}

#[test]
fn a_link_into_git_is_refused() {
    let user = User::with("claude");
    user.home.write("dotfiles/.git/config", "{}");
    symlink("dotfiles/.git/config", user.home.path(".claude.json")).unwrap();
    let (before, run) = (tree(user.home.root()), user.run("install module:*"));
    assert!(run.code == 2 && run.stderr.contains("~/.claude.json"), "{run}");
    assert_eq!(tree(user.home.root()), before);
}

#[test]
fn a_link_to_nothing_gets_its_target_until_the_uninstall() {
    let user = User::with("claude");
    symlink("dotfiles/claude.json", user.home.path(".claude.json")).unwrap();
    let before = tree(user.home.root());
    user.install();
    assert!(user.home.read("dotfiles/claude.json").contains("wiki"));
    user.ok("uninstall --all");
    assert_eq!(tree(user.home.root()), before);
}

#[test]
fn a_moved_folder_is_used_and_is_left_alone_without_its_variable() {
    let (mut user, work) = (User::with("claude"), Sandbox::empty());
    user.variables = vec![("CLAUDE_CONFIG_DIR", work.root().to_owned())];
    user.install();
    assert_eq!(work.names(), [".claude.json", "rules", "settings.json", "skills"]);
    assert_eq!(user.home.names(), [".config"]);

    let variables = std::mem::take(&mut user.variables);
    assert!(user.ok("uninstall --all").stderr.contains("warning[other-folder]"));
    assert!(work.path("rules/welsh.md").exists());
    user.variables = variables;
    user.ok("uninstall --all");
    assert_eq!(work.names(), [""; 0]);
}

#[test]
fn a_record_of_a_file_outside_the_harnesses_folders_removes_nothing() {
    let user = User::with("claude");
    user.install();
    user.home.write("notes.md", &user.home.read(".claude/rules/welsh.md"));
    let manifest = format!("{DEFINITIONS}/managed.global.json");
    let records = user.home.read(&manifest).replace(".claude/rules/welsh.md", "notes.md");
    user.home.write(&manifest, &records);
    user.ok("uninstall --all");
    assert!(user.home.path("notes.md").exists());
}

#[test]
fn each_mistake_says_what_to_do() {
    let mut user = User::without_a_project();
    let refuses = |run: Run, help| assert!(run.code == 2 && run.stderr.contains(help), "{run}");
    refuses(user.run("install"), "`taskflow --global init");
    refuses(user.folder.run("--global init"), "`HOME` is not set");
    user.variables = vec![("CODEX_HOME", "codex".into())];
    refuses(user.run("init"), "`CODEX_HOME` is `codex`");
    assert!(user.home.names().is_empty() && user.folder.names().is_empty());

    let user = User::with("claude");
    refuses(user.run("task list"), "without `--global`");
    let mut plain = user.home.command("-C .config/taskflow install");
    refuses(Run::of(plain.env("HOME", user.home.root()), ""), "Add `--global`");
}

#[test]
fn the_advice_of_the_pack_commands_has_the_flag() {
    let (user, pack) = (User::with("claude"), Sandbox::repository());
    pack.write("pack.json", r#"{"name": "acme", "install": ["agent:*"]}"#);
    pack.write("agents/deploy.md", "Deploy.\n");
    pack.commit();
    let mut said = vec![user.ok("pack list"), user.ok(&format!("pack add {}", pack.quoted()))];
    pack.write("agents/deploy.md", "Deploy now.\n");
    pack.commit();
    said.extend(["pack outdated", "pack update", "explain deploy"].map(|line| user.run(line)));
    for run in said {
        let count = |words| run.stdout.matches(words).count();
        assert!(
            count("`taskflow ") > 0 && count("`taskflow ") == count("`taskflow --global "),
            "{run}"
        );
    }
}

#[test]
fn opencodes_files_go_where_its_variable_says() {
    let mut user = User::with("opencode");
    user.variables.push(("OPENCODE_CONFIG_DIR", user.home.path("work")));
    user.install();
    assert!(user.home.read("work/AGENTS.md").contains("Welsh"));
    assert!(user.home.read("work/opencode.json").contains("wiki"));
    assert!(!user.home.path(".config/opencode").exists());
}

#[test]
fn cursors_hook_runs_in_the_project() {
    for target in [r#""cursor""#, r#"["cursor", "codex"]"#] {
        let user = User::without_a_project();
        user.ok("init --harness cursor");
        let hook = format!(
            r#"{{"id": "custom:h", "title": "H", "kind": "hook", "event": "Stop",
                "command": "touch ran", "target": {target}}}"#
        );
        user.home.write(&format!("{DEFINITIONS}/modules/h.json"), &hook);
        user.install();
        let hooks: serde_json::Value = user.home.read(".cursor/hooks.json").parse().unwrap();
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", hooks["hooks"]["stop"][0]["command"].as_str().unwrap()]);
        shell.current_dir(user.home.path(".cursor")).env("CURSOR_PROJECT_DIR", user.folder.root());
        Run::of(&mut shell, r#"{"hook_event_name": "stop", "status": "completed"}"#);
        assert_eq!(user.folder.names(), ["ran"], "{target}");
    }
}
