//! Adding to any JSON object gives valid JSON, and taking the addition away gives back every byte.

#![no_main]

use taskflow_syntax::JsonEditor;
use taskflow_schema::{Source, Value};

const NEW: &str = "added by the fuzzer";

fn edited(text: &str, edit: impl FnOnce(&mut JsonEditor)) -> String {
    let mut editor = JsonEditor::parse(&Source::new("a.json", text)).unwrap();
    edit(&mut editor);
    editor.to_string()
}

fn value(text: &str) -> Value {
    Source::new("a.json", text).json().unwrap()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(editor) = JsonEditor::parse(&Source::new("a.json", text)) else { return };
    assert_eq!(editor.to_string(), text);
    if text.trim().is_empty() || text.contains(NEW) {
        return;
    }
    let new = Value::object([("list", Value::from_iter([NEW]))]);
    let add_member = |at: &[&str]| {
        let added = edited(text, |json| json.set(at, NEW, &new).unwrap());
        let holder = at.iter().fold(value(&added), |value, key| value.get(key).unwrap().clone());
        assert_eq!(holder.get(NEW), Some(&new));
        assert_eq!(edited(&added, |json| json.remove(at, NEW)), text);
    };
    add_member(&[]);

    let members = value(text).into_object();
    for (key, member) in members.iter().take(4) {
        match member {
            Value::Object(_) => add_member(&[key]),
            Value::Array(_) => {
                let added = edited(text, |json| json.push(&[key], &new).unwrap());
                assert_eq!(edited(&added, |json| json.retain(&[key], |item| *item != new)), text);
            }
            _ => {}
        }
        let mut others = members.clone();
        others.shift_remove(key);
        assert_eq!(value(&edited(text, |json| json.remove(&[], key))).into_object(), others);
    }
});
