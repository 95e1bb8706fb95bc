//! Moves each paragraph that repeats across a project's prompts into one module.
//!
//! A prompt gets `{% include %}` where the paragraph stood, so it still reads from top to bottom.

mod near;
mod paragraphs;
mod prompts;

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use taskflow_fs::File;
use taskflow_schema::{
    Code, Definition, DefinitionId, DefinitionKind, Diagnostics, Module, ModuleId, Section,
    secrets, slug,
};

use self::paragraphs::Occurrence;
use self::prompts::Prompt;
use super::Edited;
use super::definition_file::DefinitionFile;
use super::draft::{Draft, inside};
use crate::scaffold::is_reserved_stem;
use crate::{Editor, Error, Workspace};

/// How many of a paragraph's first words make the id of its module.
const NAMING_WORDS: usize = 5;

/// What `factor` found, and what it did or would do.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Factored {
    /// The texts that each move into a module.
    pub repeats: Vec<Repeat>,
    /// The paragraphs that are nearly the same. They are not moved until a person makes them equal.
    pub near_copies: Vec<NearCopies>,
    /// The changes to the project's files.
    #[serde(flatten)]
    pub edited: Edited,
}

/// A text that stands in several places.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Repeat {
    /// The module that holds it afterwards. A near-copy has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub module: Option<ModuleId>,
    /// The text, with secrets masked.
    pub text: String,
    /// The definitions that have it.
    pub found_in: Vec<DefinitionId>,
}

/// Versions of one paragraph that have drifted apart.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct NearCopies {
    /// At least two.
    pub versions: Vec<Repeat>,
}

impl Editor {
    /// Moves each paragraph that repeats in the project's own agents, sections, subagents and skills
    /// into one module. Every installed file keeps its bytes, and nothing is installed.
    pub fn factor(&self) -> Result<Factored, Error> {
        let mut factored = Factored::default();
        self.transact(&mut |staged| {
            let workspace = Workspace::load(&self.root)?;
            // A project with errors cannot be rendered, so nothing could prove that the installed
            // files stay the same.
            Diagnostics::check(workspace.problems().to_vec())?;
            let mut prompts = Prompt::all(workspace.registry());
            let (near_copies, mut skipped) = (near_copies(&prompts), Vec::new());
            let (draft, repeats) = loop {
                let mut draft = Draft::new(&workspace);
                let (repeats, changed) = draft.factor(&prompts)?;
                let after = draft.after()?.registry();
                let changed = changed.into_iter().map(|index| &prompts[index]);
                let altered = changed.filter(|prompt| !prompt.means_the_same_in(after));
                let altered: HashSet<_> = altered.map(|prompt| prompt.id.clone()).collect();
                if altered.is_empty() {
                    break (draft, repeats);
                }
                let altered = prompts.extract_if(.., |prompt| altered.contains(&prompt.id));
                skipped.extend(altered.map(|prompt| prompt.not_factored_warning()));
            };
            let mut edited = self.stage(draft, staged)?;
            if let Some(change) = edited.installs.first() {
                let message = format!("moving the paragraphs would change `{}`", change.subject());
                return Err(Error::invalid(Code::CannotEdit, message, "Move them by hand."));
            }
            edited.warnings.extend(skipped);
            factored = Factored { repeats, near_copies, edited };
            Ok(())
        })?;
        Ok(factored)
    }
}

