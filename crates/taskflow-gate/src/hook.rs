//! Decides on a hook's event. Most events are settled without loading the project.

use std::time::SystemTime;

use camino::Utf8Path;
use serde_json::Value;
use taskflow_schema::Harness;
use taskflow_sessions::{Log, Sighting};
use taskflow_tasks::{Access, Command, Consent, TaskError, Tasks, Verb};

use crate::answer::Answer;
use crate::environment::Environment;
use crate::event::{Call, HookEvent, Moment};
use crate::notes::Notes;
use crate::plain::Shell;
use crate::questions::Question;
use crate::sessions::{Session, wants_brief};

/// What a hook needs from the program that runs it. Each part is slow, and asked for only if the
/// event concerns it.
pub trait Host {
    /// Why the project could not be read or changed.
    type Error: From<TaskError>;

    /// What `taskflow` would do with `arguments`, if that is [for people](Verb::for_people).
    fn for_people(&self, arguments: &[String]) -> Option<&'static str>;

    /// The project's tasks, for a person, and whether its gates are enforced.
    fn tasks(&self) -> Result<(Tasks<'_>, bool), Self::Error>;
}

/// One run of a hook in a project.
#[derive(Debug)]
pub struct Hook<'a> {
    /// What the harness sent.
    pub event: &'a HookEvent,
    /// The hook's variables.
    pub environment: Environment<'a>,
    /// The project's folder, as an absolute path without links.
    pub root: &'a Utf8Path,
    /// The time of any event that is recorded.
    pub now: SystemTime,
}

impl HookEvent {
    /// What a hook prints that has no objection.
    pub fn no_objection(&self) -> Option<Answer> {
        (self.harness == Harness::Cursor).then_some(Answer::Empty)
    }

    /// What a hook prints that could not read the project: the model may be starting a gated agent.
    pub fn unchecked(&self) -> Option<Answer> {
        let Moment::Invoking { call, .. } = &self.moment else { return None };
        let reason = "The project has a fault, so this call was not checked against the gates. \
                      `taskflow check` shows it.";
        (!call.task.is_empty()).then(|| Answer::Ask {
            harness: Harness::Claude,
            reason: reason.to_owned(),
            input: None,
        })
    }
}

impl Hook<'_> {
    /// Records the event, keeps the gates, and briefs a model that knows nothing yet.
    pub fn run<H: Host>(&self, host: &H) -> Result<Option<Answer>, H::Error> {
        let event @ &HookEvent { harness, .. } = self.event;
        if let Some(activity) = &event.activity {
            let process = self.environment.harness_process();
            let seen = Sighting { harness, session: &event.session, activity, process };
            // A hook that only records must never fail a call.
            let _ = Log::of(self.root).record(seen, self.now);
        }
        if event.moment == Moment::Other && !event.is_fresh {
            return Ok(None);
        }
        let notes = &Notes::of(self.root);
        let answer = self.keep_gates(host, notes)?;
        if answer.is_some() || !wants_brief(event, notes) {
            return Ok(answer);
        }
        let lead = "As this session began, its worktree had this task.";
        Ok(match host.tasks()?.0.brief(None) {
            Ok(it) => Some(Answer::Brief { harness, text: format!("{lead}\n{}", it.brief) }),
            Err(error) if error.is_refusal() => None,
            Err(error) => return Err(error.into()),
        })
    }

    /// Opens the gate of a command that a person has started, or gives the question to ask them.
    fn keep_gates<H: Host>(&self, host: &H, notes: &Notes) -> Result<Option<Answer>, H::Error> {
        let event = self.event;
        if event.moment == Moment::Other {
            return Ok(None);
        }
        let (session, question) = (Session::seen(event, notes), Question::of(event, notes));
        let has_person = self.environment.is_persons_hook(event.harness);
        let is_root = event.subagent.is_none();
        match &event.moment {
            Moment::Prompt { text, call } if is_root => {
                question.close();
                let is_forced = session.may_be_forced(call.as_ref().map(|_| text.as_str()));
                if let Some(call) = call.as_ref().filter(|_| has_person && !is_forced) {
                    self.open(host, call, "typed")?;
                }
            }
            Moment::TurnEnd { transcript } if is_root => session.end_turn(transcript),
            Moment::Shell { shell, input } if has_person => {
                question.close();
                return Ok(ask_about_line(host, &question, *shell, input));
            }
            Moment::Invoking { call, id } => {
                let answer = ask_about_agent(host, call, false)?;
                if answer.is_some() && has_person {
                    question.about_invocation(call, id);
                }
                return Ok(answer);
            }
            Moment::Invoked { call, id } if has_person && question.settles(call, id) => {
                self.open(host, call, "accepted")?;
            }
            Moment::Scheduling(call) => return ask_about_agent(host, call, true),
            _ => {}
        }
        Ok(None)
    }

    /// Opens the gate to the agent that `call` starts, if its task waits there.
    fn open<H: Host>(&self, host: &H, call: &Call, how: &str) -> Result<(), H::Error> {
        if call.task.is_empty() {
            return Ok(());
        }
        let (tasks, _) = host.tasks()?;
        let agent = tasks.agent_started_by(&call.command)?;
        let Some(agent) = agent.filter(|agent| tasks.access(agent, &call.task) == Access::Gated)
        else {
            return Ok(());
        };
        let how = &format!("{how} in {}", self.event.harness.title());
        let approve = Command::Approve {
            id: &call.task,
            agent: Some(agent.as_str()),
            how,
            consent: Consent::Gate,
        };
        match tasks.apply(&approve, self.now) {
            Err(error) if !error.is_refusal() => Err(error.into()),
            _ => Ok(()),
        }
    }
}

/// The question about the plain spelling of a command for people.
fn ask_about_line(
    host: &impl Host,
    question: &Question<'_>,
    shell: Shell,
    input: &Value,
) -> Option<Answer> {
    let line = input.get("command")?.as_str()?;
    let arguments = shell.plain_arguments(line)?;
    let is_forced = arguments.iter().any(|word| word == "--force");
    // Most lines are ruled out here, before the host builds its parser.
    arguments.iter().find_map(|word| Verb::named(word)?.for_people(is_forced))?;
    let what = host.for_people(&arguments)?;

    let mut input = input.clone();
    input["command"] = format!("{} {}", line.trim(), question.about_command(&arguments)?).into();
    let reason = format!(
        "This command stands for a person's decision: {what}. Allow it only if that decision is \
         yours. It will be recorded as yours, as if you had run it in a terminal of your own."
    );
    Some(Answer::Ask { harness: Harness::Claude, reason, input: Some(input) })
}

/// The question about a flow's agent that the model starts, now or later.
fn ask_about_agent<H: Host>(
    host: &H,
    Call { command, task: id }: &Call,
    is_later: bool,
) -> Result<Option<Answer>, H::Error> {
    let (tasks, is_enforced) = host.tasks()?;
    let Some(agent) = tasks.agent_started_by(command)?.filter(|_| is_enforced) else {
        return Ok(None);
    };
    let cause = match tasks.access(&agent, id) {
        _ if is_later => "later, which will open its gate as if you had typed that".to_owned(),
        Access::HandedOver => return Ok(None),
        Access::NoTask => "with no task that has been handed to it".to_owned(),
        Access::Gated => format!("on task `{id}`, and that handover is gated"),
        Access::NotHandedOver => format!("on task `{id}`, which has not been handed to it"),
    };
    let reason =
        format!("The model wants to start `{agent}` {cause}. It needs a person's go-ahead.");
    Ok(Some(Answer::Ask { harness: Harness::Claude, reason, input: None }))
}
