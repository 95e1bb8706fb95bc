//! Drafts that an editor holds and has not saved.

use taskflow_project::Scaffold;
use taskflow_project::drafts::{DefinitionDraft, merge};

use crate::json;

#[test]
fn a_name_gives_the_id_that_the_command_line_gives() {
    for (name, id) in [
        ("Straße", Some("custom:strasse")),
        ("Обзор", Some("custom:obzor")),
        (" custom:House style ", Some("custom:house-style")),
        ("?!", None),
        ("README", None),
    ] {
        let draft = DefinitionDraft::blank(Scaffold::ALL[0], name).ok();
        assert_eq!(draft.as_ref().and_then(|it| it.definition.get("id")?.as_str()), id);
    }
}

#[test]
fn the_changes_of_both_sides_are_kept() {
    // The base, mine, theirs and the result. `AB` stands for an edge's two ends.
    for row in [
        "{'a':1,'b':1,'c':1} | {'a':2,'b':1} | {'a':3,'b':3,'c':1,'d':3} | {'a':2,'b':3,'d':3}",
        "{'a':1,'b':1} | {'b':2} | {'a':3} | {'b':2}",
        "{'x':1} | {'x':1.0} | {'x':2} | {'x':2}",
        "null | {'a':[1]} | {'a':[2],'b':2} | {'a':[1,2],'b':2}",
        "'old' | 'mine' | 'theirs' | 'mine'",
        "[1] | [1,2] | [1,3] | [1,2,3]",
        "[1,2] | [1,2,3] | [0,1,2] | [0,1,2,3]",
        "[1,2] | [0,1,2] | [1,3] | [0,1,3]",
        "[1,2,3] | [1,2,4,3] | [3,1,2] | [3,1,2,4]",
        "[1,2,3] | [3,2,1] | [1,4,3] | [3,1,4]",
        "[1] | [1,2] | [1,2,3] | [1,2,3]",
        "[1,1] | [1] | [1,1,2] | [1,2]",
        "[] | [{'id':1,'a':1}] | [{'id':1,'b':2}] | [{'id':1,'a':1,'b':2}]",
        "[{'id':1,'title':1}] | [{'id':2,'title':1}] | [{'id':1,'title':1,'a':3}] | [{'id':2,'title':1,'a':3}]",
        "[{AB,'on':1}] | [{AB,'on':2}] | [{AB,'on':1,'a':3}] | [{AB,'on':2,'a':3}]",
        "[{AB,'on':1},{AB,'on':2}] | [{AB,'on':2,'a':3}] | [{AB,'on':1},{AB,'on':2}] | [{AB,'on':2,'a':3}]",
        "[] | [{AB,'on':1}] | [{AB,'on':2}] | [{AB,'on':1},{AB,'on':2}]",
    ] {
        let sides: Vec<_> = row
            .replace("AB", "'from':'a','to':'b'")
            .replace('\'', "\"")
            .split('|')
            .map(json)
            .collect();
        assert_eq!(merge(&sides[0], &sides[1], &sides[2]), sides[3], "{row}");
    }
}
