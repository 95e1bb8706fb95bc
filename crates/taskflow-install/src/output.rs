//! What an adapter writes to, on behalf of one definition.

use std::sync::Arc;

use taskflow_schema::{
    Code, DefinitionId, Diagnostic, Harness, HarnessSet, Hint, Markdown, McpServer, Object, Origin,
    Subagent, Value,
};

use crate::content::Content;
use crate::inputs::Inputs;
use crate::shared::{Shape, Slot};
use crate::variables::{Piece, pieces};
use crate::want::Want;
use crate::wanted::Wanted;

pub(crate) struct Output<'a> {
    pub(crate) wanted: &'a mut Wanted,
    pub(crate) inputs: &'a Inputs,
    pub(crate) owner: Option<DefinitionId>,
    pub(crate) origin: Origin,
    /// The harness whose adapter is writing.
    pub(crate) harness: Option<Harness>,
    /// The harnesses that the text was composed for.
    pub(crate) audience: HarnessSet,
    /// All the enabled harnesses that are to get the definition.
    pub(crate) reach: HarnessSet,
    /// Whether the definition's `target` leaves out Claude Code. If so, the definition need not be
    /// in Claude Code's dialect.
    pub(crate) is_targeted: bool,
    /// Whether the definition is a built-in that the project does not override.
    pub(crate) is_shipped: bool,
}

impl Output<'_> {
    /// The same output, for what is written for `harness` alone.
    pub(crate) fn for_harness(&mut self, harness: Harness) -> Output<'_> {
        Output {
            wanted: self.wanted,
            owner: self.owner.clone(),
            origin: self.origin.clone(),
            harness: Some(harness),
            audience: harness.into(),
            ..*self
        }
    }

    /// Whether `harness` is to get this definition too.
    pub(crate) fn reaches(&self, harness: Harness) -> bool {
        self.reach.contains(harness)
    }

    /// Whether the definition is for one harness only, and so may be written in its dialect.
    pub(crate) fn targets_one_harness(&self) -> bool {
        self.is_targeted && self.reach.iter().nth(1).is_none()
    }

    /// Returns the subagent's `model` if it is meant for this harness. A model's name is valid for
    /// one vendor only, and is taken to be Claude Code's unless `target` says otherwise.
    pub(crate) fn own_model<'s>(&self, subagent: &'s Subagent) -> Option<&'s str> {
        subagent.model.as_deref().filter(|_| self.targets_one_harness())
    }

    /// Adds a file, unless one is already wanted at `path`, such as the definition's own.
    pub(crate) fn file_unless_wanted(&mut self, path: &str, text: &str) {
        if !path.parse().is_ok_and(|path| self.wanted.parts(&path).next().is_some()) {
            self.file(path, text.to_owned());
        }
    }

    pub(crate) fn file(&mut self, path: &str, text: String) {
        self.bytes(path, text.into_bytes().into(), false);
    }

    pub(crate) fn bytes(&mut self, path: &str, bytes: Arc<[u8]>, executable: bool) {
        self.add(path, None, Content::File(bytes), executable);
    }

    pub(crate) fn entry(&mut self, path: &str, slot: Slot, value: Value) {
        self.add(path, Some(slot), Content::Entry(value), false);
    }

    /// Adds a handler to the list for `event`, under the file's `hooks`.
    pub(crate) fn hook(
        &mut self,
        path: &str,
        shape: Shape,
        event: &str,
        matcher: Option<&str>,
        handler: Value,
    ) {
        let at = vec!["hooks".to_owned(), event.to_owned()];
        self.entry(path, Slot::hook(shape, at, matcher, &handler), handler);
    }

    /// Reports that the harness's model may load a skill that is meant for people only.
    pub(crate) fn skill_stays_invocable(&mut self) {
        let loss = "`disable-model-invocation` is ignored, so the model can load the skill";
        self.loss("content", loss, "Remove the key");
    }

    /// Reports that the harness cannot express what the key at `pointer` asks for.
    pub(crate) fn loss(&mut self, pointer: &str, loss: &str, remedy: &str) {
        let harness = self.harness.map_or("a harness", Harness::title);
        let help = format!("{remedy}, or use `target` to leave out {harness}.");
        let problem = format!("loses something in {harness}: {loss}");
        self.warn(Code::NotExpressible, pointer, &problem, help);
    }

    pub(crate) fn warn(&mut self, code: Code, pointer: &str, problem: &str, help: impl Into<Hint>) {
        self.report(Diagnostic::warning(code, problem).help(help), pointer);
    }

    pub(crate) fn error(&mut self, code: Code, pointer: &str, problem: &str, help: &str) {
        self.report(Diagnostic::error(code, problem).help(help), pointer);
    }

    /// Adds `problem`, whose message lacks its subject, as one of the definition's.
    fn report(&mut self, mut problem: Diagnostic, pointer: &str) {
        let Some(owner) = &self.owner else { return };
        problem.message = format!("{} `{}` {}", owner.kind(), owner.as_str(), problem.message);
        self.wanted.problems.push(problem.about(owner.clone()).at(self.origin.locate(pointer)));
    }

    /// Returns the server's `config`. Inputs that have a value in the project's config are filled
    /// in, and `spell` writes the other variables.
    pub(crate) fn server_config(
        &mut self,
        server: &McpServer,
        spell: &dyn Fn(Piece<'_>, &mut Self) -> String,
    ) -> Object {
        let inputs = self.inputs;
        let mut rewrite = |text: &str| {
            let spelt = pieces(text).into_iter().map(|piece| match &piece {
                Piece::Text(text) => (*text).to_owned(),
                Piece::Input { name, .. }
                    if let Some(value) = inputs.get(name).and_then(|input| input.value.clone()) =>
                {
                    value
                }
                _ => spell(piece, self),
            });
            spelt.collect()
        };
        Value::from(server.config.clone()).map_text(&mut rewrite).into_object()
    }

    fn add(&mut self, path: &str, slot: Option<Slot>, content: Content, executable: bool) {
        let (owner, origin, read_by) = (self.owner.clone(), self.origin.clone(), self.audience);
        match path.parse() {
            Ok(path) => {
                self.wanted.add(Want { path, slot, content, executable, owner, origin, read_by })
            }
            Err(error) => {
                let problem = Diagnostic::error(Code::InvalidValue, error.to_string());
                self.wanted
                    .problems
                    .push(problem.at(origin.locate("name")).help("Choose a shorter name."));
            }
        }
    }

    pub(crate) fn markdown(&mut self, path: &str, frontmatter: Object, body: String) {
        self.file(path, Markdown { frontmatter, body }.to_string());
    }
}
