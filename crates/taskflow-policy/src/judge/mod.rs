//! The verdict of rules on a tool call.

mod commands;
mod names;
mod verdict;

use std::cell::{Cell, OnceCell};

use camino::{Utf8Path, Utf8PathBuf};

use self::commands::{Needle, bare};
pub use self::verdict::{Cause, Spelling, Verdict};
use crate::call::{Call, Subject};
use crate::pattern::{CommandPattern, PathPattern};
use crate::place::{Anchored, GLOB_CHARACTERS, Place};
use crate::rule::{Effect, Rule, Uses};
use crate::shell::{Access, FileUse, Script};

/// How many names the globs of one call are compared with.
const GLOB_ALLOWANCE: usize = 50_000;

const READING_TOOLS: [&str; 4] = ["Read", "Grep", "Glob", "LS"];
const EDITING_TOOLS: [&str; 4] = ["Edit", "Write", "MultiEdit", "NotebookEdit"];

/// Judges `call` by `rules`. `deny` beats `ask`, and `ask` beats `allow`. Gives `None` if no rule
/// decides, which leaves the call to the harness.
///
/// ```
/// use camino::{Utf8Path, Utf8PathBuf};
/// use taskflow_policy::{Disk, Effect, Place, Rule, judge};
///
/// struct Empty;
/// impl Disk for Empty {
///     fn link(&self, _: &Utf8Path) -> Option<Utf8PathBuf> { None }
///     fn names(&self, _: &Utf8Path) -> Vec<String> { Vec::new() }
///     fn other_roots(&self, _: &Utf8Path) -> Vec<Utf8PathBuf> { Vec::new() }
/// }
///
/// let rules = [Rule::new(Effect::Deny, "Bash(git push *)".parse()?)];
/// let place = Place { root: "/app".into(), folder: "/app".into(), home: None, disk: &Empty };
/// let verdict = judge(&rules, &"Bash(cd src && env git 'push' -f)".parse()?, &place);
/// assert_eq!(verdict.map(|verdict| verdict.effect), Some(Effect::Deny));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn judge(rules: &[Rule], call: &Call, place: &Place<'_>) -> Option<Verdict> {
    let case = Case {
        call,
        place,
        script: OnceCell::new(),
        files: OnceCell::new(),
        roots: OnceCell::new(),
    };
    let of = |effect| rules.iter().enumerate().filter(move |(_, rule)| rule.effect == effect);
    let verdicts = |effect| {
        let case = &case;
        of(effect).filter_map(move |(index, rule)| {
            case.finding(rule).map(|(cause, spelling)| Verdict { effect, index, cause, spelling })
        })
    };
    // A harness's own rule may ask about one part of a call, and show nothing of another.
    let ask = || verdicts(Effect::Ask).min_by_key(|verdict| verdict.spelling);
    verdicts(Effect::Deny).next().or_else(ask).or_else(|| match &call.subject {
        Subject::Command(_) => case.allowing(&of(Effect::Allow).collect::<Vec<_>>()),
        Subject::Unknown(_) => None,
        _ => verdicts(Effect::Allow).find(|verdict| verdict.spelling == Spelling::Plain),
    })
}

type Finding = (Cause, Spelling);

/// A call, with what has been worked out about it. Each part is made only when a rule needs it.
struct Case<'a> {
    call: &'a Call,
    place: &'a Place<'a>,
    script: OnceCell<Script>,
    files: OnceCell<Vec<Touched>>,
    roots: OnceCell<Vec<Utf8PathBuf>>,
}

/// A path that a call leads to.
struct Touched {
    path: String,
    access: Access,
    spelling: Spelling,
    /// As the call has it.
    written: String,
}

