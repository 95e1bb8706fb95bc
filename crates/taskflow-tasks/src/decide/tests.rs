//! Tables of the rules of moves, gates, claims and evidence. They touch no disk.

use taskflow_resolve::Registry;
use taskflow_schema::{Config, DefinitionKind, Definitions, Origin};

use super::{Case, Facts, Stamp, decide};
use crate::command::{Actor, Command, FinishedCheck};
use crate::error::TaskError;
use crate::event::{ActorKind, CheckRun, Commenting, Hash, Stopping};
use crate::request::{Advance, Consent, NewTask, Set, Start};
use crate::state::{Claim, History, Rules};

/// `writer` and `checker` loop by themselves twice, and `shipper` waits behind a gate.
const FLOW: &str = r#"{
  "id": "custom:f", "title": "F", "agents": ["custom:writer", "custom:checker", "custom:shipper"],
  "statuses": [
    {"id": "open", "title": "O"}, {"id": "written", "title": "W"}, {"id": "rework", "title": "R"},
    {"id": "checked", "title": "C"},
    {"id": "shipped", "title": "S", "terminal": true,
     "evidence": {"checks": ["test"], "docs": ["notes"]}}
  ],
  "flow": [
    {"from": "custom:writer", "to": "custom:checker", "on": "written", "handover": {"mode": "auto"}},
    {"from": "custom:checker", "to": "custom:writer", "on": "rework",
     "handover": {"mode": "auto", "limit": 1}},
    {"from": "custom:checker", "to": "custom:shipper", "on": "checked", "handover": {"mode": "gated"}},
    {"from": "custom:shipper", "to": "shipped"}
  ]
}"#;

const AT_THE_GATE: &str = "writer; checker checked";

/// One task, as one clone has it.
struct World {
    flow: String,
    registry: Registry,
    config: Config,
    history: Option<History>,
    facts: Facts,
    /// How the claim was abandoned, if it was.
    left: Option<Stopping>,
}

fn registry(flow: &str, config: &Config) -> Registry {
    let mut definitions = Definitions::default();
    definitions.read_file(DefinitionKind::Flow, "f.json", flow.as_bytes());
    for agent in ["writer.md", "checker.md", "shipper.md", "other.md"] {
        definitions.read_file(DefinitionKind::Agent, agent, b"Work.\n");
    }
    Registry::builder().project(definitions).config(config, Origin::default()).build().unwrap()
}

impl World {
    fn new(enforces_gates: bool) -> Self {
        let mut config = Config::default();
        config.enforce_gates = enforces_gates;
        config.checks.insert("test".parse().unwrap(), "true".to_owned());
        let facts = Facts { content: Some(Hash::of(b"")), ..Facts::default() };
        Self {
            flow: FLOW.to_owned(),
            registry: registry(FLOW, &config),
            config,
            history: None,
            left: None,
            facts,
        }
    }

