//! Reads the tasks that other tasks name, each once.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::contents::Contents;
use super::places::Store;
use crate::event::TaskKey;
use crate::state::{Family, History, Relative, Rules, Ties, cycle, in_cycles};

pub(crate) struct Relatives<'a> {
    store: &'a Store<'a>,
    rules: Rules<'a>,
    known: RefCell<BTreeMap<TaskKey, Option<Rc<Relative>>>>,
}

impl<'a> Relatives<'a> {
    pub(crate) fn new(store: &'a Store<'a>, rules: Rules<'a>) -> Self {
        Self { store, rules, known: RefCell::default() }
    }

    /// Takes the tasks in `contents`, so that they need not be read again.
    pub(super) fn learn(&self, contents: &Contents) {
        let tasks =
            contents.histories.iter().map(|it| (it.key.clone(), self.among(contents, &it.key)));
        self.known.borrow_mut().extend(tasks);
    }

    /// Goes on as if the task `key`, which need not exist yet, had these `ties`.
    pub(crate) fn suppose(&self, key: &TaskKey, ties: Ties) {
        if let Some((parent, mut found)) =
            ties.parent.as_ref().and_then(|it| Some((it, self.get(it)?)))
        {
            self.known.borrow_mut().remove(parent);
            Rc::make_mut(&mut found).ties.children.insert(key.clone());
            self.known.borrow_mut().insert(parent.clone(), Some(found));
        }
        let task = Relative { id: key.task.clone(), blocks: true, awaits_landing: false, ties };
        self.known.borrow_mut().insert(key.clone(), Some(task.into()));
    }

    pub(crate) fn of(&self, history: &History) -> Family {
        Family::of(&history.key, &history.ties(), &|key| self.get(key))
    }

    pub(crate) fn cycle(&self, key: &TaskKey) -> Option<Vec<TaskKey>> {
        cycle(key, &|key| self.get(key))
    }

    pub(super) fn in_cycles(&self, tasks: &[&TaskKey]) -> BTreeSet<TaskKey> {
        in_cycles(tasks, &|key| self.get(key))
    }

    pub(super) fn get(&self, key: &TaskKey) -> Option<Rc<Relative>> {
        let read = || self.among(&self.store.read(&key.task), key);
        self.known.borrow_mut().entry(key.clone()).or_insert_with(read).clone()
    }

    /// A task that this clone does not know may well be open, so it blocks.
    fn among(&self, contents: &Contents, key: &TaskKey) -> Option<Rc<Relative>> {
        let history = contents.histories.iter().find(|history| history.key == *key);
        let blocks = history.is_none_or(|history| self.rules.holds_up_others(history));
        (!history.is_some_and(History::is_removed)).then(|| {
            Rc::new(Relative {
                id: key.id_among(contents),
                blocks,
                awaits_landing: blocks && history.is_some_and(|it| self.rules.is_finished(it)),
                ties: history.map(History::ties).unwrap_or_default(),
            })
        })
    }
}
