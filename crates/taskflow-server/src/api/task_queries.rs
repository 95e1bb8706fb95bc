//! What the page reads about tasks, beyond their list.

use taskflow_project::Error;
use taskflow_project::schema::Value;
use taskflow_project::tasks::TaskFilter;
use taskflow_view::live::Documents;

use super::Call;
use crate::reply::Json;

/// A browser is slow to draw a longer diff.
const MAX_DIFF_BYTES: usize = 1 << 20;

pub(crate) fn stats(Call { live, now }: &Call, _: &str) -> Result<Json, Error> {
    Ok(Json::of(&live.hidden_ids().shown(&live.workspace()?.tasks().stats(now())?)))
}

pub(crate) fn documents(Call { live, .. }: &Call, id: &str) -> Result<Json, Error> {
    Ok(Json::of(&Documents::of(&*live.workspace()?, id, &live.hidden_ids())?))
}

pub(crate) fn branch(Call { live, .. }: &Call, id: &str) -> Result<Json, Error> {
    let hidden_ids = live.hidden_ids();
    let shown = live.workspace()?.tasks().branch_diff(hidden_ids.real(id))?.map(|found| {
        let whole = found.text.map(|text| hidden_ids.shown_text(&text));
        let start = whole.as_deref().map(|text| &text[..text.floor_char_boundary(MAX_DIFF_BYTES)]);
        Value::object([
            ("branch", hidden_ids.shown(&found.branch)),
            ("base", found.base.into()),
            ("diff", start.into()),
            ("isCut", (start != whole.as_deref()).into()),
        ])
    });
    Ok(Json::of(&shown))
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
