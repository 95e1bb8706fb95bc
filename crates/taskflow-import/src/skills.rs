//! Skills: one folder each, copied whole.

use std::collections::HashSet;

use indexmap::IndexMap;
use taskflow_fs::{Listed, is_litter};
use taskflow_schema::{
    Definition, LenientMarkdown, ModuleKind, ProjectPath, SKILL_FILE, SKILL_SIDECAR, SourceFile,
    Value, limits,
};

use crate::Obstacle;
use crate::identity::{Namespace, identity};
use crate::keys::DISABLE_MODEL_INVOCATION;
use crate::layout::{Dialect, Layout, SkillSearch};
use crate::scan::{Original, SKILLS, Scan};

impl SkillSearch {
    /// Says where the skill in `folder` lies, if the search does not get there.
    fn misses(self, folder: &str) -> Option<&'static str> {
        match self {
            Self::OneLevel => folder.contains('/').then_some("that lies deeper than one folder"),
            Self::Visible => {
                folder.split('/').any(|name| name.starts_with('.')).then_some("in a hidden folder")
            }
        }
    }
}

impl Scan<'_> {
    pub(crate) fn skills(&mut self, home: &'static Layout, base: &ProjectPath) {
        for name in home.skills {
            if let Ok(top) = base.join(name) {
                let files = self.walk(base, name);
                self.skills_in(home, &top, files);
            }
        }
    }

    /// A skill is the outermost folder with a `SKILL.md`, however deep it lies below `top`.
    fn skills_in(
        &mut self,
        home: &'static Layout,
        top: &ProjectPath,
        files: Vec<(ProjectPath, Listed)>,
    ) {
        let mains = files.iter().map(|(_, listed)| &listed.path).chain(&self.managed);
        let mains = mains.filter(|path| path.file_name() == SKILL_FILE);
        let skills = mains.filter_map(|path| path.parent()?.below(top));
        let skills: HashSet<_> =
            skills.filter(|it| !it.as_str().split('/').any(is_litter)).collect();
        let mut folders: IndexMap<String, Vec<_>> = IndexMap::new();
        for (relative, listed) in files {
            let skill = relative.folders().filter(|folder| skills.contains(*folder)).last();
            if let Some(name) = skill.or(relative.folders().last()) {
                let member = relative.below(name).map(|inner| (inner, listed));
                folders.entry(name.to_owned()).or_default().extend(member);
            } else if let Err(error) = &listed.found {
                self.leave_unreadable(&listed.path, error);
            } else {
                self.leave(&listed.path, Obstacle::Unrelated, "it is not in a skill's folder");
            }
        }
        for (name, files) in folders {
            let Ok(folder) = top.join(&name) else { continue };
            let main = files.iter().find(|(inner, _)| *inner == SKILL_FILE);
            match main.zip(home.skill_search.misses(&name)) {
                Some(((_, main), place)) => {
                    let title = home.harness.title();
                    let reason = format!(
                        "{title} does not load a skill {place}; to use it, move it to \
                         `{top}/NAME/`, and import again"
                    );
                    self.leave(&main.path, Obstacle::Unrelated, reason);
                }
                None => self.skill(home, &folder, files),
            }
        }
    }

    fn skill(
        &mut self,
        home: &'static Layout,
        folder: &ProjectPath,
        mut listed: Vec<(ProjectPath, Listed)>,
    ) {
        listed.retain(|(inner, _)| {
            let names = inner.folders().chain([inner.as_str()]);
            let paths = names.filter_map(|name| folder.join(name).ok());
            let Some(local) = paths.filter(|path| is_litter(path.file_name())).min() else {
                return true;
            };
            self.leave(&local, Obstacle::Local, "it belongs to this machine, not to the skill");
            false
        });
        let Some(main) = listed.iter().position(|(path, _)| *path == SKILL_FILE) else {
            let main = folder.join(SKILL_FILE).ok().and_then(|path| self.real(&path));
            let is_ours = main.is_some_and(|path| self.is_managed(&path));
            let reason = if is_ours {
                "taskflow manages its skill, whose definition does not have this file"
            } else {
                "its folder has no `SKILL.md`"
            };
            listed.iter().for_each(|(_, file)| self.leave(&file.path, Obstacle::Unrelated, reason));
            return;
        };
        let (_, main) = listed.remove(main);
        let path = main.path.clone();
        let Some(source) = self.read_text(main) else { return };
        let is_described = || LenientMarkdown::read(&source).keys.contains_key("description");
        // Claude Code loads such a skill, so a copy of one of its skills is not new anywhere.
        let is_copy = || {
            let name = Some((Namespace::Skill, folder.file_name().to_owned()));
            self.candidates.iter().any(|other| identity(&other.definition) == name)
        };
        if home.dialect == Dialect::Translated && !is_described() && !is_copy() {
            let reason = "it has no `description`, so its harness does not load it; add one, and \
                          import again";
            return self.leave(&path, Obstacle::Invalid, reason);
        }

        let real_folder = self.real(folder).unwrap_or(folder.clone());
        let (mut files, mut originals) = (Vec::new(), Vec::new());
        for (inner, file) in listed {
            let original = file.path.clone();
            let real = file.found.as_ref().map(|found| found.path().below(&real_folder));
            if real.is_ok_and(|real| real.as_ref() != Some(&inner)) {
                let reason = "it is a link, and a skill's links are not imported";
                self.leave(&original, Obstacle::Unrelated, reason);
            } else if inner == SKILL_SIDECAR {
                let reason = "taskflow reserves this file name for a skill's settings";
                self.leave(&original, Obstacle::Invalid, reason);
            } else if let Some(file) = self.read(file, limits::SUPPORTING_FILE_BYTES) {
                let (bytes, executable) = (file.shared_bytes(), file.is_executable());
                files.push(SourceFile { path: inner, bytes, executable });
                originals.push(original);
            }
        }

        let is_for_people =
            home.dialect == Dialect::Translated && files.iter().any(hides_from_codex);
        let content =
            if is_for_people { for_people_only(source.text()) } else { source.text().to_owned() };
        let name = folder.file_name();
        let keys = Value::object([
            ("kind", "skill".into()),
            ("name", name.into()),
            ("content", content.into()),
        ]);
        let original =
            Original { home, from: (path, None), shelf: SKILLS, stem: name.to_owned(), keys };
        if let Some(candidate) = self.propose(original)
            && let Definition::Module(module) = &mut candidate.definition
            && let ModuleKind::Skill(skill) = &mut module.kind
        {
            skill.files = files;
            for group in &mut candidate.movable {
                group.extend(originals.iter().cloned());
            }
            candidate.originals.extend(originals);
        }
    }
}

/// Whether `file` is how Codex is told that only a person may start the skill.
fn hides_from_codex(file: &SourceFile) -> bool {
    file.path == "agents/openai.yaml"
        && String::from_utf8_lossy(&file.bytes).lines().any(|line| {
            let words: String = line.split('#').take(1).flat_map(str::split_whitespace).collect();
            words.contains("allow_implicit_invocation:false")
        })
}

/// Adds `disable-model-invocation: true` to the frontmatter of a `SKILL.md` that lacks the key.
fn for_people_only(text: &str) -> String {
    match text.split_inclusive('\n').next().and_then(|first| first.strip_prefix("---")) {
        Some(line_end) if !text.contains(DISABLE_MODEL_INVOCATION) => {
            text.replacen('\n', &format!("\n{DISABLE_MODEL_INVOCATION}: true{line_end}"), 1)
        }
        _ => text.to_owned(),
    }
}
