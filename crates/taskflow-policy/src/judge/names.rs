//! Compares the names of tools and hosts.

use percent_encoding::percent_decode_str;

use crate::call::{Call, Subject};
use crate::rule::{Effect, Rule};

/// Whether `text` matches `pattern`, in which `*` stands for any text. It takes linear time.
pub(super) fn wildcard(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    let after = |text, piece| Some(str::split_once(text, piece)?.1);
    between.and_then(|text| middle.split('*').try_fold(text, after)).is_some()
}

/// Whether the tool that `rule` names is, or includes, that of `call`.
pub(super) fn is_about_tool(rule: &Rule, call: &Call) -> bool {
    let (named, tool) = (rule.text.tool(), call.tool.as_str());
    if let Some(named) = named.strip_prefix("mcp__") {
        // Harnesses respell `-` and `.` in these names.
        let alike = |name: &str| name.replace(['-', '.', '/'], "_");
        let (server, own) = named.split_once("__").unwrap_or((named, "*"));
        return match (&call.subject, tool.strip_prefix("mcp__")) {
            (Subject::ToolOfServer, _) => {
                wildcard(&alike(&format!("{server}_{own}")), &alike(tool))
            }
            (Subject::ToolOfSomeServer, _) => (server == "*" || own != "*") && wildcard(own, tool),
            (_, Some(tool)) => wildcard(&alike(&format!("{server}__{own}")), &alike(tool)),
            _ => false,
        };
    }
    match (named, tool) {
        ("Agent" | "Task", "Agent" | "Task") => true,
        ("Edit", "Write" | "MultiEdit" | "NotebookEdit") => true,
        ("Read", "Grep") => rule.effect != Effect::Allow,
        _ => wildcard(named, tool),
    }
}

/// The host's name in `url`, as it is looked up.
pub(super) fn host(url: &str) -> String {
    let url = url.trim();
    let scheme = url.split_once(':').filter(|(scheme, rest)| {
        rest.starts_with("//") || ["http", "https"].iter().any(|it| scheme.eq_ignore_ascii_case(it))
    });
    let rest = scheme.map_or(url, |(_, rest)| rest).trim_start_matches(['/', '\\']);
    let authority = rest.split(['/', '\\', '?', '#']).next().unwrap_or_default();
    let host = authority.rsplit('@').next().unwrap_or_default();
    let host =
        host.rsplit_once(':').filter(|(_, port)| !port.contains(']')).map_or(host, |it| it.0);
    percent_decode_str(host).decode_utf8_lossy().trim_end_matches('.').to_lowercase()
}

/// A leading `*.` stands for any subdomain, and any other `*` for text between two dots.
pub(super) fn has_host(url: &str, pattern: &str) -> bool {
    let host = host(url);
    let mut labels = host.rsplit('.');
    let domain = pattern.strip_prefix("*.");
    let mut wanted = domain.unwrap_or(pattern).rsplit('.');
    wanted.all(|wanted| labels.next().is_some_and(|label| wildcard(wanted, label)))
        && labels.next().is_some() == domain.is_some()
}

/// Whether `text`, which is in lower case, has the longest fixed part of `glob`. `process.env` does
/// not name `.env`.
pub(super) fn may_name(glob: &str, text: &str) -> bool {
    let glob = glob.to_lowercase();
    let pieces = glob.split(['/', '*', '?', '[', ']', '{', '}', ',', '\\']);
    let piece = pieces.max_by_key(|piece| piece.len()).unwrap_or_default();
    let starts_a_name = glob.split('/').any(|name| name.starts_with(piece));
    let mut places = text.match_indices(piece);
    places.any(|(at, _)| !starts_a_name || !text[..at].ends_with(char::is_alphanumeric))
}
