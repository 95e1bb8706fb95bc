//! What a process's variables say about who started it.

use std::fmt;

use taskflow_schema::{Harness, HarnessSet, PerHarness};
use taskflow_tasks::Actor;

/// What the plugin for OpenCode adds to the model's shell.
const OPENCODE_SESSION: &str = "TASKFLOW_OPENCODE_SESSION";

/// The variables that a harness gives its model's shell.
#[derive(Clone, Copy)]
struct Marks {
    /// Those that its hooks lack.
    shell: &'static [&'static str],
    /// Those that its hooks have too.
    shared: &'static [&'static str],
    /// The one that holds the session's id.
    session: Option<&'static str>,
}

const MARKS: PerHarness<Marks> = PerHarness {
    // An editor's own terminal has `CLAUDECODE`, so that is no mark.
    claude: Marks {
        shell: &["CLAUDE_CODE_EXECPATH"],
        shared: &["CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_SESSION_ID"],
        session: Some("CLAUDE_CODE_SESSION_ID"),
    },
    cursor: Marks { shell: &["CURSOR_AGENT"], shared: &[], session: None },
    codex: Marks {
        shell: &["CODEX_SESSION_ID", "CODEX_THREAD_ID", "CODEX_SANDBOX"],
        shared: &[],
        session: Some("CODEX_SESSION_ID"),
    },
    gemini: Marks { shell: &["GEMINI_CLI", "GEMINI_CLI_IN_SHELL"], shared: &[], session: None },
    copilot: Marks {
        shell: &["COPILOT_AGENT_SESSION_ID"],
        shared: &["COPILOT_CLI"],
        session: Some("COPILOT_AGENT_SESSION_ID"),
    },
    // The plugin keeps the first two from `taskflow gate`.
    opencode: Marks {
        shell: &["OPENCODE", "OPENCODE_PID", OPENCODE_SESSION],
        shared: &[],
        session: Some(OPENCODE_SESSION),
    },
};

/// The variables of this process.
#[derive(Clone, Copy)]
pub struct Environment<'a>(&'a dyn Fn(&str) -> Option<String>);

impl fmt::Debug for Environment<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.harnesses()).finish()
    }
}

impl<'a> Environment<'a> {
    /// The environment in which `variable` looks up a name.
    pub fn new(variable: &'a dyn Fn(&str) -> Option<String>) -> Self {
        Self(variable)
    }

    /// Who runs a command here.
    pub fn actor(self) -> Actor {
        if self.harnesses().next().is_some() { Actor::Agent } else { Actor::Person }
    }

    /// The folder in which the harness was started, where it tells its hooks.
    pub fn project_folder(self) -> Option<String> {
        self.get("CLAUDE_PROJECT_DIR")
    }

    /// The id of the session whose model's shell this is, where the harness tells it that.
    pub fn own_session(self) -> Option<String> {
        let mut sessions = self.harnesses().filter_map(|harness| self.session(harness));
        sessions.next().filter(|_| sessions.next().is_none())
    }

    /// The id of the process that has started this hook's shell.
    pub(crate) fn harness_process(self) -> Option<u32> {
        self.get("TASKFLOW_HARNESS_PID")?.parse().ok()
    }

    /// The harnesses that this process runs under. There are several if one started another.
    pub(crate) fn harnesses(self) -> impl Iterator<Item = Harness> {
        HarnessSet::ALL.iter().filter(move |&harness| {
            self.is_shell_of(harness) || self.has_any(MARKS.of(harness).shared)
        })
    }

    /// The id of the session of `harness`, where its shell is told that.
    pub(crate) fn session(self, harness: Harness) -> Option<String> {
        self.get(MARKS.of(harness).session?)
    }

    /// Whether this can be a hook of a `harness` that a person started. A model's shell is none,
    /// and a harness that was started from one hands its variables on to its hooks.
    pub(crate) fn is_persons_hook(self, harness: Harness) -> bool {
        self.harnesses().all(|found| found == harness) && !self.is_shell_of(harness)
    }

    fn is_shell_of(self, harness: Harness) -> bool {
        let marks = MARKS.of(harness);
        self.has_any(marks.shell) || (harness == Harness::Claude && self.is_claudes_shell(marks))
    }

    /// Claude Code names the role in `AI_AGENT`, and tells only its hooks the project's folder.
    fn is_claudes_shell(self, marks: Marks) -> bool {
        match self.get("AI_AGENT").filter(|name| name.starts_with("claude-code")) {
            Some(name) => !name.ends_with("_harness"),
            None => self.has_any(marks.shared) && self.project_folder().is_none(),
        }
    }

    fn has_any(self, names: &[&str]) -> bool {
        names.iter().any(|name| self.get(name).is_some())
    }

    fn get(self, name: &str) -> Option<String> {
        (self.0)(name).filter(|value| !value.is_empty())
    }
}

/// Whether the shell of `harness` learns which session it belongs to.
pub(crate) fn tells_session(harness: Harness) -> bool {
    MARKS.of(harness).session.is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use Harness::{Claude, Codex, Copilot, Cursor, Gemini, OpenCode};

    #[test]
    fn variables_tell_a_person_from_an_agent_and_a_hook_from_a_shell() {
        let claude = "CLAUDECODE=1 CLAUDE_CODE_CHILD_SESSION=1 CLAUDE_CODE_SESSION_ID=s";
        let hook = format!("{claude} AI_AGENT=claude-code_2_harness CLAUDE_PROJECT_DIR=/p");
        let every = Vec::from_iter(HarnessSet::ALL.iter());
        let cases: [(&str, Actor, &[Harness]); 15] = [
            ("", Actor::Person, &every),
            ("CLAUDECODE=1 CLAUDE_CODE_SSE_PORT=1", Actor::Person, &every),
            ("CURSOR_TRACE_ID=1 CURSOR_AGENT= AGENT=1", Actor::Person, &every),
            ("GEMINI_SESSION_ID=s CLAUDE_PROJECT_DIR=/p", Actor::Person, &every),
            (&hook, Actor::Agent, &[Claude]),
            (claude, Actor::Agent, &[]),
            (&format!("{claude} AI_AGENT=claude-code_2_agent"), Actor::Agent, &[]),
            (&format!("{hook} CLAUDE_CODE_EXECPATH=/bin/claude"), Actor::Agent, &[]),
            (&format!("{hook} CODEX_THREAD_ID=t"), Actor::Agent, &[]),
            ("CODEX_SESSION_ID=s", Actor::Agent, &[]),
            ("GEMINI_CLI=1", Actor::Agent, &[]),
            ("COPILOT_CLI=1", Actor::Agent, &[Copilot]),
            ("COPILOT_CLI=1 COPILOT_AGENT_SESSION_ID=s", Actor::Agent, &[]),
            ("CURSOR_AGENT=1", Actor::Agent, &[]),
            ("OPENCODE=1", Actor::Agent, &[]),
        ];
        for (variables, actor, hooks) in cases {
            let variable = |name: &str| {
                let mut pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
                pairs.find(|(key, _)| *key == name).map(|(_, value)| value.to_owned())
            };
            let environment = Environment::new(&variable);
            assert_eq!(environment.actor(), actor, "{variables}");
            for harness in [Claude, Cursor, Codex, Gemini, Copilot, OpenCode] {
                let is_hook = environment.is_persons_hook(harness);
                assert_eq!(is_hook, hooks.contains(&harness), "{harness}: {variables}");
            }
        }
    }
}
