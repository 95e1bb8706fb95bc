//! Applies the installed permissions to a tool call. It reads no config and no definition.

#![expect(clippy::disallowed_methods, reason = "a call may name any path")]

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_git::Repository;
use taskflow_policy::{Cause, Disk, Effect, Listing, Place, Rule, Spelling, Verdict, judge};
use taskflow_schema::{Harness, Source};

use crate::answer::Answer;
use crate::calls::{Asking, Attempt};
use crate::event::HookEvent;

/// The disk of this machine, as the judge sees it.
#[derive(Debug, Clone, Copy)]
pub struct RealDisk;

impl Disk for RealDisk {
    fn link(&self, path: &Utf8Path) -> Option<Utf8PathBuf> {
        path.read_link_utf8().ok()
    }

    fn names(&self, folder: &Utf8Path) -> Vec<String> {
        let entries = folder.read_dir_utf8().into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_owned()).collect()
    }

    fn other_roots(&self, root: &Utf8Path) -> Vec<Utf8PathBuf> {
        let Some(clone) = Repository::around(root) else { return Vec::new() };
        clone.other_worktrees().iter().map(|top| top.join(clone.prefix())).collect()
    }
}

/// The places whose permissions hold for a call. Each path is absolute.
#[derive(Debug)]
pub struct Guard<'a> {
    /// The agent's folder.
    pub folder: &'a Utf8Path,
    /// The folder in which it was started.
    pub start: &'a Utf8Path,
    /// The nearest project, without links.
    pub root: Option<&'a Utf8Path>,
    /// The home folder.
    pub home: Option<&'a Utf8Path>,
    /// The folder of the user's global project.
    pub global: Option<&'a Utf8Path>,
}

/// The rules that one folder has for one harness.
#[derive(Default)]
struct Installed {
    rules: Vec<Rule>,
    /// For each, whether the harness can ask about a call that is spelled as the rule is.
    can_ask: Vec<bool>,
}

impl Guard<'_> {
    /// The refusal or the question that the call of `event` needs, if any.
    pub fn answer(&self, event: &HookEvent) -> Option<Answer> {
        let (attempt, harness) = (event.attempt.as_ref()?, event.harness);
        let folder = &self.folder.join(attempt.folder.as_deref().unwrap_or_default());
        let here = real(self.folder);
        let start = if self.start == self.folder { here.clone() } else { real(self.start) };
        // A project within a project has the rules of both.
        let others = start.ancestors().take_while(|above| !here.starts_with(above));
        let sites = here.ancestors().chain(others).map(|root| (root, root));
        // The user's own rules are about whatever project this is.
        let nearest = self.root.unwrap_or(&start);
        let mut question = None;
        for (site, root) in sites.chain(self.global.map(|global| (global, nearest))) {
            let Installed { rules, can_ask } = Installed::read(site, harness);
            if rules.is_empty() {
                continue;
            }
            let place = Place { root, folder, home: self.home, disk: &RealDisk };
            // Gemini CLI loads a project's rules only in its top folder.
            let is_loaded = harness != Harness::Gemini || site != root || here == root;
            for verdict in attempt.calls.iter().filter_map(|call| judge(&rules, call, &place)) {
                let has_own_rule = is_loaded && can_ask[verdict.index];
                match respond(harness, attempt, &rules[verdict.index], &verdict, has_own_rule) {
                    refusal @ Some(Answer::Deny { .. }) => return refusal,
                    other => question = question.or(other),
                }
            }
        }
        question
    }
}

fn real(folder: &Utf8Path) -> Utf8PathBuf {
    let real = dunce::canonicalize(folder).ok().and_then(|path| path.try_into().ok());
    real.unwrap_or_else(|| folder.to_owned())
}

impl Installed {
    fn read(site: &Utf8Path, harness: Harness) -> Self {
        let folder = site.join(Listing::FOLDER);
        let mut names = RealDisk.names(&folder);
        names.retain(|name| name.ends_with(Listing::SUFFIX));
        names.sort_unstable();
        let files = names.iter().map(|name| folder.join(name)).filter(|path| path.is_file());
        let mut installed = Self::default();
        for bytes in files.filter_map(|path| std::fs::read(path).ok()) {
            let decoded = Source::decode("", &bytes).map(|source| Listing::read(source.text()));
            let listing =
                decoded.unwrap_or_else(|_| Listing::read(&String::from_utf8_lossy(&bytes)));
            for listed in listing.0.into_iter().filter(|it| it.harnesses.contains(harness)) {
                installed.rules.push(listed.rule);
                installed.can_ask.push(listed.can_ask);
            }
        }
        installed
    }
}

fn respond(
    harness: Harness,
    attempt: &Attempt,
    rule: &Rule,
    verdict: &Verdict,
    has_own_rule: bool,
) -> Option<Answer> {
    let found = format!(
        "The permissions list {} under `{}`. {}",
        rule.text,
        rule.effect.key(),
        verdict.cause
    );
    let found = found.trim_end();
    // Codex reads only a line of plain commands.
    let least = if harness == Harness::Codex { Spelling::Plain } else { Spelling::Literal };
    let advice = match (verdict.effect, attempt.asking, &verdict.cause) {
        (Effect::Allow, ..) | (Effect::Ask, Asking::LaterHook, _) => return None,
        (Effect::Ask, Asking::Hook, _) => {
            return Some(Answer::Ask { harness, reason: found.to_owned(), input: None });
        }
        (Effect::Ask, Asking::OwnRule, _) if has_own_rule && verdict.spelling >= least => {
            return None;
        }
        (_, _, Cause::Unread(_)) => {
            "Do it in smaller, plainer calls, and give each file's whole path."
        }
        (Effect::Deny, ..) => "Do not try another way. If the work needs it, ask the person.",
        (_, Asking::OwnRule, Cause::Command(_)) if has_own_rule => {
            "It needs a person's yes, and they are asked only about that very spelling. Run it so, \
             alone, with no variable or redirection."
        }
        (_, Asking::OwnRule, Cause::File(_)) if has_own_rule => {
            "It needs a person's yes, and they are asked only about your tools for files. Use one \
             of those, with the file's real path."
        }
        _ => "It needs a person's yes, which cannot be asked for here. Ask them to do it.",
    };
    Some(Answer::Deny { harness, reason: format!("{found} {advice}") })
}