    /// Takes one step. Gives the codes of its warnings.
    fn take(&mut self, step: &str) -> Result<Vec<String>, TaskError> {
        let (id, words) = ("t", step.split(' ').collect::<Vec<_>>());
        let run = FinishedCheck(CheckRun {
            name: "test".parse().unwrap(),
            passed: !step.contains("fail"),
            command: Hash::of(if step.contains("other-command") { b"exit" } else { b"true" }),
            content: self.facts.content.unwrap(),
            disturbed: step.contains("disturbed"),
        });
        let force = step.ends_with("force");
        let command = match words[..] {
            ["files", content] => {
                self.facts.content = Some(Hash::of(content.as_bytes()));
                return Ok(Vec::new());
            }
            ["loose", name] => {
                self.facts.loose.push((name.parse().unwrap(), "Text.".to_owned()));
                return Ok(Vec::new());
            }
            ["stored"] => {
                self.facts.loose.clear();
                return Ok(Vec::new());
            }
            // In the text to replace, `_` stands for a space.
            ["flow", old, new] => {
                self.flow = self.flow.replace(&old.replace('_', " "), new);
                self.registry = registry(&self.flow, &self.config);
                return Ok(Vec::new());
            }
            ["blocked"] => {
                self.facts.is_blocked = true;
                return Ok(Vec::new());
            }
            ["left", how] => {
                self.left = Some(Stopping { tried: how == "tried", idle: how == "idle" });
                return Ok(Vec::new());
            }
            ["as", actor] => {
                self.facts.actor = if actor == "agent" { Actor::Agent } else { Actor::Person };
                return Ok(Vec::new());
            }
            ["ask", text] => Command::Ask { id, text, options: &[] },
            ["answer"] => Command::Answer { id, text: "Yes." },
            ["comment"] => {
                self.facts.line = Some(Commenting {
                    number: 0,
                    path: "a".into(),
                    line: 1,
                    on: None,
                    removed: false,
                });
                Command::Comment { id, path: "a", line: 1, text: "Why?" }
            }
            ["resolve", number] => {
                Command::Resolve { id, number: number.parse().unwrap(), note: "So." }
            }
            ["new"] => Command::New { task: NewTask { flow: Some("f"), ..NewTask::new(id) } },
            ["approve"] => Command::Approve { id, agent: None, how: "", consent: Consent::Whole },
            ["approve", agent] => {
                Command::Approve { id, agent: Some(agent), how: "", consent: Consent::Whole }
            }
            ["reject"] => Command::Reject { id, note: "No." },
            ["set", status] => Command::Set { id, set: Set::to(status) },
            ["doc", name, text] => Command::Doc { id, name, text },
            ["check", ..] => Command::Verify { id, run: &run },
            ["start", ..] => {
                Command::Start { id: None, agent: None, start: Start { force, ..Start::default() } }
            }
            ["stop", ..] => Command::Stop { id, force },
            ["cancel"] => Command::Cancel { id, note: None },
            ["reopen"] => Command::Reopen { id, note: None },
            [agent, ref to @ ..] => {
                let to = to.first().copied().filter(|to| *to != "elsewhere");
                Command::Advance { id, advance: Advance { to, ..Advance::by(agent) } }
            }
            [] => unreachable!("a split gives at least one word"),
        };
        self.apply(&command, Hash::of(&[u8::from(step.contains("elsewhere"))]))
    }

    fn apply(&mut self, command: &Command<'_>, checkout: Hash) -> Result<Vec<String>, TaskError> {
        let claim = self.history.as_ref().and_then(History::claim);
        self.facts.claim = claim.map(|event| Claim {
            name: "someone".to_owned(),
            worktree: String::new(),
            branch: None,
            since: String::new(),
            here: event.record.checkout == Some(checkout),
            is_unheard: false,
            abandoned: self.left.is_some(),
            ending: self.left.unwrap_or_default(),
        });
        let rules = Rules { registry: &self.registry, config: &self.config };
        let (id, facts) = (&"t".parse().unwrap(), &self.facts);
        let case = self.history.as_ref().map(|history| Case { id, history, rules, facts });
        let decision = decide(command, case, rules, facts)?;
        let stamp = Stamp {
            time: String::new(),
            actor: if facts.actor == Actor::Person { ActorKind::Person } else { ActorKind::Agent },
            user: None,
            branch: None,
            commit: None,
            checkout,
            former_ids: Box::new(|_| Vec::new()),
        };
        self.history = Some(decision.append_to(self.history.clone(), id, &stamp, rules, facts)?.0);
        Ok(decision.warnings.iter().map(|warning| warning.code.to_string()).collect())
    }
}

/// Each row has steps, all of which but the last must succeed, and what the last gives: the code of
/// its refusal, or else the task's status, whether it is claimed, and the codes of the warnings.
#[track_caller]
fn check(enforces_gates: bool, start: &str, rows: &[(&str, &str)]) {
    for (steps, expected) in rows {
        let mut world = World::new(enforces_gates);
        let mut all: Vec<_> = ["new", start, steps].iter().flat_map(|it| it.split("; ")).collect();
        let last = all.pop().unwrap();
        for step in all.into_iter().filter(|step| !step.is_empty()) {
            world.take(step).unwrap_or_else(|error| panic!("{steps}: {step}: {error}"));
        }
        let outcome = match world.take(last) {
            Err(error) => error.diagnostics()[0].code.to_string(),
            Ok(warnings) => {
                let history = world.history.as_ref().unwrap();
                let claim = history.claim().map(|_| "held".to_owned());
                let status = history.last_change().record.status.to_string();
                [status].into_iter().chain(claim).chain(warnings).collect::<Vec<_>>().join(" ")
            }
        };
        assert_eq!(outcome, *expected, "{steps}");
    }
}

