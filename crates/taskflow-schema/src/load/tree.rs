//! A folder of definitions: which of its files are definitions, skills, scripts or none of these.

use std::collections::{BTreeMap, HashMap};

use super::{Definitions, decode, extension, whole_file_error};
use crate::id::default_id;
use crate::{
    Code, Definition, DefinitionKind, Diagnostic, Module, ModuleKind, Object, Origin, ProjectPath,
    SourceFile, Threads, Value,
};

/// The file that makes a folder a skill.
pub const SKILL_FILE: &str = "SKILL.md";

/// The optional file in a skill's folder that holds its module keys (`id`, `title`, `target`).
pub const SKILL_SIDECAR: &str = ".taskflow.json";

impl Definitions {
    /// Adds what `files`, which are all that lies below `folder`, define. It parses on `threads`.
    pub fn read_folder(
        &mut self,
        threads: Threads,
        kind: DefinitionKind,
        folder: &ProjectPath,
        files: &[SourceFile],
    ) {
        let skill_files: HashMap<_, _> = files
            .iter()
            .filter(|file| is_skill(kind, file))
            .filter_map(|file| Some((file.path.folders().next()?, file)))
            .filter(|(skill, _)| *skill != folder.as_str())
            .collect();
        let is_hidden =
            |path: &str| path.get(folder.as_str().len()..).is_some_and(|rest| rest.contains("/."));

        let (first, mut loose) = (self.found.len(), Vec::new());
        let mut skills: BTreeMap<&str, Vec<&SourceFile>> = BTreeMap::new();
        for file in files {
            // The outermost skill owns everything below it, even another `SKILL.md`.
            match file.path.folders().filter(|above| skill_files.contains_key(above)).last() {
                Some(skill) if is_hidden(skill) => {}
                Some(skill) => skills.entry(skill).or_default().push(file),
                None if is_hidden(file.path.as_str()) => {}
                None => loose.push(file),
            }
        }
        self.read_each(threads, loose.len(), &|into, at| into.read_loose_file(kind, loose[at]));
        self.attach_scripts(first, files);
        let skills = Vec::from_iter(skills);
        self.read_each(threads, skills.len(), &|into, at| {
            let (skill, ref members) = skills[at];
            let name = skill.rsplit('/').next().unwrap_or(skill);
            if let Err(error) = into.read_skill(skill, name, skill_files[skill], members) {
                into.reject(kind, name, b"", error);
            }
        });
    }

    /// Adds what `read` makes of each index below `count`, in their order.
    fn read_each(
        &mut self,
        threads: Threads,
        count: usize,
        read: &(dyn Fn(&mut Self, usize) + Sync),
    ) {
        self.found.reserve(count);
        let parts = threads.map(0..count, |index| {
            // A definition is large, and a `Vec` would otherwise start with room for four.
            let mut part = Self { found: Vec::with_capacity(1), ..Self::default() };
            read(&mut part, index);
            part
        });
        parts.into_iter().for_each(|part| self.append(part));
    }

    fn read_loose_file(&mut self, kind: DefinitionKind, file: &SourceFile) {
        let problem =
            |code, message, help| whole_file_error(code, file.path.as_str(), message, help);
        match extension(file.path.as_path()).as_str() {
            _ if is_skill(kind, file) => {
                let help = "Move it into a folder that is named after the skill.";
                let message = "this skill has no folder";
                self.problems.push(problem(Code::InvalidDefinition, message, help));
            }
            _ if file.path.file_name().eq_ignore_ascii_case("README.md") => {}
            "json" | "md" => self.read_file(kind, file.path.as_str(), &file.bytes),
            "jsonc" | "json5" | "yaml" | "yml" | "toml" | "markdown" | "mdc" | "mdx" | "txt" => {
                let help =
                    "Definitions are `.json` or `.md` files: rename it, or move it elsewhere.";
                let ignored = problem(Code::IgnoredFile, "this file is not read", help);
                self.problems.push(ignored.into_warning());
            }
            // Anything else may be a hook's script.
            _ => {}
        }
    }

    fn read_skill(
        &mut self,
        folder: &str,
        name: &str,
        main: &SourceFile,
        members: &[&SourceFile],
    ) -> Result<(), Diagnostic> {
        let source = decode(main.path.as_str(), &main.bytes)?;
        let (mut fields, mut origin) = (Object::new(), source.origin());
        let mut files = Vec::new();
        for member in members.iter().filter(|member| member.path != main.path) {
            let Some(path) = member.path.below(folder) else { continue };
            if path == SKILL_SIDECAR {
                let sidecar = decode(member.path.as_str(), &member.bytes)?;
                let Value::Object(keys) = sidecar.json()? else {
                    let (file, message) = (sidecar.file(), "expected an object");
                    let help = "Write keys and values between `{` and `}`.";
                    return Err(whole_file_error(Code::InvalidValue, file, message, help));
                };
                (fields, origin) = (keys, sidecar.origin());
            } else {
                files.push(SourceFile { path, ..SourceFile::clone(member) });
            }
        }
        for (key, value) in [("id", default_id(name).as_str()), ("title", name), ("name", name)] {
            fields.entry(key.to_owned()).or_insert(value.into());
        }
        fields.insert("kind".to_owned(), "skill".into());
        fields.insert("content".to_owned(), source.text().into());

        let index = self.found.len();
        self.read_value(DefinitionKind::Module, &Value::Object(fields), origin);
        if let Some((Definition::Module(Module { kind: ModuleKind::Skill(skill), .. }), _)) =
            self.found.get_mut(index)
        {
            skill.files = files;
        }
        Ok(())
    }

    /// Reads each script's `file` into its `content`, for the definitions from `first` on.
    fn attach_scripts(&mut self, first: usize, files: &[SourceFile]) {
        let by_path: HashMap<_, _> = files.iter().map(|file| (file.path.as_str(), file)).collect();
        for (definition, origin) in &mut self.found[first..] {
            if let Definition::Module(Module { kind: ModuleKind::Hook(hook), .. }) = definition
                && let Some(script) = &mut hook.script
                && script.content.is_none()
                && let Some(file) = script.file.take()
            {
                let text = read_script(&file, origin, &by_path);
                script.content =
                    Some(text.map_err(|error| self.problems.push(error)).unwrap_or_default());
            }
        }
    }
}

fn is_skill(kind: DefinitionKind, file: &SourceFile) -> bool {
    kind == DefinitionKind::Module && file.path.file_name().eq_ignore_ascii_case(SKILL_FILE)
}

fn read_script(
    file: &ProjectPath,
    origin: &Origin,
    files: &HashMap<&str, &SourceFile>,
) -> Result<String, Diagnostic> {
    let folder = origin.file().and_then(|path| path.rsplit_once('/')).unwrap_or_default().0;
    let path = format!("{folder}/{file}");
    let script = files.get(path.as_str()).ok_or_else(|| {
        Diagnostic::error(Code::MissingFile, format!("the script `{path}` does not exist"))
            .at(origin.locate("script/file"))
            .help("Put the script beside this definition, or correct `file`.")
    })?;
    // A carriage return after `#!/bin/sh` stops a script from starting.
    Ok(decode(&path, &script.bytes)?.text_with_lf())
}
