//! Drafts that an editor holds and has not saved.

use taskflow_project::drafts::{DefinitionDraft, Keep, SkillText, merge};
use taskflow_project::schema::Value;
use taskflow_project::{Edit, Scaffold};

use crate::{Scratch, code, json, patch};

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
        "{'a':1,'b':1,'c':1} | {'a':2,'b':1} | {'a':1,'b':3,'c':1,'d':3} | {'a':2,'b':3,'d':3}",
        "[1,2,3,4] | [2,1,3,4] | [1,2,4,3] | [2,1,4,3]",
        "{'x':1} | {'x':1.0} | {'x':2} | {'x':2}",
        "null | {'a':[1]} | {'a':[2],'b':2} | {'a':[1,2],'b':2}",
        r"'a\n\nb' | 'a\n\nb\n\nc' | 'A\n\nB' | 'A\n\nB\n\nc'",
        r"'a\nb\n' | 'A\nb\n' | 'a\nB\n' | 'A\nB\n'",
        "[{AB}] | [{'from':'a','to':'c'}] | [{AB,'x':1}] | [{'from':'a','to':'c','x':1}]",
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
        "[{AB,'on':1}] | [{'from':'a','to':'s','on':2}] | [{AB,'on':1,'x':3}] | [{'from':'a','to':'s','on':2,'x':3}]",
        "[] | [{AB,'on':1}] | [{AB,'on':2}] | [{AB,'on':1},{AB,'on':2}]",
    ] {
        let sides = cells(row);
        let merged = merge(&sides[0], &sides[1], &sides[2], &[]);
        assert_eq!((&merged.value, merged.conflicts), (&sides[3], Vec::new()), "{row}");
    }
}

fn cells(row: &str) -> Vec<Value> {
    row.replace("AB", "'from':'a','to':'b'").replace('\'', "\"").split('|').map(json).collect()
}

#[test]
fn a_conflict_is_named_and_settled_as_chosen() {
    // The base, mine, theirs, the place, and for prose the result of keeping both.
    for row in [
        "{'title':'a'} | {'title':'b'} | {'title':'c'} | ['title']",
        "{'a':1} | {} | {'a':2} | ['a']",
        "[{AB,'on':1}] | [{AB,'on':2}] | [] | ['a → b']",
        "[{'id':'s','a':1}] | [{'id':'s','a':2}] | [{'id':'s','a':3}] | ['s','a']",
        "[1,2,3] | [2,1,3] | [1,3,2] | ['order']",
        "{'args':['-p','1']} | {'args':['-p','2']} | {'args':['-p','3']} | ['args']",
        r"'a' | 'a\n\nb' | 'a\n\nc' | ['line 2'] | 'a\n\nb\n\nc'",
        r"null | {'body':'a\nb'} | {'body':'a\nc'} | ['body','line 2'] | {'body':'a\nb\nc'}",
    ] {
        let [base, mine, theirs, place, both @ ..] = &cells(row)[..] else { panic!("{row}") };
        let settled = |keep| merge(base, mine, theirs, &[keep]);
        let [conflict] = &settled(Keep::Mine).conflicts[..] else { panic!("{row}") };
        assert_eq!(
            (&Value::of(&conflict.place), conflict.can_keep_both),
            (place, !both.is_empty())
        );
        let results = [Keep::Mine, Keep::Theirs, Keep::Both].map(|keep| settled(keep).value);
        assert_eq!(results.each_ref(), [mine, theirs, both.first().unwrap_or(mine)], "{row}");
    }
}

const FILE: &str = ".taskflow/modules/db.json";

fn server(title: &str, command: &str, token: &str) -> String {
    format!(
        "{{\"id\": \"custom:db\", \"kind\": \"mcp-server\", \"name\": \"db\",\n\
         \"title\": \"{title}\",\n\"config\": {{\"command\": \"{command}\",\n\
         \"args\": [\"--token\", \"{token}\"]}}}}\n"
    )
}

#[test]
fn a_merge_keeps_the_secret_that_the_file_has_now() {
    for is_source in [true, false] {
        let project = Scratch::with(&[("modules/db.json", &server("DB", "old-db", "hunter22"))]);
        let shown = || match is_source {
            true => project.workspace().source_text(FILE).unwrap().text.into(),
            false => project.workspace().show("db").unwrap().definition,
        };
        let base: Value = shown();
        let mine = base.map_text(&mut |text| text.replace("old-db", "sql"));
        project.write("modules/db.json", server("Theirs", "old-db", "rotated33"));
        let merged = merge(&base, &mine, &shown(), &[]).value;
        assert!(merged.to_string().contains("***"));
        let edit = match merged.get("config") {
            Some(new) => {
                patch("db", &format!(r#"[{{"op":"add","path":"/config","value":{new}}}]"#))
            }
            None => Edit::replace_text(FILE, merged.to_text()),
        };
        project.editor().edit(&[edit]).unwrap();
        assert_eq!(project.read("modules/db.json"), server("Theirs", "sql", "rotated33"));
    }
}

#[test]
fn the_mask_of_a_secret_that_has_left_the_file_is_not_written() {
    let project = Scratch::with(&[("modules/db.json", &server("DB", "db", "${TOKEN}"))]);
    let edit = Edit::replace_text(FILE, server("DB", "db", "***"));
    assert_eq!(code(project.editor().edit(&[edit])), "masked-value");
}

#[test]
fn a_description_reaches_the_frontmatter_of_a_skill() {
    for (old, new) in [
        (
            "---\nname: a # b\ndescription: Old\n---\nDo\n",
            "---\nname: a # b\ndescription: New\n---\nDo\n",
        ),
        (
            "\u{feff}---\r\nname: a\r\n---\r\nDo",
            "\u{feff}---\r\nname: a\r\ndescription: New\r\n---\r\nDo",
        ),
        ("---\ndescription: Use: often\n---\nDo\n", "---\ndescription: New\n---\nDo\n"),
        ("Do\n", "---\ndescription: New\n---\nDo\n"),
    ] {
        let set = |text: &str| {
            let keys = Value::object([("description", text.into())]).into_object();
            SkillText::with_keys(old, keys).unwrap().content
        };
        let read = |text: &str| SkillText::with_keys(text, Default::default()).unwrap();
        assert_eq!((set("New").as_str(), read(old).content.as_str()), (new, old));
        assert_eq!(read(&set("a: \"b\" #c ")).description, "a: \"b\" #c ");
    }
}