#[test]
fn moves() {
    let rows = [
        ("writer", "written"),
        ("writer checked", "no-such-move"),
        ("checker", "no-such-move"),
        ("task-review", "no-such-move"),
        ("nobody", "unknown-id"),
        ("writer; checker", "ambiguous-move"),
        ("writer; checker rework", "rework"),
        ("writer; checker rework; writer", "written"),
        ("set checked; shipper", "missing-evidence"),
        ("set nowhere", "unknown-status"),
        ("set shipped; writer", "no-such-move"),
        ("cancel; writer", "cancelled"),
        ("cancel; reopen; writer", "written"),
        ("reopen", "not-cancelled"),
    ];
    check(true, "", &rows);
    check(false, "", &rows);
}

#[test]
fn gates() {
    let proven = "check; doc notes a";
    check(
        true,
        &format!("{AT_THE_GATE}; {proven}"),
        &[
            ("shipper", "gate-closed"),
            ("start", "gate-closed"),
            ("approve; shipper", "shipped"),
            ("approve shipper; approve; shipper", "shipped"),
            ("approve checker", "no-gate"),
            ("reject", "written"),
            ("reject; checker checked; shipper", "gate-closed"),
            ("approve; writer; checker checked; shipper", "gate-closed"),
            ("cancel; approve", "cancelled"),
        ],
    );
    check(true, "writer", &[("approve", "no-gate"), ("reject", "no-gate")]);
    check(false, &format!("{AT_THE_GATE}; {proven}"), &[("shipper", "shipped gate-closed")]);
}

#[test]
fn an_approval_covers_the_documents_since_the_move_before() {
    check(
        true,
        "doc old a; writer; doc spec a; checker checked; check; doc notes a; approve",
        &[
            ("shipper", "shipped"),
            ("doc spec b; shipper", "gate-closed"),
            ("doc notes b; shipper", "gate-closed"),
            ("loose spec; shipper", "gate-closed"),
            ("loose spec; approve; stored; doc spec Text.; shipper", "shipped"),
            ("doc spec b; start", "gate-closed"),
            ("doc spec b; approve; shipper", "shipped"),
            ("doc spec a; shipper", "shipped"),
            ("doc spec b; doc spec a; shipper", "shipped"),
            ("doc old b; doc new a; shipper", "shipped"),
            ("doc body a; shipper", "gate-closed"),
            ("doc body a; approve; shipper", "shipped"),
            ("loose body; shipper", "gate-closed"),
            ("writer; checker checked; approve; doc spec b; shipper", "gate-closed"),
            ("writer; doc spec b; checker checked; approve; doc notes b; shipper", "shipped"),
            ("reject; checker checked; shipper", "gate-closed"),
            ("reject; checker checked; doc notes a; approve; doc spec b; shipper", "gate-closed"),
        ],
    );
}

#[test]
fn no_edit_of_the_flow_opens_a_gate_that_a_move_led_to() {
    let no_handover = r#"flow "checked",_"handover":_{"mode":_"gated"} "checked""#;
    check(
        true,
        &format!("{AT_THE_GATE}; check; doc notes a"),
        &[
            ("flow gated auto; shipper", "gate-closed"),
            ("flow gated auto; approve; shipper", "shipped"),
            ("flow gated auto; reject", "written"),
            (&format!("{no_handover}; shipper"), "gate-closed"),
            (&format!("{no_handover}; flow :shipper :other; other"), "gate-closed"),
            ("flow :checker :other; shipper", "gate-closed"),
            ("flow gated auto; flow :shipper :other; other", "gate-closed"),
            ("flow gated auto; flow :shipper :other; approve; other", "shipped"),
            ("flow gated auto; writer; checker checked; doc notes a; shipper", "shipped"),
        ],
    );
}

