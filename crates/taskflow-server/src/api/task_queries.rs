//! What the page reads about tasks, beyond their list.

use taskflow_page::{Documents, LiveAgent, Task};
use taskflow_project::Error;
use taskflow_project::tasks::TaskFilter;

use super::Call;
use crate::reply::Json;

/// It is read afresh, since no watcher sees the edit that makes a check's result stale.
pub(crate) fn task(Call { live, .. }: &Call, id: &str) -> Result<Json, Error> {
    let hidden_ids = live.pending()?.hidden_ids().clone();
    let report = live.workspace()?.tasks().show(hidden_ids.real(id))?;
    Ok(Json::of(&hidden_ids.shown(&Task::of(&report))))
}

pub(crate) fn agents(Call { live, .. }: &Call, _: &str) -> Result<Json, Error> {
    Ok(Json::of(&live.pending()?.hidden_ids().shown(&LiveAgent::all(&*live.workspace()?))))
}

pub(crate) fn stats(Call { live, now }: &Call, _: &str) -> Result<Json, Error> {
    Ok(Json::of(&live.hidden_ids().shown(&live.workspace()?.tasks().stats(now())?)))
}

pub(crate) fn documents(Call { live, .. }: &Call, id: &str) -> Result<Json, Error> {
    Ok(Json::of(&Documents::of(&*live.workspace()?, id, &live.hidden_ids())?))
}

/// The ids of the tasks that have `text` anywhere, in their documents too.
pub(crate) fn mentions(Call { live, .. }: &Call, text: &str) -> Result<Json, Error> {
    let mut filter = TaskFilter::default();
    filter.search = Some(text);
    let board = live.workspace()?.tasks().list_matching(&filter)?;
    let ids: Vec<_> = board.tasks.iter().map(|report| &report.task.id).collect();
    Ok(Json::of(&live.hidden_ids().shown(&ids)))
}

/// The id of the most urgent task that an agent can start.
pub(crate) fn next(Call { live, .. }: &Call, _: &str) -> Result<Json, Error> {
    let next = live.workspace()?.tasks().next(None)?;
    Ok(Json::of(&live.hidden_ids().shown(&next.report.task.id)))
}