impl Case<'_> {
    fn finding(&self, rule: &Rule) -> Option<Finding> {
        let plain = |is_match: bool| is_match.then_some((Cause::Itself, Spelling::Plain));
        match (&rule.uses, &self.call.subject) {
            (Uses::Other, _) => None,
            (Uses::Files(_), Subject::Unknown(_)) | (Uses::Files(_), Subject::Command(_))
                if self.call.tool == "Bash" =>
            {
                self.in_files(rule)
            }
            (Uses::Files(_), _) => self.governs_files(rule).then(|| self.in_files(rule))?,
            _ if !names::is_about_tool(rule, self.call) => None,
            (Uses::All, _) => plain(true),
            (_, Subject::Unknown(flaw)) => Some((Cause::Unread(*flaw), Spelling::Disguised)),
            (Uses::Commands(pattern), Subject::Command(line)) => self.in_commands(pattern, line),
            (Uses::Host(host), Subject::Url(url)) => {
                let spelling = if url.contains(&format!("://{}", names::host(url))) {
                    Spelling::Plain
                } else {
                    Spelling::Disguised
                };
                names::has_host(url, host).then_some((Cause::Itself, spelling))
            }
            (Uses::Named(pattern), Subject::Name(name)) => {
                plain(names::wildcard(pattern, name.trim().trim_start_matches('/')))
            }
            _ => None,
        }
    }

    fn script(&self, line: &str) -> &Script {
        self.script.get_or_init(|| Script::read(line, self.place.home))
    }

    fn in_commands(&self, pattern: &CommandPattern, line: &str) -> Option<Finding> {
        let script = self.script(line);
        let needle = Needle::new(pattern);
        needle.find(script).or_else(|| {
            let (flaw, text) = script.unread.as_ref()?;
            needle.may_be_in(text).then_some((Cause::Unread(*flaw), Spelling::Disguised))
        })
    }

    /// An `allow` needs a line that is no more than commands, and a rule for each of them.
    fn allowing(&self, rules: &[(usize, &Rule)]) -> Option<Verdict> {
        let Subject::Command(line) = &self.call.subject else { return None };
        let allowed = |index| Verdict {
            effect: Effect::Allow,
            index,
            cause: Cause::Itself,
            spelling: Spelling::Plain,
        };
        let rules = rules.iter().filter(|(_, rule)| names::is_about_tool(rule, self.call));
        if let Some((index, _)) = rules.clone().find(|(_, rule)| matches!(rule.uses, Uses::All)) {
            return Some(allowed(*index));
        }
        // Without any rule, the line need not be parsed.
        rules.clone().next()?;
        let script = Some(self.script(line)).filter(|script| script.is_simple)?;
        let rule_for = |written: &str| {
            let mut rules = rules.clone();
            rules.find(|(_, rule)| matches!(&rule.uses, Uses::Commands(it) if bare(it, written)))
        };
        let found = script.commands.iter().map(|command| rule_for(command.written.as_ref()?));
        let found: Vec<_> = found.collect::<Option<_>>()?;
        found.first().map(|(index, _)| allowed(*index))
    }

    /// Whether `rule`, which is about files, concerns the call's tool.
    fn governs_files(&self, rule: &Rule) -> bool {
        let tool = self.call.tool.as_str();
        match rule.text.tool() {
            // What may not be read may not be replaced either.
            "Read" if rule.effect == Effect::Deny && EDITING_TOOLS.contains(&tool) => true,
            "Read" => READING_TOOLS.contains(&tool),
            _ => EDITING_TOOLS.contains(&tool),
        }
    }

    fn in_files(&self, rule: &Rule) -> Option<Finding> {
        let Uses::Files(pattern) = &rule.uses else { return None };
        let is_shell = self.call.tool == "Bash";
        let is_governed =
            |access: Access| !is_shell || access.reads() == (rule.text.tool() == "Read");
        let mut files = self.files().iter().filter(|file| is_governed(file.access)).peekable();
        let anchored = files
            .peek()
            .map(|_| self.place.anchor(pattern, self.roots.get_or_init(|| self.place.roots())));
        let found = files.filter(|Touched { path, access, .. }| {
            let holds = |it: &Anchored| *access == Access::Remove && it.lies_in(path);
            anchored.as_ref().is_some_and(|it| it.matches(path) || holds(it))
        });
        let found = found.max_by_key(|file| file.spelling);
        let found = found.map(|file| (Cause::File(file.written.clone()), file.spelling));
        found.or_else(|| self.unread_files(pattern))
    }

    fn unread_files(&self, pattern: &PathPattern) -> Option<Finding> {
        let flaw = match &self.call.subject {
            Subject::Unknown(flaw) => flaw,
            Subject::Command(line) => {
                let (flaw, text) = self.script(line).unread.as_ref()?;
                Some(flaw).filter(|_| names::may_name(&pattern.glob, text))?
            }
            _ => return None,
        };
        Some((Cause::Unread(*flaw), Spelling::Disguised))
    }

    fn files(&self) -> &[Touched] {
        self.files.get_or_init(|| {
            let (mut touched, allowance) = (Vec::new(), Cell::new(GLOB_ALLOWANCE));
            let mut add = |FileUse { path, written, access, is_glob }: &FileUse, is_tool: bool| {
                let whole = self.place.folder.join(path);
                let is_glob = *is_glob && path.as_str().contains(GLOB_CHARACTERS);
                let matches = is_glob.then(|| self.place.expand(&whole, &allowance));
                let is_tidy = is_tool && !is_glob && is_tidy(path);
                let paths = [&whole].into_iter().chain(matches.iter().flatten());
                for (index, path) in paths.flat_map(|it| self.place.spellings(it)).enumerate() {
                    let is_plain = is_tidy && index == 0;
                    let spelling = if is_plain { Spelling::Plain } else { Spelling::Disguised };
                    touched.push(Touched {
                        path,
                        access: *access,
                        spelling,
                        written: written.clone(),
                    });
                }
            };
            match &self.call.subject {
                Subject::Command(line) => {
                    self.script(line).files.iter().for_each(|it| add(it, false))
                }
                subject @ (Subject::Path(path) | Subject::Glob(path)) => {
                    let at_home = self.place.home.zip(path.strip_prefix("~/"));
                    let file = FileUse {
                        path: at_home.map_or(path.into(), |(home, rest)| home.join(rest)),
                        written: path.clone(),
                        access: Access::Read,
                        is_glob: matches!(subject, Subject::Glob(_)) && self.call.tool != "Glob",
                    };
                    add(&file, true);
                }
                _ => {}
            }
            touched
        })
    }
}

/// Whether `path` has no `.`, `..` or doubled slash after its start.
fn is_tidy(path: &Utf8Path) -> bool {
    let names = path.as_str().trim_start_matches("./").split('/').skip(1);
    !names.into_iter().any(|name| matches!(name, "" | "." | ".."))
}
