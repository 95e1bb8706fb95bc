//! The manual's own commands, run as they are printed.
//!
//! A block below a line that is only a path in backticks is written to that path. In a `console`
//! block each `$` line runs, and must print the lines below it, where `...` stands for any lines.

use crate::sandbox::{Run, Sandbox};

const CARGO_RUN: &str = "cargo run --release -p taskflow-cli -- ";

fn page(name: &str) -> String {
    fs_err::read_to_string(format!("{}/../../{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Follows `pages` in one project, and gives the number of commands that ran.
fn follow(pages: &[&str]) -> usize {
    // A folder of its own, since a landing makes a worktree beside it.
    let (home, mut commands) = (Sandbox::empty(), 0);
    home.write(".gitconfig", "[user]\nname = lead\nemail = lead@example.com\n");
    fs_err::create_dir(home.path("project")).unwrap();
    for text in pages.iter().map(|name| page(name)) {
        let stretches: Vec<_> = text.split("\n```").collect();
        for [prose, block] in stretches.as_chunks().0 {
            let (language, body) = block.split_once('\n').unwrap();
            let caption = prose.trim_end().rsplit("\n\n").next().unwrap();
            let path = caption.strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
            if language == "console" {
                commands +=
                    format!("\n{body}").split("\n$ ").skip(1).map(|step| run(&home, step)).count();
            } else if let Some(path) = path.filter(|path| !path.contains('`')) {
                home.write(&format!("project/{path}"), &format!("{body}\n"));
            }
        }
    }
    commands
}

fn run(home: &Sandbox, step: &str) {
    let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
    // `browser-tests/getting-started.test.js` starts the server, and presses the page's buttons.
    if line == "taskflow ui" {
        return;
    }
    let run = Run::of(home.shell(line, home.root()).current_dir(home.path("project")), "");
    let code = line.split_once("# exits ").map_or(0, |(_, code)| code.parse().unwrap());
    let printed = run.stdout.clone() + &run.stderr;
    let [expected, printed] =
        [expected, &printed].map(|text| text.trim_end().lines().collect::<Vec<_>>());
    assert!(run.code == code && fits(&expected, &printed), "$ {step}\n\nbut:\n{run}");
}

fn fits(expected: &[&str], printed: &[&str]) -> bool {
    match expected.split_first() {
        None => printed.is_empty(),
        Some((&"...", rest)) => (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..])),
        Some((line, rest)) => printed.first() == Some(line) && fits(rest, &printed[1..]),
    }
}

#[test]
fn the_first_command_of_the_readme_makes_a_demo_outside_the_clone() {
    let readme = page("README.md");
    let arguments = readme.lines().find_map(|line| line.strip_prefix(CARGO_RUN)).unwrap();
    let folder = Sandbox::empty();
    folder.write("clone/README.md", "");
    assert!(
        folder
            .command(arguments)
            .current_dir(folder.path("clone"))
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(folder.names(), ["clone", "taskflow-demo"]);
    folder.ok("-C taskflow-demo check --strict");
}

#[test]
fn each_page_does_what_it_says() {
    assert_eq!(follow(&["README.md"]), 2);
    assert_eq!(follow(&["docs/getting-started.md"]), 21);
    assert_eq!(follow(&["docs/recipes.md"]), 24);
    assert_eq!(follow(&["docs/authoring.md"]), 3);
    assert_eq!(follow(&["docs/editing.md"]), 4);
    assert_eq!(follow(&["docs/mcp.md"]), 2);
    assert_eq!(follow(&["docs/permissions.md"]), 3);
    assert_eq!(follow(&["docs/tasks.md"]), 10);
    assert_eq!(follow(&["docs/personal.md"]), 3);
    assert_eq!(follow(&["docs/templates.md"]), 1);
    assert_eq!(follow(&["docs/sharing.md"]), 1);
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    let folder = format!("{}/../..", env!("CARGO_MANIFEST_DIR"));
    let names = fs_err::read_dir(format!("{folder}/docs")).unwrap();
    let names = names.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    for name in names.filter(|name| name.ends_with(".md")).chain(["README.md".to_owned()]) {
        let above = if name.starts_with("docs/") { "docs/" } else { "" };
        for link in page(&name).split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let path = if file.is_empty() { name.clone() } else { format!("{above}{file}") };
            let target = fs_err::read(format!("{folder}/{path}")).unwrap();
            let target = String::from_utf8_lossy(&target);
            let headings = target.lines().filter_map(|line| line.strip_prefix('#'));
            let mut anchors = headings.map(taskflow_project::schema::slug);
            assert!(anchor.is_empty() || anchors.any(|known| known == anchor), "{name}: {link}");
        }
    }
}
