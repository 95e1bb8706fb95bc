//! Turns rows into a backlog: finds what each mention names, and drops what is finished.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use indexmap::IndexSet;
use taskflow_schema::{Code, Diagnostic, Diagnostics, did_you_mean};

use crate::field::shown;
use crate::items::{Backlog, Item, Reference};
use crate::order::{self, Edge, Family, Ties};
use crate::report::{Loss, Report};
use crate::row::{Absent, Mention, Row, Standing, Tie};

/// Each suggestion compares a name with every row, so only the first few errors get one.
const MAX_SUGGESTIONS: usize = 20;
/// How many rows of a long cycle a message names.
const MAX_CYCLE_SHOWN: usize = 10;

/// What to do with a row that comes after its own ancestor or descendant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kinship {
    /// It is a cycle like any other.
    Refuse,
    /// In other tools it is a habit and no deadlock.
    Drop,
}

/// What a name stands for.
#[derive(Debug, Clone, Copy)]
enum Target {
    /// An index among the open rows.
    Open(usize),
    LeftOut,
    Ambiguous,
}

pub(crate) fn backlog(
    rows: Vec<Row>,
    kinship: Kinship,
    mut report: Report,
) -> Result<Backlog, Diagnostics> {
    let targets = targets(&rows, &mut report);
    // A row that could not be read would make each mention of it look like a mistake.
    report.check()?;
    let rows: Vec<_> = rows.into_iter().filter(|row| row.standing == Standing::Open).collect();
    let mut ties = ties(&rows, &targets, &mut report);
    if kinship == Kinship::Drop {
        drop_kin(&mut ties, &mut report);
    }
    report.check()?;
    let order = order::sorted(&ties).map_err(|cycle| cycle_error(&cycle, &rows))?;

    let mut position = vec![0; rows.len()];
    for (new, old) in order.iter().enumerate() {
        position[*old] = new;
    }
    let items = order.iter().map(|index| item(&rows[*index], &ties[*index], &targets, &position));
    Ok(Backlog { items: items.collect(), warnings: report.into_warnings() })
}

fn targets(rows: &[Row], report: &mut Report) -> HashMap<String, Target> {
    let mut targets = HashMap::new();
    let mut aliases = HashMap::new();
    let mut firsts = HashMap::<&str, &Row>::new();
    let mut open = 0;
    for row in rows {
        report.next_row();
        if row.standing != Standing::Archived {
            match firsts.entry(&row.key) {
                Entry::Occupied(first) => report.push(duplicate_error(row, first.get())),
                Entry::Vacant(entry) => drop(entry.insert(row)),
            }
        }
        if row.standing == Standing::Open {
            targets.insert(row.key.clone(), Target::Open(open));
            if let Some(alias) = &row.alias {
                let entry = aliases.entry(alias.clone());
                entry.and_modify(|it| *it = Target::Ambiguous).or_insert(Target::Open(open));
            }
            open += 1;
        } else {
            targets.entry(row.key.clone()).or_insert(Target::LeftOut);
            let is_work = row.standing != Standing::NotWork;
            report.lose(if is_work { Loss::Finished } else { Loss::NotWork }, &row.site);
        }
    }
    aliases.extend(targets);
    aliases
}

fn ties<'a>(
    rows: &'a [Row],
    targets: &HashMap<String, Target>,
    report: &mut Report,
) -> Vec<Ties<'a>> {
    let mut ties = vec![Ties::default(); rows.len()];
    let mut unknown = 0;
    for (index, row) in rows.iter().enumerate() {
        report.next_row();
        for mention in &row.mentions {
            let site = &mention.site;
            match (targets.get(&mention.key), &mention.if_absent) {
                (Some(Target::Open(other)), _) => {
                    let (from, to) = match mention.tie {
                        Tie::Parent | Tie::Predecessor => (index, *other),
                        Tie::Child | Tie::Successor => (*other, index),
                    };
                    let edge = Edge { to, site };
                    if !is_family(mention) {
                        ties[from].after.push(edge);
                    } else if ties[from].parent.get_or_insert(edge).to != to {
                        report.lose(Loss::FurtherParent, site);
                    }
                }
                (Some(Target::Ambiguous), _) => {
                    let message = format!("`{}` fits several titles", shown(&mention.key));
                    let help = "Give the row that you mean an `id`, and use that.";
                    report.push(site.error(Code::AmbiguousTask, message, help));
                }
                (Some(Target::LeftOut), _) | (None, Absent::Finished | Absent::Task(_)) => {}
                (None, Absent::Outside) if is_family(mention) => {
                    report.lose(Loss::OutsideParent, site);
                }
                (None, Absent::Outside) => report.lose(Loss::OutsideDependency, site),
                (None, Absent::Mistake) => {
                    unknown += 1;
                    let candidates = if unknown <= MAX_SUGGESTIONS { rows } else { &[] };
                    report.push(unknown_error(mention, &row.key, candidates));
                }
            }
        }
    }
    ties
}

