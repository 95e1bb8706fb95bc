//! Task files on the disk, one folder each.

use taskflow_fs::{File, Reader, Transaction};
use taskflow_schema::{
    Diagnostic, Diagnostics, Object, ProjectPath, TaskId, Value, limits, near_miss,
};

use crate::{Task, TaskError};

const FOLDER: &str = ".taskflow/tasks";

/// A task as it was read.
pub(crate) struct Stored {
    pub(crate) task: Task,
    file: Option<File>,
    /// Everything in the file, so that `x-` keys survive a rewrite.
    members: Object,
}

pub(crate) fn folder_of(id: &TaskId) -> ProjectPath {
    ProjectPath::literal(FOLDER).join(id).expect("a task id is a path segment")
}

pub(crate) fn path_of(id: &TaskId) -> ProjectPath {
    folder_of(id).join("task.json").expect("the name is a path segment")
}

/// The id of each folder that may hold a task, or why its name is none.
pub(crate) fn ids(reader: &Reader<'_>) -> Result<Vec<Result<TaskId, Diagnostic>>, TaskError> {
    let paths = reader.list(&ProjectPath::literal(FOLDER))?.into_iter().flatten();
    let folders = paths.filter(|path| !reader.resolve(path).is_ok_and(|found| !found.is_folder()));
    let ids = folders.filter(|path| !path.file_name().starts_with('.')).map(|path| {
        path.file_name().parse().map_err(|_| {
            Diagnostic::error("invalid-value", format!("the name of `{path}` is not a task id"))
                .help("Rename it with lower-case letters, digits and hyphens.")
        })
    });
    Ok(ids.collect())
}

impl Stored {
    pub(crate) fn new(task: Task) -> Self {
        Self { task, file: None, members: Object::new() }
    }

    /// Reads one task, and lists the others only to suggest a near miss.
    pub(crate) fn find(reader: &Reader<'_>, name: &str) -> Result<Self, TaskError> {
        if let Some(stored) =
            name.parse().ok().map(|id| Self::read(reader, &id)).transpose()?.flatten()
        {
            return Ok(stored);
        }
        let others: Vec<_> = ids(reader)?.into_iter().flatten().filter(|id| *id != name).collect();
        let longer = || others.iter().find(|id| !name.is_empty() && id.as_str().starts_with(name));
        Err(TaskError::Unknown {
            name: name.to_owned(),
            suggestion: near_miss(name, &others).or_else(longer).cloned(),
        })
    }

    pub(crate) fn read(reader: &Reader<'_>, id: &TaskId) -> Result<Option<Self>, Diagnostics> {
        let Some((file, source)) = reader.read_text(&path_of(id), limits::DEFINITION_BYTES)? else {
            return Ok(None);
        };
        let value = source.json()?;
        let task: Task = source.origin().read_versioned(&value, crate::task::VERSION)?;
        // The folder decides, so a task can be renamed by moving it.
        Ok(Some(Self {
            task: Task { id: id.clone(), ..task },
            file: Some(file),
            members: value.into_object(),
        }))
    }

    pub(crate) fn save(&self, reader: &Reader<'_>) -> Result<Transaction, TaskError> {
        let (mut members, mut fresh) = (self.members.clone(), Value::of(&self.task).into_object());
        if let (Some(Value::Array(old)), Some(Value::Array(new))) =
            (members.get("history"), fresh.get_mut("history"))
        {
            new.splice(..old.len(), old.iter().cloned());
        }
        members.extend(fresh);
        let bytes = format!("{:#}\n", Value::Object(members)).into_bytes();
        if bytes.len() as u64 > limits::DEFINITION_BYTES {
            let message = format!(
                "the task's file would be over the limit of {} MiB",
                limits::DEFINITION_BYTES >> 20
            );
            return Err(Diagnostic::error("limit", message)
                .help("Put long text in a Markdown file in the task's folder.")
                .into());
        }

        let file = match &self.file {
            Some(old) => old.with_bytes(bytes),
            None => File::new(bytes),
        };
        let mut transaction = Transaction::default();
        transaction.write_durably(
            reader.resolve(&path_of(&self.task.id))?.path().clone(),
            self.file.clone(),
            file,
        );
        Ok(transaction)
    }
}