impl Draft<'_> {
    /// Moves the repeated texts into modules. Returns those texts, and the indexes of the prompts
    /// that changed.
    fn factor(&mut self, prompts: &[Prompt<'_>]) -> Result<(Vec<Repeat>, Vec<usize>), Error> {
        let texts: Vec<_> = prompts.iter().map(|prompt| &*prompt.text).collect();
        let mut includes: IndexMap<usize, Vec<_>> = IndexMap::new();
        let (mut repeats, mut stems) = (Vec::new(), HashMap::new());
        for (text, places) in
            paragraphs::repeats(&texts, |index, text| prompts[index].can_extract(text))
        {
            let holder = places
                .iter()
                .find_map(|place| Some((place.prompt, prompts[place.prompt].as_module_of(text)?)));
            let module = match holder {
                Some((_, module)) => module.clone(),
                None => self.add_section(text, &mut stems)?,
            };
            for Occurrence { prompt, range } in &places {
                if holder.is_none_or(|(holder, _)| holder != *prompt) {
                    includes.entry(*prompt).or_default().push((range.clone(), module.clone()));
                }
            }
            let found_in: IndexSet<_> =
                places.iter().map(|place| prompts[place.prompt].id.clone()).collect();
            repeats.push(Repeat {
                module: Some(module),
                text: secrets::mask(text),
                found_in: found_in.into_iter().collect(),
            });
        }
        includes
            .values_mut()
            .for_each(|places| places.sort_unstable_by_key(|(range, _)| range.start));

        let stored = includes.keys().map(|index| {
            DefinitionFile::of(prompts[*index].id.kind(), &prompts[*index].entry.origin)
        });
        self.change_each(&stored.collect::<Vec<_>>(), |index, fields| {
            let (prompt, places) = includes.get_index(index).expect("each has its places");
            prompts[*prompt].include_in(fields, places);
        })?;
        Ok((repeats, includes.into_keys().collect()))
    }

    /// Writes a section that holds `text`. `stems` counts the uses of each name.
    fn add_section(
        &mut self,
        text: &str,
        stems: &mut HashMap<String, usize>,
    ) -> Result<ModuleId, Error> {
        let words = slug(text.lines().next().unwrap_or_default());
        let words = words.split('-').filter(|word| (1..20).contains(&word.len()));
        let words: Vec<_> = words.take(NAMING_WORDS).collect();
        let name = if words.is_empty() { "text".to_owned() } else { words.join("-") };
        // A name made of a secret would show it wherever ids are listed.
        let name = if secrets::mask(text) == text { name } else { "text".to_owned() };
        let folder = inside(&self.folder(DefinitionKind::Module), "shared")?;
        let count = stems.entry(name.clone()).or_default();
        loop {
            *count += 1;
            let stem = if *count == 1 { name.clone() } else { format!("{name}-{count}") };
            let id: ModuleId = format!("custom:{stem}").parse().expect("a slug makes an id");
            let file = Definition::from(Module::new(id.clone(), stem.as_str(), Section::new(text)))
                .to_file(&stem);
            let path = inside(&folder, file.name)?;
            // The id must be unused by every kind, since the config may name a definition without
            // its kind.
            let is_taken = DefinitionKind::ALL.into_iter().any(|kind| {
                let ids = [id.as_str(), &stem].map(|name| DefinitionId::new(kind, name));
                ids.iter().flatten().any(|other| self.before.registry().entry(other).is_some())
            });
            if !is_taken && !is_reserved_stem(&stem) && self.read(&path)?.is_none() {
                self.set(&path, Some(File::new(file.text.into_bytes())))?;
                return Ok(id);
            }
        }
    }
}

fn near_copies(prompts: &[Prompt<'_>]) -> Vec<NearCopies> {
    let mut found_in: IndexMap<&str, IndexSet<&DefinitionId>> = IndexMap::new();
    for prompt in prompts {
        let texts =
            paragraphs::paragraphs(&prompt.text).into_iter().map(|range| &prompt.text[range]);
        for text in
            texts.filter(|text| paragraphs::is_worth_a_module(text) && prompt.can_extract(text))
        {
            found_in.entry(text).or_default().insert(&prompt.id);
        }
    }
    let texts: Vec<_> = found_in.keys().copied().collect();
    let version = |index: usize| Repeat {
        module: None,
        text: secrets::mask(texts[index]),
        found_in: found_in[index].iter().copied().cloned().collect(),
    };
    let versions = |group: Vec<usize>| group.into_iter().map(version).collect();
    near::groups(&texts).into_iter().map(|group| NearCopies { versions: versions(group) }).collect()
}
