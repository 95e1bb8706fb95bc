//! Masks the secrets in a diff that git has printed, and leaves every line and sign in its place.

use taskflow_schema::secrets::{Comparison, FileKind};

const FILE_START: &str = "diff --git ";

/// Masks `diff`. `whole` is the same diff with each file as its context, because the key that makes
/// a value secret may be far from the changed line.
pub(super) fn masked(diff: &str, whole: &str, kind_of: &dyn Fn(&str) -> FileKind) -> String {
    let mut shown = String::with_capacity(diff.len());
    for (file, whole) in files(diff).zip(files(whole)) {
        let [old, new] = [("--- ", '-'), ("+++ ", '+')].map(|(label, sign)| {
            let path = whole.lines().find_map(|line| line.strip_prefix(label)).unwrap_or_default();
            let path = path.trim_matches(['"', '\t']).split_once('/').unwrap_or_default().1;
            let lines = whole.split_inclusive('\n').skip_while(|line| !line.starts_with("@@"));
            let text: String = lines.filter_map(|line| content(line, sign)).collect();
            kind_of(path).read(&text)
        });
        if old.secrets().chain(new.secrets()).next().is_none() {
            shown += file;
        } else {
            mask_file(file, &Comparison::new(old, new), &mut shown);
        }
    }
    shown
}

fn files(mut diff: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = diff.find(&format!("\n{FILE_START}")).map_or(diff.len(), |at| at + 1);
        let file;
        (file, diff) = diff.split_at(end);
        (!file.is_empty()).then_some(file)
    })
}

/// The text of a hunk's `line`, if the side with this `sign` has it.
fn content(line: &str, sign: char) -> Option<&str> {
    // With `diff.suppressBlankEmpty`, an empty line has no sign.
    line.strip_prefix([' ', sign]).or(Some(line).filter(|line| *line == "\n"))
}

fn mask_file(file: &str, comparison: &Comparison, shown: &mut String) {
    let mut next = None;
    for line in file.split_inclusive('\n') {
        if let Some((ranges, _)) = line.strip_prefix("@@ ").and_then(|it| it.split_once(" @@")) {
            // What git puts after the ranges is a line of the file, which may hold a secret.
            *shown += &format!("@@ {ranges} @@\n");
            next = ranges.split_once(' ').map(|(old, new)| [old, new].map(first_line));
        } else if let Some([old, new]) = &mut next
            && !line.starts_with('\\')
        {
            let [old, new] = [(old, '-'), (new, '+')].map(|(number, sign)| {
                content(line, sign).map(|_| std::mem::replace(number, *number + 1))
            });
            shown.extend(line.chars().next().filter(|sign| *sign != '\n'));
            *shown += &comparison.shown_line(old, new);
        } else {
            *shown += line;
        }
    }
}

/// The first line of a range such as `-12,7`, counted from 0.
fn first_line(range: &str) -> usize {
    let number = range.trim_start_matches(['-', '+']).split(',').next().unwrap_or_default();
    number.parse::<usize>().unwrap_or_default().saturating_sub(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_change_shows_and_no_secret() {
        let head =
            |path: &str| format!("diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n");
        let workflow =
            head("ci.yml") + "@@ -1,2 +1,2 @@\n env:\n-  SKIP_TESTS: 0\n+  SKIP_TESTS: 1\n";
        let server = head(".codex/config.toml");
        let whole = "@@ -1,4 +1,4 @@\n [mcp_servers.a.env]\n A = 'one'\n B = 'two'\n-C = 'old'\n+C = 'new'\n";
        let short = "@@ -3,2 +3,2 @@ A = 'one'\n B = 'two'\n-C = 'old'\n+C = 'new'\n";
        let dotenv = head(".env") + "@@ -0,0 +1 @@\n+DB=three\n\\ No newline at end of file\n";
        let diff = |hunk: &str| format!("{workflow}{server}{hunk}{dotenv}");
        assert_eq!(
            masked(&diff(short), &diff(whole), &FileKind::of),
            diff("@@ -3,2 +3,2 @@\n B = '***'\n-C = '***'\n+C = '***(changed)'\n")
                .replace("three", "***")
        );
    }
}
