//! Files that the loader must take or refuse. The JSON Schemas are held to the same ones.

use serde_json::Value;
use taskflow_schema::{Config, PackManifest, Source};

/// A format's name and a file, with the code of the one error that it earns, if any.
pub(crate) type Sample = (String, Value, Option<String>);

pub(crate) fn samples() -> Vec<Sample> {
    serde_json::from_str(include_str!("samples.json")).unwrap()
}

#[test]
fn the_loader_judges_each_sample() {
    for (format, file, code) in samples() {
        let text = file.to_string();
        let problems = match format.as_str() {
            "config" => Config::read(&Source::new("config.json", &text))
                .err()
                .into_iter()
                .flatten()
                .collect(),
            "pack" => PackManifest::read(&Source::new("pack.json", &text))
                .err()
                .into_iter()
                .flatten()
                .collect(),
            _ => crate::problems(&[(&format!("{format}s/sample.json"), &text)]),
        };
        let codes: Vec<_> = problems.iter().map(|problem| problem.code.as_str()).collect();
        assert_eq!(codes, code.as_slice(), "{text}");
    }
}
