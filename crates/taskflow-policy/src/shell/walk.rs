//! Follows a line through its lists, loops and substitutions.
//!
//! Every branch counts as taken.

use brush_parser::ast::{
    self, AndOr, AssignmentName, AssignmentValue, CommandPrefixOrSuffixItem as Item,
    CompoundCommand, CompoundList, IoFileRedirectKind, IoFileRedirectTarget, IoRedirect,
    RedirectList, SeparatorOperator,
};
use brush_parser::{Token, parse_tokens, uncached_tokenize_str};
use camino::Utf8Path;

use super::arguments::is_listed;
use super::files;
use super::scope::{Folders, Variables, known};
use super::script::{
    Access, BREAK, Command, FileUse, Flaw, MAX_BYTES, MAX_SUBSTITUTIONS, QUOTED, Script, UNKNOWN,
    squeezed, unquoted,
};
use super::words::{Expansion, parser_options};
use super::wrappers::{self, Inner};

/// How much text a line may come to, with each turn of its loops and each form of its commands.
const ALLOWANCE: usize = 16 * MAX_BYTES;

type Walked<T = ()> = Result<T, Flaw>;

pub(super) struct Walk {
    script: Script,
    flaw: Option<Flaw>,
    variables: Variables,
    folders: Folders,
    /// The characters of the whole line, while the walk is in its own list.
    source: Option<Vec<char>>,
    /// How many substitutions, shells and wrappers the walk is in.
    depth: usize,
    allowance: usize,
}

impl Walk {
    pub(super) fn script(line: &str, home: Option<String>) -> Script {
        let mut walk = Self {
            script: Script { is_simple: !line.contains("\\\n"), ..Script::default() },
            flaw: None,
            variables: Variables::new(home),
            folders: Folders::new(),
            source: Some(line.chars().collect()),
            depth: 0,
            allowance: ALLOWANCE,
        };
        let flaw = walk.line(line).err().or(walk.flaw);
        let mut script = walk.script;
        script.is_simple &= flaw.is_none();
        script.unread = flaw.map(|flaw| (flaw, unquoted(line)));
        script
    }

    fn spend(&mut self, bytes: usize) -> Walked {
        self.allowance = self.allowance.checked_sub(bytes + 1).ok_or(Flaw::Intricate)?;
        Ok(())
    }

    fn line(&mut self, line: &str) -> Walked {
        self.spend(line.len())?;
        self.script.stretches.push(squeezed(line));
        let options = parser_options();
        let tokens = uncached_tokenize_str(line, &options.tokenizer_options());
        // The parser panics at a file descriptor that is too large.
        let is_huge = |pair: &[Token]| {
            let is_number = pair[0].to_str().bytes().all(|byte| byte.is_ascii_digit());
            let touches = pair[0].location().end.index == pair[1].location().start.index;
            is_number
                && touches
                && pair[0].to_str().len() > 9
                && pair[1].to_str().starts_with(['<', '>'])
        };
        let tokens = tokens.ok().filter(|tokens| !tokens.windows(2).any(is_huge));
        let program = tokens.and_then(|tokens| parse_tokens(&tokens, &options).ok());
        program.ok_or(Flaw::Syntax)?.complete_commands.iter().try_for_each(|list| self.list(list))
    }

    /// Runs `step` on what no harness's own rule is trusted to see.
    fn hidden<T>(&mut self, step: impl FnOnce(&mut Self) -> Walked<T>) -> Walked<T> {
        let source = self.source.take();
        let outcome = step(self);
        self.source = source;
        outcome
    }

    /// Runs `step` as another process, whose `cd` ends with it.
    fn apart(&mut self, step: impl FnOnce(&mut Self) -> Walked) -> Walked {
        let folders = self.folders.clone();
        let outcome = step(self);
        self.folders = folders;
        outcome
    }

    fn deeper(&mut self, step: impl FnOnce(&mut Self) -> Walked) -> Walked {
        if self.depth == MAX_SUBSTITUTIONS {
            return Err(Flaw::TooDeep);
        }
        self.depth += 1;
        let outcome = self.hidden(step);
        self.depth -= 1;
        self.past_syntax(outcome)
    }

    /// A part that cannot be parsed does not hide the parts after it.
    fn past_syntax<T: Default>(&mut self, outcome: Walked<T>) -> Walked<T> {
        if outcome.as_ref().is_err_and(|flaw| *flaw == Flaw::Syntax) {
            self.flaw = Some(Flaw::Syntax);
            return Ok(T::default());
        }
        outcome
    }

