//! The order of blocks, and the bytes between them.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use taskflow_compose::{IncludedFiles, Options, compose, compose_subagent};
use taskflow_resolve::Registry;
use taskflow_schema::{Agent, Harness, Hook, Include, Module, ModuleKind, Section};

use crate::{registry, role};

fn kinds() -> impl Strategy<Value = ModuleKind> {
    let section = (prop::option::of("#+ H"), prop::option::of("[a \n]{1,4}"), any::<bool>())
        .prop_filter("a section has text", |(heading, body, _)| heading.is_some() || body.is_some())
        .prop_map(|parts| {
            let mut section = Section::new("");
            (section.heading, section.body, section.continues) = parts;
            ModuleKind::from(section)
        });
    let include = "[ab]\\.md".prop_map(|path| Include::new(path.parse().unwrap()).into());
    prop_oneof![3 => section, 2 => include, 1 => Just(Hook::new("Stop", "true").into())]
}

/// The table of separators, as the manual gives it.
fn model(kinds: &[ModuleKind]) -> String {
    use ModuleKind::{Include, Section};
    let (mut text, mut previous) = (String::new(), None);
    for kind in kinds {
        let block = match kind {
            Include(include) => format!("@{}", include.path),
            Section(section) => {
                let parts = section.heading.iter().chain(&section.body);
                parts.cloned().collect::<Vec<_>>().join("\n\n")
            }
            _ => continue,
        };
        text += match (previous.replace(kind), kind) {
            (None, _) => "",
            (Some(Include(_)), Include(_)) => "\n",
            (Some(Section(before)), Section(next))
                if before.body.is_some() && next.heading.is_none() && next.continues =>
            {
                "\n"
            }
            _ => "\n\n",
        };
        text += &block;
    }
    previous.map_or(String::new(), |_| text.trim_end_matches('\n').to_owned() + "\n")
}

proptest! {
    #![proptest_config(Config {
        cases: 160, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn blocks_join_by_the_table(kinds in prop::collection::vec(kinds(), 1..10)) {
        let modules: Vec<_> = (kinds.iter().enumerate())
            .map(|(at, kind)| Module::new(format!("custom:{at}").parse().unwrap(), "M", kind.clone()))
            .collect();
        let mut agent = Agent::new("custom:a".parse()?, "A", modules.iter().map(|m| m.id.clone()));
        agent.baseline = false;
        let registry = Registry::builder().project(modules.into_iter().collect()).define(agent);

        let role = role(&registry.build()?, Options::default());
        prop_assert_eq!(role.text(), model(&kinds));
        for (block, text) in role.blocks() {
            let at: usize = block.sources[0].definition.as_str()["custom:".len()..].parse()?;
            let alone = model(&kinds[at..=at]);
            prop_assert_eq!(text.trim_end_matches('\n'), alone.trim_end_matches('\n'));
        }
    }
}

#[test]
fn each_block_has_its_place_and_its_source() {
    let agent =
        "---\nmodules: [protocol, self, custom:outer, custom:next, custom:last]\n---\nOwn\n";
    let registry = registry(&[
        ("agents/a.md", agent),
        ("modules/outer.md", "---\nkind: bundle\nmodules: [custom:inner, protocol]\n---\n"),
        ("modules/inner.md", "---\nkind: bundle\nmodules: [plain-language]\n---\n"),
        ("modules/next.md", "---\nkind: handover\nto: task-git\n---\n"),
        ("modules/last.md", "Last"),
        (
            "config.json",
            r#"{"version": 1, "extend": {"custom:a": ["scope-guard", "custom:last"]}}"#,
        ),
    ]);
    let role = role(&registry, Options::default());
    let lines = role.blocks().map(|(block, _)| {
        let source = &block.sources[0];
        format!("{:?} {} {:?} {:?}\n", block.kind, source.definition, source.reason, source.trail)
    });
    insta::assert_snapshot!(lines.collect::<String>(), @r#"
    Include module:security Baseline []
    Include module:enforcement Baseline []
    Include module:protocol Listed []
    Section agent:custom:a Listed []
    Section module:plain-language Listed ["custom:outer", "custom:inner"]
    Section module:scope-guard Extend []
    Handover module:custom:next Listed []
    Section module:custom:last Listed []
    "#);
}

#[test]
fn a_rule_inherits_nothing_and_a_target_leaves_text_out() {
    let registry = registry(&[
        ("agents/a.md", "---\ncommand: {as: rule}\nmodules: [custom:b]\n---\nFor all\n"),
        ("modules/b.md", "---\ntarget: cursor\n---\nFor Cursor\n"),
    ]);
    assert_eq!(role(&registry, Options::default()).text(), "For all\n");
    let cursor = Options::default().read_by(Harness::Cursor);
    assert_eq!(role(&registry, cursor).text(), "For all\n\nFor Cursor\n");
}

#[test]
fn a_path_that_claude_code_would_cut_short_is_quoted() {
    for (path, line) in [
        ("é.md", "@é.md\n"),
        ("my docs/a.md", "@\"my docs/a.md\"\n"),
        ("notes(1)", "@\"notes(1)\"\n"),
        ("ключ", "@\"ключ\"\n"),
    ] {
        let registry = registry(&[
            ("agents/a.md", "---\nbaseline: false\nmodules: [custom:b]\n---\n"),
            ("modules/b.md", &format!("---\nkind: include\nref: {path}\n---\n")),
        ]);
        assert_eq!(role(&registry, Options::default()).text(), line);
    }
}

#[test]
fn an_inlined_file_takes_the_place_of_its_line() {
    let registry = registry(&[
        ("agents/a.md", "---\nbaseline: false\nmodules: [custom:b, custom:c]\n---\n"),
        ("modules/b.md", "---\nkind: include\nref: b.md\n---\nShipped\n"),
        ("modules/c.md", "---\nkind: include\nref: c.md\n---\n"),
    ]);
    assert_eq!(role(&registry, Options::default()).text(), "@b.md\n@c.md\n");
    let files = IncludedFiles::from([("c.md".parse().unwrap(), "On disk\n\n".to_owned())]);
    assert_eq!(role(&registry, Options::default().inlining(&files)).text(), "Shipped\n\nOn disk\n");

    let (agent, none) = (registry.find_agent("a").unwrap(), IncludedFiles::new());
    let error = compose(&registry, agent, &Options::default().inlining(&none)).unwrap_err();
    assert_eq!(error.to_string(), "module `custom:c` includes `c.md`, which does not exist");
}

#[test]
fn a_subagent_is_its_content_and_then_its_modules() {
    let registry = registry(&[
        ("modules/a.md", "---\nkind: subagent\nmodules: [custom:b]\n---\nLook.\n"),
        ("modules/b.md", "Report.\n"),
    ]);
    let module = registry.find("a").unwrap().module().unwrap();
    let role = compose_subagent(&registry, module, &Options::default()).unwrap();
    assert_eq!(role.text(), "Look.\n\nReport.\n");
}