#[test]
fn an_entry_agent_may_take_a_waiting_task_back_but_not_on() {
    let shortcut = r#"flow "flow":_[ "flow":[{"from":"custom:writer","to":"shipped"},"#;
    check(
        true,
        &format!("{shortcut}; writer written; checker checked; check; doc notes a"),
        &[
            ("writer written", "written"),
            ("writer shipped", "gate-closed"),
            ("approve; writer shipped", "shipped"),
        ],
    );
}

#[test]
fn a_rejection_follows_reject_to() {
    let way_back = |title| format!(r#"flow "{title}" "{title}","rejectTo":"rework""#);
    let rows = [
        ("reject", "rework"),
        ("approve; reject; writer", "written"),
        ("reject; start", "rework held"),
        ("reject; shipper", "no-such-move"),
    ];
    check(true, &format!("{}; {AT_THE_GATE}", way_back("C")), &rows);
    check(true, &format!("{}; writer", way_back("W")), &[("start; reject", "rework")]);
}

#[test]
fn a_rejection_never_puts_the_gated_agent_in_turn() {
    // With no `on`, this edge lets `shipper` start from any status.
    let edge = r#"{"from":"custom:checker","to":"custom:shipper","handover":{"mode":"gated"}}"#;
    let to_the_start = r#"flow "C" "C","rejectTo":"open""#;
    check(
        true,
        &format!(r#"flow "flow":_[ "flow":[{edge},; {AT_THE_GATE}"#),
        &[
            (&format!("{to_the_start}; reject; shipper"), "out-of-turn"),
            (&format!("{to_the_start}; reject; writer"), "written"),
            ("reject; flow :checker :other; shipper", "out-of-turn"),
            ("reject; flow :checker :other; other checked", "checked"),
        ],
    );
}

#[test]
fn a_rejection_takes_back_an_approval_at_an_entry_agents_gate() {
    let edge = r#"{"from":"custom:other","to":"custom:writer","handover":{"mode":"gated"}}"#;
    let first = r#"flow "agents":_[ "entryAgents":["custom:other"],"agents":["custom:other","#;
    check(
        true,
        &format!(r#"{first}; flow "flow":_[ "flow":[{edge},; approve"#),
        &[
            ("writer", "written"),
            ("reject; writer", "gate-closed"),
            ("reject; approve; writer", "written"),
        ],
    );
}

#[test]
fn making_a_status_terminal_finishes_no_task_that_waits_there() {
    let terminal = r#"flow "C" "C","terminal":true"#;
    for (steps, is_finished) in [
        (format!("{AT_THE_GATE}; {terminal}"), false),
        (format!("{AT_THE_GATE}; {terminal}; approve"), true),
        (format!("{terminal}; {AT_THE_GATE}"), true),
    ] {
        let mut world = World::new(true);
        ["new"].into_iter().chain(steps.split("; ")).for_each(|it| drop(world.take(it).unwrap()));
        let rules = Rules { registry: &world.registry, config: &world.config };
        assert_eq!(rules.is_finished(world.history.as_ref().unwrap()), is_finished, "{steps}");
    }
}

#[test]
fn a_limit_binds_with_and_without_enforced_gates() {
    let rows = [
        ("writer", "gate-closed"),
        ("approve; writer", "written"),
        ("approve; writer; checker rework; writer", "written"),
        ("approve; writer; checker rework; writer; checker rework; writer", "gate-closed"),
    ];
    for enforces_gates in [true, false] {
        check(enforces_gates, "writer; checker rework; writer; checker rework", &rows);
    }
    let renamed = "flow :checker :other; other rework; writer";
    check(true, "writer; checker rework; writer", &[(renamed, "gate-closed")]);
}

#[test]
fn claims() {
    check(
        true,
        "",
        &[
            ("start", "open held"),
            ("start; start", "claimed"),
            ("start; start elsewhere", "claimed"),
            ("start; start elsewhere force", "open held"),
            ("start; stop", "open"),
            ("stop", "open"),
            ("start; stop elsewhere", "claimed"),
            ("start; stop elsewhere force", "open"),
            ("start; writer", "written held"),
            ("start; writer elsewhere", "written held claimed"),
            ("start; writer; checker checked", "checked"),
            ("start; set shipped", "shipped"),
            ("start; cancel", "open"),
            ("cancel; start", "cancelled"),
            ("blocked; start", "open held blocked"),
        ],
    );
}

#[test]
fn evidence() {
    check(
        true,
        "doc notes early; writer; checker checked; approve",
        &[
            ("check; shipper", "missing-evidence"),
            ("doc notes a; shipper", "missing-evidence"),
            ("doc notes a; check; shipper", "shipped"),
            ("loose notes; check; shipper", "shipped"),
            ("doc notes a; check fail; shipper", "missing-evidence"),
            ("doc notes a; check fail; check; shipper", "shipped"),
            ("doc notes a; check; check fail; shipper", "missing-evidence"),
            ("doc notes a; check; check fail disturbed; shipper", "missing-evidence"),
            ("doc notes a; check other-command; shipper", "missing-evidence"),
            ("doc notes a; check disturbed; shipper", "missing-evidence"),
            ("check disturbed", "checked changed-during-check"),
            ("doc notes a; check; files b; shipper", "missing-evidence"),
            ("doc notes a; files a; check; files b; check fail; files a; shipper", "shipped"),
            ("doc notes \t", "invalid-value"),
        ],
    );
}

#[test]
fn questions_and_comments() {
    let rows = [
        ("ask a; writer", "open-question"),
        ("ask a; ask b; answer; writer", "open-question"),
        ("ask a; ask a; answer; writer", "written"),
        ("ask a; set written", "written"),
        ("answer", "no-question"),
        ("ask a; as agent; answer; answer", "no-question"),
        ("ask a; as agent; answer; as person; answer", "open"),
        ("cancel; ask a", "cancelled"),
        ("comment; writer", "written"),
        ("writer; checker checked; comment; reject; checker rework", "open-comment"),
        ("writer; checker checked; comment; reject; resolve 1; checker rework", "rework"),
        ("writer; checker checked; reject; as agent; comment; checker rework", "rework"),
        ("comment; resolve 2", "unknown-comment"),
    ];
    check(true, "", &rows);
}

#[test]
fn tries() {
    for (steps, tries, idle) in [
        ("start; stop", 0, 0),
        ("as agent; start; stop; start; stop", 2, 0),
        ("as agent; start; writer; stop", 0, 0),
        ("as agent; start; ask a; stop", 0, 0),
        ("as agent; start; blocked; stop", 0, 0),
        ("start; left tried; start elsewhere; stop elsewhere", 2, 0),
        ("start; left tried; start; left idle; start; start", 1, 2),
        ("start; left tried; start; start; writer", 0, 0),
        ("start; left tried; start; start; answer", 0, 0),
    ] {
        let mut world = World::new(true);
        for step in ["new"].into_iter().chain(steps.split("; ")) {
            world.take(step).unwrap_or_else(|error| panic!("{steps}: {step}: {error}"));
        }
        let history = world.history.unwrap();
        assert_eq!((history.tries(), history.idle_claims()), (tries, idle), "{steps}");
    }
}

#[test]
fn no_text_with_a_token_is_stored() {
    let (id, text) = ("t", &format!("Use ghp_{}.", "a1B2c3".repeat(6))[..]);
    for (before, command) in [
        ("", Command::New { task: NewTask { flow: Some("f"), ..NewTask::new(text) } }),
        ("new", Command::Note { id, text }),
        ("new", Command::Doc { id, name: "spec", text }),
        ("new", Command::Ask { id, text, options: &[] }),
        ("new", Command::Ask { id, text: "Which?", options: &["None", text] }),
        ("new; ask Why?", Command::Answer { id, text }),
        ("new; comment", Command::Comment { id, path: "a", line: 1, text }),
        ("new; comment", Command::Resolve { id, number: 1, note: text }),
        ("new; writer; checker checked", Command::Reject { id, note: text }),
        ("new", Command::Cancel { id, note: Some(text) }),
    ] {
        let mut world = World::new(true);
        before.split_terminator("; ").for_each(|step| _ = world.take(step).unwrap());
        let problem = world.apply(&command, Hash::of(&[0])).unwrap_err().diagnostics().remove(0);
        assert_eq!(problem.code, "literal-secret", "{command:?}");
        assert!(!problem.to_string().contains("ghp_"));
    }
}
