//! What a shell does to any answer before it shows it: add the project's faults to its warnings,
//! and aim the commands that it suggests.

use serde::{Serialize, Serializer};
use taskflow_install::Change;
use taskflow_resolve::Details;
use taskflow_schema::{Diagnostic, Hint, Level, Value};
use taskflow_tasks::{
    Board, Brief, Gathered, ImportedTasks, Landed, NextTask, Pushed, Stats, Synced, TaskDiff,
    TaskFiles, TaskReport,
};

use crate::{Check, Edited, Export, Factored, Failure, Import, Outcome, PackOutcome};

/// The result of an operation, which serialises as a JSON object.
pub trait Answer: Serialize + Clone {
    /// Its problems and hints. The default is for an answer that has none.
    fn advice(&mut self) -> Advice<'_> {
        Advice::default()
    }

    /// The answer, with `faults` at the start of its `warnings`.
    fn with_faults(mut self, mut faults: Vec<Diagnostic>) -> WithWarnings<Self> {
        if let Some(own) = self.advice().warnings {
            own.splice(..0, std::mem::take(&mut faults));
        }
        WithWarnings { answer: self, warnings: faults }
    }
}

/// The parts of an [`Answer`] that say what to do.
#[derive(Debug, Default)]
pub struct Advice<'a> {
    /// Its `warnings`, if it has that key.
    pub warnings: Option<&'a mut Vec<Diagnostic>>,
    /// Its errors.
    pub errors: &'a mut [Diagnostic],
    /// Its changes that may be conflicts.
    pub changes: &'a mut [Change],
    /// Its hints.
    pub hints: &'a mut [Hint],
}

impl<'a> Advice<'a> {
    /// That of an answer which has only `warnings`.
    pub fn of(warnings: &'a mut Vec<Diagnostic>) -> Self {
        Self { warnings: Some(warnings), ..Self::default() }
    }

    /// Aims each suggested command for a run at `level`. A problem's command is aimed at the level
    /// that can fix it, since one run reads the team's files and the personal ones.
    pub fn aim_at(self, level: Level) {
        self.hints.iter_mut().for_each(|hint| hint.aim_at(level));
        let conflicts = self.changes.iter_mut().filter_map(|change| change.conflict.as_mut());
        for problem in self.warnings.into_iter().flatten().chain(self.errors).chain(conflicts) {
            let file = problem.location.as_ref().map_or("", |place| place.file.as_str());
            let is_personal = camino::Utf8Path::new(file).starts_with(Level::Personal.folder());
            let is_teams = [Level::Team.config(), Level::Team.manifest()].contains(&file);
            let level = match level {
                Level::Team if is_personal => Level::Personal,
                Level::Personal if is_teams => Level::Team,
                _ => level,
            };
            problem.help.iter_mut().for_each(|help| help.aim_at(level));
        }
    }
}

/// An answer with no `warnings` of its own, which gets that key if there are any.
#[derive(Debug, Clone)]
pub struct WithWarnings<T> {
    /// The answer.
    pub answer: T,
    /// The warnings.
    pub warnings: Vec<Diagnostic>,
}

impl<T: Serialize> Serialize for WithWarnings<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Both<'a, T> {
            #[serde(flatten)]
            answer: &'a T,
            warnings: &'a [Diagnostic],
        }

        match &self.warnings[..] {
            [] => self.answer.serialize(serializer),
            warnings => Both { answer: &self.answer, warnings }.serialize(serializer),
        }
    }
}

macro_rules! answers {
    ($($answer:ty => |$it:ident| $advice:expr,)*) => {$(
        impl Answer for $answer {
            fn advice(&mut self) -> Advice<'_> {
                let $it = self;
                $advice
            }
        }
    )*};
}

answers! {
    Outcome => |it| Advice { hints: &mut it.hints, ..Advice::of(&mut it.warnings) },
    Check => |it| Advice { changes: &mut it.drift, ..Advice::of(&mut it.warnings) },
    Edited => |it| Advice {
        errors: &mut it.errors, hints: &mut it.hints, ..Advice::of(&mut it.warnings)
    },
    Failure => |it| Advice {
        errors: &mut it.errors, changes: &mut it.conflicts, ..Advice::of(&mut it.warnings)
    },
    Factored => |it| it.edited.advice(),
    Export => |it| it.outcome.advice(),
    Import => |it| it.outcome.advice(),
    PackOutcome => |it| it.outcome.advice(),
    TaskReport => |it| Advice::of(&mut it.warnings),
    Brief => |it| it.report.advice(),
    ImportedTasks => |it| Advice::of(&mut it.warnings),
    TaskFiles => |it| Advice::of(&mut it.warnings),
    NextTask => |it| it.report.advice(),
    Landed => |it| Advice { errors: &mut it.errors, ..Advice::of(&mut it.warnings) },
    TaskDiff => |it| Advice::of(&mut it.warnings),
    Board => |it| Advice::of(&mut it.warnings),
    Stats => |it| Advice::of(&mut it.warnings),
    Synced => |it| Advice::of(&mut it.warnings),
}

impl Answer for Details {}

impl Answer for Gathered {}

impl Answer for Pushed {}

/// An object that is built in place. It must have no key `warnings`.
impl Answer for Value {}
