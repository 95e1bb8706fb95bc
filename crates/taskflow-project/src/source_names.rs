//! Names of source files that would keep a teammate on another system from checking them out.

use std::collections::HashMap;

use taskflow_fs::Listed;
use taskflow_schema::portable_names::{folded, windows_refuses};
use taskflow_schema::{Code, Diagnostic, ProjectPath};

use crate::tree::start_of;

/// One warning for each file or folder that Windows refuses, or that macOS takes for another.
pub(crate) fn unportable(listed: &[Listed]) -> Vec<Diagnostic> {
    let mut spellings: HashMap<String, Vec<&str>> = HashMap::with_capacity(listed.len());
    let mut warnings = Vec::new();
    for Listed { path: file, .. } in listed {
        for path in [file.as_str()].into_iter().chain(file.folders()) {
            let same_when_folded = spellings.entry(folded(path)).or_default();
            if same_when_folded.contains(&path) {
                break;
            }
            let twin = same_when_folded.iter().find(|twin| folder_of(twin) == folder_of(path));
            if let Some(twin) = twin {
                let message = format!("`{path}` and `{twin}` are the same name on macOS");
                warnings.push(warning(file, message));
            } else if path.rsplit('/').next().is_some_and(windows_refuses) {
                warnings.push(warning(file, format!("Windows cannot check out `{path}`")));
            }
            same_when_folded.push(path);
        }
    }
    warnings
}

fn folder_of(path: &str) -> Option<&str> {
    path.rsplit_once('/').map(|(folder, _)| folder)
}

fn warning(file: &ProjectPath, message: String) -> Diagnostic {
    Diagnostic::warning(Code::UnportableName, message)
        .at(start_of(file))
        .help("Rename it. A definition keeps its id if the file states it with `id`.")
}