    fn list(&mut self, list: &CompoundList) -> Walked {
        for ast::CompoundListItem(chain, separator) in &list.0 {
            self.script.is_simple &= matches!(separator, SeparatorOperator::Sequence);
            let before = self.folders.clone();
            self.pipeline(&chain.first)?;
            for link @ (AndOr::And(pipeline) | AndOr::Or(pipeline)) in &chain.additional {
                if matches!(link, AndOr::Or(_)) {
                    self.folders.or(&before);
                }
                self.pipeline(pipeline)?;
            }
            self.folders.or(&before);
        }
        Ok(())
    }

    fn pipeline(&mut self, pipeline: &ast::Pipeline) -> Walked {
        let stages = |walk: &mut Self| {
            let (mut input, mut stretch) = (Vec::new(), String::new());
            for command in &pipeline.seq {
                let words = walk.command(command, &mut input)?;
                if pipeline.seq.len() > 1 {
                    stretch.extend(["|", &squeezed(&words.concat())]);
                }
            }
            walk.script.stretches.extend(stretch.get(1..).map(String::from));
            Ok(())
        };
        if pipeline.bang || pipeline.timed.is_some() {
            self.script.is_simple = false;
            return self.hidden(stages);
        }
        stages(self)
    }

    /// Gives the words of a simple command. `piped` is the text known to go in, and then out.
    fn command(&mut self, command: &ast::Command, piped: &mut Vec<String>) -> Walked<Vec<String>> {
        let (compound, redirects) = match command {
            ast::Command::Simple(simple) => return self.with_each_value(simple, piped),
            ast::Command::Compound(compound, redirects) => (Some(compound), redirects),
            ast::Command::Function(function) => (Some(&function.body.0), &function.body.1),
            ast::Command::ExtendedTest(test, redirects) => {
                self.expand(|it| it.document(&test.expr.to_string()))?;
                (None, redirects)
            }
        };
        self.script.is_simple = false;
        for redirect in redirects.iter().flat_map(|RedirectList(all)| all) {
            self.redirect(redirect, piped)?;
        }
        self.hidden(|walk| compound.map_or(Ok(()), |compound| walk.compound(compound)))?;
        piped.clear();
        Ok(Vec::new())
    }

    fn compound(&mut self, compound: &CompoundCommand) -> Walked {
        let lists: Vec<&CompoundList> = match compound {
            CompoundCommand::BraceGroup(group) => vec![&group.list],
            CompoundCommand::Subshell(it) => return self.apart(|walk| walk.list(&it.list)),
            CompoundCommand::WhileClause(it) | CompoundCommand::UntilClause(it) => {
                vec![&it.0, &it.1.list]
            }
            CompoundCommand::IfClause(it) => {
                let others = it.elses.iter().flatten();
                let others = others.flat_map(|other| other.condition.iter().chain([&other.body]));
                [&it.condition, &it.then].into_iter().chain(others).collect()
            }
            CompoundCommand::CaseClause(it) => {
                let patterns = it.cases.iter().flat_map(|case| &case.patterns);
                for word in patterns.chain([&it.value]) {
                    self.expand(|it| it.text(&word.value))?;
                }
                it.cases.iter().flat_map(|case| &case.cmd).collect()
            }
            CompoundCommand::ForClause(it) => return self.for_each(it),
            CompoundCommand::ArithmeticForClause(it) => {
                for part in [&it.initializer, &it.condition, &it.updater].into_iter().flatten() {
                    self.expand(|it| it.document(&part.value))?;
                }
                vec![&it.body.list]
            }
            CompoundCommand::Arithmetic(it) => {
                // The parser takes `( (a) )` for arithmetic too.
                let flaw = self.flaw;
                self.deeper(|walk| walk.line(&it.expr.value))?;
                self.flaw = flaw;
                return self.expand(|expansion| expansion.document(&it.expr.value)).map(drop);
            }
            CompoundCommand::Coprocess(it) => {
                return self.command(&it.body, &mut Vec::new()).map(drop);
            }
        };
        lists.into_iter().try_for_each(|list| self.list(list))
    }

    fn for_each(&mut self, clause: &ast::ForClauseCommand) -> Walked {
        let mut values = Vec::new();
        for word in clause.values.iter().flatten() {
            values.extend(self.expand(|it| it.fields(&word.value))?);
        }
        values.extend(values.is_empty().then(|| UNKNOWN.into()));
        for value in values {
            self.spend(value.len())?;
            self.variables.replace(&clause.variable_name, value);
            self.list(&clause.body.list)?;
        }
        Ok(())
    }

