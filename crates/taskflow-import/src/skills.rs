//! Skills: one folder each, copied whole.

use indexmap::IndexMap;
use taskflow_fs::{File, Listed};
use taskflow_schema::{
    Definition, DefinitionKind, Module, ModuleKind, ProjectPath, SKILL_FILE, SKILL_SIDECAR,
    SkillFile, Value, limits,
};

use crate::Obstacle;
use crate::layout::Layout;
use crate::scan::{Original, Scan};

/// What tools leave in a skill's folder and git leaves out, so that a clone would lack it.
const LOCAL_NAMES: [&str; 7] =
    [".env", ".env.local", ".DS_Store", "Thumbs.db", "__pycache__", "node_modules", ".venv"];

impl Scan<'_> {
    pub(crate) fn skills(&mut self, home: &'static Layout, base: &ProjectPath) {
        let mut folders: IndexMap<String, Vec<_>> = IndexMap::new();
        for (relative, listed) in self.walk(base, home.skills) {
            match relative.as_str().split_once('/') {
                Some((name, _)) => folders
                    .entry(name.to_owned())
                    .or_default()
                    .extend(relative.below(name).map(|inner| (inner, listed))),
                None => match listed.found {
                    Ok(_) => self.leave(
                        &listed.path,
                        Obstacle::Unrelated,
                        "it is not in a skill's folder",
                    ),
                    Err(error) => self.leave_unreadable(&listed.path, &error),
                },
            }
        }
        for (name, files) in folders {
            if let Ok(folder) = base.join(format!("{}/{name}", home.skills)) {
                self.skill(home, &folder, files);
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
            let local = names
                .filter_map(|name| folder.join(name).ok())
                .filter(|path| LOCAL_NAMES.contains(&path.file_name()))
                .min();
            local
                .inspect(|path| {
                    self.leave(
                        path,
                        Obstacle::Local,
                        "it belongs to this machine, not to the skill",
                    )
                })
                .is_none()
        });
        let Some(main) = listed.iter().position(|(path, _)| *path == SKILL_FILE) else {
            let is_ours = folder.join(SKILL_FILE).is_ok_and(|path| {
                self.reader.resolve(&path).is_ok_and(|found| self.is_managed(found.path()))
            });
            let reason = if is_ours {
                "its skill is taskflow's, and does not have this file"
            } else {
                "its folder has no `SKILL.md`"
            };
            return listed
                .iter()
                .for_each(|(_, file)| self.leave(&file.path, Obstacle::Unrelated, reason));
        };
        let (_, main) = listed.remove(main);
        let path = main.path.clone();
        let Some(source) = self.read_text(main) else { return };

        let real_folder =
            self.reader.resolve(folder).map_or(folder.clone(), |found| found.path().clone());
        let (mut files, mut originals) = (Vec::new(), Vec::new());
        for (inner, file) in listed {
            let original = file.path.clone();
            if file
                .found
                .as_ref()
                .is_ok_and(|found| found.path().below(&real_folder).as_ref() != Some(&inner))
            {
                self.leave(
                    &original,
                    Obstacle::Unrelated,
                    "it is a link, and what it leads to is not the skill's own",
                );
            } else if inner == SKILL_SIDECAR {
                self.leave(
                    &original,
                    Obstacle::Invalid,
                    "taskflow keeps a skill's own keys under this name",
                );
            } else if let Some(file) = self.read(file, limits::SUPPORTING_FILE_BYTES) {
                let mut supporting = SkillFile::new(inner, file.shared_bytes());
                supporting.executable = file.is_executable();
                files.push(supporting);
                originals.push(original);
            }
        }

        let name = folder.file_name();
        let keys = Value::object([
            ("kind", "skill".into()),
            ("name", name.into()),
            ("content", source.text().into()),
        ]);
        let original = Original {
            home,
            path,
            entry: None,
            folder: "modules/skills",
            stem: name.to_owned(),
            keys,
        };
        if let Some(candidate) = self.propose(DefinitionKind::Module, original)
            && let Definition::Module(module) = &mut candidate.definition
            && let ModuleKind::Skill(skill) = &mut module.kind
        {
            skill.files = files;
            candidate.originals.extend(originals);
        }
    }
}

/// A skill as the files of a folder called `folder`, with a sidecar for what that name does not say.
pub fn skill_files(module: &Module, folder: &str) -> Vec<(String, File)> {
    let ModuleKind::Skill(skill) = &module.kind else { return Vec::new() };
    let default_id = format!("custom:{}", taskflow_schema::slug(folder));
    let defaults = Value::object([
        ("id", default_id.into()),
        ("title", folder.into()),
        ("name", folder.into()),
        ("kind", "skill".into()),
    ]);
    let mut keys = Value::of(module).into_object();
    keys.retain(|key, value| key != "content" && defaults.get(key) != Some(value));

    let mut files = vec![(format!("{folder}/{SKILL_FILE}"), File::new(skill.content.as_bytes()))];
    if !keys.is_empty() {
        files.push((
            format!("{folder}/{SKILL_SIDECAR}"),
            File::new(format!("{:#}\n", Value::Object(keys)).into_bytes()),
        ));
    }
    let supporting = skill.files.iter().map(|file| {
        (
            format!("{folder}/{}", file.path),
            File::new(file.bytes.clone()).with_executable(file.executable),
        )
    });
    files.extend(supporting);
    files
}