fn is_family(mention: &Mention) -> bool {
    matches!(mention.tie, Tie::Parent | Tie::Child)
}

fn drop_kin(ties: &mut [Ties<'_>], report: &mut Report) {
    let family = Family::of(ties);
    for (index, ties) in ties.iter_mut().enumerate() {
        report.next_row();
        ties.after.retain(|edge| {
            let loss = if family.is_above(edge.to, index) {
                Loss::AfterAncestor
            } else if family.is_above(index, edge.to) {
                Loss::AfterDescendant
            } else {
                return true;
            };
            report.lose(loss, edge.site);
            false
        });
    }
}

fn item(row: &Row, ties: &Ties<'_>, targets: &HashMap<String, Target>, position: &[usize]) -> Item {
    let tasks = |tie| {
        let mentions = row.mentions.iter().filter(move |mention| mention.tie == tie);
        mentions.filter_map(|mention| match &mention.if_absent {
            Absent::Task(name) if !targets.contains_key(&mention.key) => Some(name.clone()),
            _ => None,
        })
    };
    let parent = ties.parent.map(|edge| Reference::Item(position[edge.to]));
    let items: IndexSet<_> = ties.after.iter().map(|edge| position[edge.to]).collect();
    let names: IndexSet<_> = tasks(Tie::Predecessor).collect();
    let after =
        items.into_iter().map(Reference::Item).chain(names.into_iter().map(Reference::Task));
    Item {
        place: row.site.location(),
        parent: parent.or_else(|| tasks(Tie::Parent).next().map(Reference::Task)),
        after: after.collect(),
        ..row.item.clone()
    }
}

fn duplicate_error(row: &Row, first: &Row) -> Diagnostic {
    let place =
        first.site.location().map(|place| format!(", first at {place}")).unwrap_or_default();
    let message = format!("`{}` is given twice{place}", shown(&row.key));
    row.site.error(
        Code::DuplicateId,
        message,
        "Delete one of the two, or give it an id of its own.",
    )
}

fn unknown_error(mention: &Mention, own_key: &str, rows: &[Row]) -> Diagnostic {
    let what = if is_family(mention) { "parent" } else { "dependency" };
    let message = format!("the {what} `{}` is not in the backlog", shown(&mention.key));
    // Ids are counted up, so a near miss is a guess and the other ways out are named too.
    let others = rows.iter().map(|row| &row.key).filter(|key| *key != own_key);
    let guess = did_you_mean(&mention.key, others, "");
    let help = format!("{} Add that task to the input, or delete the {what}.", shown(&guess));
    mention.site.error(Code::UnknownTask, message, help.trim_start())
}

fn cycle_error(cycle: &[Edge<'_>], rows: &[Row]) -> Diagnostic {
    let mut path: Vec<_> = cycle.last().into_iter().chain(cycle).map(|edge| edge.to).collect();
    path.dedup();
    if path.len() == 1 {
        path.push(path[0]);
    }
    let mut names: Vec<_> = path.iter().map(|index| shown(&rows[*index].key)).collect();
    if names.len() > MAX_CYCLE_SHOWN + 2 {
        let hidden = MAX_CYCLE_SHOWN..names.len() - 1;
        names.splice(hidden.clone(), [format!("({} more)", hidden.len())]);
    }
    let message = format!("tasks would wait for each other: {}", names.join(" -> "));
    let help = "A parent waits for its children, and a child for all that its parent comes after. \
                Delete one dependency or parent on this path.";
    let place = cycle.first().and_then(|edge| edge.site.location());
    Diagnostic::error(Code::TaskCycle, message).at(place).help(help)
}