    /// Expands words by `step`, and walks the lines that this runs.
    fn expand<T: Default>(
        &mut self,
        step: impl FnOnce(&mut Expansion<'_>) -> Walked<T>,
    ) -> Walked<T> {
        let mut expansion = Expansion::new(&self.variables);
        let value = step(&mut expansion);
        self.script.is_simple &= expansion.is_literal;
        for line in expansion.lines {
            self.apart(|walk| walk.deeper(|walk| walk.line(&line)))?;
        }
        self.past_syntax(value)
    }

    /// Walks `simple` with the newest values of its variables, and then with their earlier ones.
    fn with_each_value(
        &mut self,
        simple: &ast::SimpleCommand,
        piped: &mut Vec<String>,
    ) -> Walked<Vec<String>> {
        if self.variables.age > 0 {
            return self.simple(simple, piped);
        }
        self.variables.has_earlier.set(false);
        let words = self.simple(simple, piped)?;
        while self.variables.has_earlier.replace(false) {
            self.variables.age += 1;
            self.apart(|walk| walk.simple(simple, &mut Vec::new()).map(drop))?;
        }
        self.variables.age = 0;
        Ok(words)
    }

    fn simple(
        &mut self,
        simple: &ast::SimpleCommand,
        piped: &mut Vec<String>,
    ) -> Walked<Vec<String>> {
        let (mut assignments, mut words) = (Vec::new(), Vec::new());
        for item in simple.prefix.iter().flat_map(|prefix| &prefix.0) {
            assignments.extend(self.item(item, piped)?);
        }
        if let Some(name) = &simple.word_or_name {
            words = self.expand(|it| it.fields(&name.value))?;
        }
        for item in simple.suffix.iter().flat_map(|suffix| &suffix.0) {
            words.extend(self.item(item, piped)?);
        }
        let exports = words
            .split_first()
            .filter(|(name, _)| is_listed("export declare local readonly typeset", name));
        for assignment in assignments.iter().chain(exports.into_iter().flat_map(|it| it.1)) {
            self.spend(assignment.len())?;
            if let Some((name, value)) =
                assignment.split_once('=').filter(|_| self.variables.age == 0)
            {
                let list = value.strip_prefix('(').and_then(|list| list.strip_suffix(')'));
                let list = list.map(|list| list.replace(' ', &BREAK.to_string()));
                self.variables.assign(name, list.unwrap_or(value.to_owned()));
            }
        }
        self.script.is_simple &= simple.prefix.is_none();
        self.run(words.clone(), self.written(simple), piped)?;
        if !assignments.is_empty() {
            self.record([assignments, words.clone()].concat(), None)?;
        }
        match words.split_first() {
            Some((name, rest)) if is_listed("echo printf", name) => {
                *piped = vec![rest.join(" ").replace(r"\n", "\n")];
            }
            Some((name, [])) if name == "cat" => {}
            _ => piped.clear(),
        }
        Ok(words)
    }

    /// The very text of `simple`, with ` >` for redirections that follow its words after a space.
    fn written(&self, simple: &ast::SimpleCommand) -> Option<String> {
        let source = self.source.as_ref().filter(|_| simple.prefix.is_none())?;
        let first = simple.word_or_name.as_ref()?;
        let items = simple.suffix.as_ref().map_or(&[][..], |suffix| &suffix.0);
        let words = items.iter().map_while(|item| match item {
            Item::Word(word) | Item::AssignmentWord(_, word) => Some(word),
            _ => None,
        });
        let words: Vec<_> = [first].into_iter().chain(words).collect();
        let (start, end) = (first.loc.as_ref()?.start.index, words.last()?.loc.as_ref()?.end.index);
        let text: String = source.get(start..end)?.iter().collect();
        match items.len() + 1 - words.len() {
            0 => Some(text),
            _ => (source.get(end) == Some(&' ')).then(|| text + " >"),
        }
    }

    /// The words that `item` adds to a command.
    fn item(&mut self, item: &Item, input: &mut Vec<String>) -> Walked<Vec<String>> {
        match item {
            Item::Word(word) => self.expand(|it| it.fields(&word.value)),
            Item::AssignmentWord(assignment, word) => {
                let text = match (&assignment.name, &assignment.value) {
                    (AssignmentName::VariableName(name), AssignmentValue::Scalar(value))
                        if value.value.starts_with("~/") =>
                    {
                        format!("{name}=$HOME{}", &value.value[1..])
                    }
                    _ => word.value.clone(),
                };
                Ok(vec![self.expand(|it| it.text(&text))?])
            }
            Item::IoRedirect(redirect) => self.redirect(redirect, input).map(|()| Vec::new()),
            Item::ProcessSubstitution(_, subshell) => {
                self.script.is_simple = false;
                self.deeper(|walk| walk.list(&subshell.list)).map(|()| vec![UNKNOWN.into()])
            }
        }
    }

    fn redirect(&mut self, redirect: &IoRedirect, input: &mut Vec<String>) -> Walked {
        self.script.is_simple = false;
        let (word, accesses): (_, &[Access]) = match redirect {
            IoRedirect::HereDocument(_, here) if here.requires_expansion => {
                *input = vec![self.expand(|it| it.document(&here.doc.value))?];
                return self.spend(here.doc.value.len());
            }
            IoRedirect::HereDocument(_, here) => {
                *input = vec![here.doc.value.clone()];
                return self.spend(here.doc.value.len());
            }
            IoRedirect::HereString(_, word) => {
                *input = vec![self.expand(|it| it.text(&word.value))?];
                return self.spend(word.value.len());
            }
            IoRedirect::OutputAndError(word, _) => (word, &[Access::Write]),
            IoRedirect::File(_, kind, target) => match (target, kind) {
                (IoFileRedirectTarget::Fd(_), _) => return Ok(()),
                (IoFileRedirectTarget::ProcessSubstitution(_, subshell), _) => {
                    return self.deeper(|walk| walk.list(&subshell.list));
                }
                (IoFileRedirectTarget::Duplicate(word), _)
                    if word.value.chars().all(|c| c.is_ascii_digit() || c == '-') =>
                {
                    return Ok(());
                }
                (
                    IoFileRedirectTarget::Filename(word) | IoFileRedirectTarget::Duplicate(word),
                    _,
                ) => match kind {
                    IoFileRedirectKind::Read => (word, &[Access::Read]),
                    IoFileRedirectKind::ReadAndWrite => (word, &[Access::Read, Access::Write]),
                    _ => (word, &[Access::Write]),
                },
            },
        };
        for path in self.expand(|it| it.fields(&word.value))? {
            accesses.iter().try_for_each(|access| self.touch(&path, *access))?;
        }
        Ok(())
    }

    fn record(&mut self, words: Vec<String>, written: Option<String>) -> Walked {
        self.spend(words.iter().map(|word| word.len() + 1).sum())?;
        self.script.commands.push(Command::new(words, written));
        Ok(())
    }

    /// Records a command, the files that it names, and the commands that it runs.
    fn run(&mut self, mut words: Vec<String>, written: Option<String>, input: &[String]) -> Walked {
        let Some(path) = words.first() else { return Ok(()) };
        let name = path.rsplit('/').next().unwrap_or_default();
        let program = name.strip_suffix(".exe").unwrap_or(name).to_owned();
        self.record(words.clone(), written)?;
        if words[0] != program {
            words[0].clone_from(&program);
            self.record(words.clone(), None)?;
        }
        let words = &words[1..];
        for (path, access) in files::used(&program, words, input) {
            self.touch(&path, access)?;
        }
        if is_listed("cd pushd", &program) {
            let folder = words.iter().map(String::as_str).find(|word| !word.starts_with('-'));
            self.folders.enter(folder.or(self.variables.get("HOME")).unwrap_or_default())?;
        }
        let run_inner = |walk: &mut Self| {
            wrappers::inner(&program, words, input).into_iter().try_for_each(|inner| match inner {
                Inner::Folder(folder) => walk.folders.enter(&folder),
                Inner::Command(words) => walk.deeper(|walk| walk.run(words, None, input)),
                Inner::Line(line) => walk.inner_line(&line),
                Inner::Input => input.iter().try_for_each(|line| walk.inner_line(line)),
            })
        };
        if is_listed("eval command builtin", &program) {
            run_inner(self)
        } else {
            self.apart(run_inner)
        }
    }

    fn inner_line(&mut self, line: &str) -> Walked {
        self.deeper(|walk| walk.line(&line.replace(UNKNOWN, "${_}").replace(QUOTED, "")))
    }

    fn touch(&mut self, word: &str, access: Access) -> Walked {
        let (path, is_whole) = known(word);
        if path.is_empty() {
            return Ok(());
        }
        let count = if Utf8Path::new(&path).is_absolute() { 1 } else { self.folders.0.len() };
        for index in 0..count {
            self.spend(self.folders.0[index].as_str().len() + path.len())?;
            // A guess goes by names alone. `rm *` would hit something in any folder.
            let is_sure = is_whole && index == 0;
            self.script.files.push(FileUse {
                path: self.folders.0[index].join(&path),
                written: word.replace(UNKNOWN, "…").replace(QUOTED, ""),
                access: if access == Access::Remove && !is_sure { Access::Write } else { access },
                is_glob: is_sure && access != Access::Look && !word.contains(QUOTED),
            });
        }
        Ok(())
    }
}
