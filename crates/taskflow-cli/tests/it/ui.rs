//! Who may use the live page's server. `browser-tests/` has what a person does with the page.

use std::io::{BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const QUERIES: [&str; 17] = [
    "events",
    "change-size?of=plan",
    "inbox",
    "agents",
    "whole-task?of=plan",
    "definitions",
    "tasks",
    "health",
    "stats",
    "documents?of=plan",
    "review?of=%7B%22id%22:%22plan%22%7D",
    "landing?of=plan",
    "mentions?of=plan",
    "next",
    "supporting-files?of=module:security",
    "source?of=.taskflow/config.json",
    "id?of=Name",
];
const COMMANDS: [&str; 12] = [
    "task",
    "land",
    "new-task",
    "sync",
    "new-draft",
    "change-flow",
    "merge",
    "skill-text",
    "preview",
    "edit",
    "plan",
    "install",
];

const PUBLIC: &str = "https://tasks.example";

/// A running `taskflow ui`, which ends when this is dropped.
struct Served {
    child: Child,
    host: String,
    token: String,
    /// The token of the address [`PUBLIC`].
    public_token: String,
}

struct Reply {
    status: u16,
    head: String,
    body: String,
}

impl Served {
    /// There is nothing on its `PATH`, and so no Node.
    fn start(project: &Sandbox) -> Self {
        let mut command =
            project.command(&format!("--json ui --no-open --port 0 --behind {PUBLIC}"));
        let mut child =
            command.env("PATH", "").stderr(Stdio::null()).stdout(Stdio::piped()).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let answer: Value =
            serde_json::Deserializer::from_reader(stdout).into_iter().next().unwrap().unwrap();
        let url = answer["url"].as_str().unwrap().strip_prefix("http://").unwrap();
        let (host, token) = url.split_once("/#token=").unwrap();
        let public_token = answer["behind"].as_str().unwrap().split_once('=').unwrap().1.into();
        Self { child, host: host.to_owned(), token: token.to_owned(), public_token }
    }

    fn own_headers(&self) -> String {
        format!("Host: {}\r\nAuthorization: Bearer {}", self.host, self.token)
    }

    fn get(&self, path: &str) -> Reply {
        self.send(&format!("GET {path}"), &self.own_headers(), "")
    }

    fn post(&self, command: &str, body: &Value) -> Reply {
        self.send(&format!("POST /api/{command}"), &self.own_headers(), &body.to_string())
    }

    fn send(&self, request: &str, headers: &str, body: &str) -> Reply {
        let length = body.len();
        self.exchange(&format!(
            "{request} HTTP/1.0\r\n{headers}\r\nContent-Length: {length}\r\n\r\n{body}"
        ))
    }

    fn exchange(&self, request: &str) -> Reply {
        let (mut stream, mut text) = (TcpStream::connect(&self.host).unwrap(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        let status = head.split(' ').nth(1).unwrap().parse().unwrap();
        Reply { status, head: head.to_owned(), body: body.to_owned() }
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

impl Reply {
    fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }

    fn error_code(&self) -> Value {
        self.json()["errors"][0]["code"].take()
    }
}

/// Its task `plan` waits for a person.
fn project() -> Sandbox {
    let project = Sandbox::with_config(r#""install": ["default"], "enforceGates": true"#);
    for line in ["install", "task new Plan", "advance plan --agent taskmaster"] {
        project.ok(line);
    }
    project
}

#[test]
fn a_stranger_reads_and_changes_nothing() {
    let project = project();
    let (server, before) = (Served::start(&project), project.files());
    let (host, own) = (&server.host, server.own_headers());
    let port = host.split_once(':').unwrap().1;
    let strangers = [
        (format!("Host: {host}"), 401),
        (format!("Host: {host}\r\nAuthorization: Bearer "), 401),
        (format!("Host: {host}\r\nAuthorization: Bearer {}", Served::start(&project).token), 401),
        (own.replace(host, &format!("example.com:{port}")), 403),
        (own.replace(host, &format!("localhost.example.com:{port}")), 403),
        (own.replace(host, "localhost"), 403),
        (format!("{own}\r\nOrigin: http://example.com"), 403),
        (format!("{own}\r\nOrigin: http://127.0.0.1"), 403),
        (format!("{own}\r\nOrigin: null"), 403),
    ];
    let approval = json!({ "id": "plan", "action": "approve", "title": "New" });
    let requests = QUERIES.map(|query| format!("GET /api/{query}")).into_iter();
    for request in requests.chain(COMMANDS.map(|command| format!("POST /api/{command}"))) {
        for (headers, status) in &strangers {
            let body =
                if request.starts_with("POST") { approval.to_string() } else { String::new() };
            let reply = server.send(&request, headers, &body);
            assert_eq!(reply.status, *status, "{request}\n{headers}");
            assert!(!reply.body.contains("plan") && !reply.head.contains("access-control"));
        }
    }
    assert_eq!(project.files(), before);

    assert_eq!(server.post("task", &approval).status, 200);
    project.ok("advance plan --agent task-implement");
}

#[test]
fn a_get_changes_nothing_and_reaches_no_file_by_its_path() {
    let project = project();
    project.write("notes.md", "Private");
    project.ok("task new Open");
    let (server, before) = (Served::start(&project), project.files());
    for query in &QUERIES[1..] {
        assert_eq!(server.get(&format!("/api/{query}")).status, 200, "{query}");
    }
    for command in COMMANDS {
        assert_eq!(server.get(&format!("/api/{command}?id=plan&action=approve")).status, 405);
    }
    for path in ["/", "/assets/../", "/api/source?of=", "/api/source?of=.taskflow/../"] {
        let reply = server.get(&format!("{path}notes.md"));
        assert!(reply.status >= 400 && !reply.body.contains("Private"), "{path}");
    }
    assert_eq!(project.files(), before);
}

#[test]
fn the_binary_holds_every_file_of_the_page_and_forbids_framing() {
    let project = project();
    let server = Served::start(&project);
    let shell = server.get("/");
    assert!(shell.head.contains("default-src 'none'") && shell.head.contains("ancestors 'none'"));
    assert!(!shell.body.contains(&server.token));
    let folder = format!("{}/../taskflow-page/assets", env!("CARGO_MANIFEST_DIR"));
    let mut files = crate::sandbox::files_below(folder.as_ref());
    files.retain(|path, _| !["page.html", "types.js"].contains(&path.as_str()));
    assert!(files.contains_key("screens/inbox.js"));
    for (path, bytes) in files {
        assert_eq!(server.get(&format!("/assets/{path}")).body.as_bytes(), bytes, "{path}");
    }
}

#[test]
fn a_large_body_is_refused_before_it_is_sent() {
    let project = project();
    let server = Served::start(&project);
    let (headers, length) = (server.own_headers(), (8 << 20) + 1);
    let reply = server.exchange(&format!(
        "POST /api/edit HTTP/1.0\r\n{headers}\r\nContent-Length: {length}\r\n\r\n"
    ));
    assert_eq!((reply.status, reply.error_code()), (413, json!("limit")));
}

#[test]
fn a_taken_port_is_named() {
    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = other.local_addr().unwrap().port();
    let run = project().run(&format!("ui --no-open --port {port}"));
    assert_eq!((run.code, run.stdout.as_str()), (2, ""));
    assert!(run.stderr.contains(&format!("port {port} is taken")), "{run}");
}

#[test]
fn what_has_changed_since_it_was_shown_is_not_approved_or_installed() {
    let project = project();
    let server = Served::start(&project);
    let seen = server.post("plan", &json!({})).json()["fingerprint"].take();
    project.ok("task doc plan spec --set .taskflow/config.json");
    project.ok("new hook guard");
    project.write(".taskflow/config.json", r#"{"version": 1, "install": ["default", "guard"]}"#);
    let before = project.files();

    let approval = server.post("task", &json!({ "id": "plan", "action": "approve", "seen": 2 }));
    assert_eq!(approval.error_code(), "stale-revision");
    assert_eq!(server.post("install", &json!({ "seen": seen })).error_code(), "stale-revision");
    assert_eq!(project.files(), before);
}

#[test]
fn a_token_is_neither_sent_nor_lost() {
    let (project, token) = (project(), format!("ghp_{}", "zq81lm42".repeat(4)));
    let file = ".taskflow/modules/broken.json";
    project.write(file, &format!("{{\n\"body\": \"{token}\",\n\"id\": \"custom:broken\"\n"));

    let server = Served::start(&project);
    for query in ["definitions", "health", &format!("source?of={file}")] {
        assert!(!server.get(&format!("/api/{query}")).body.contains("zq81"), "{query}");
    }
    let source = server.get(&format!("/api/source?of={file}")).json();
    let text =
        source["text"].as_str().unwrap().to_owned() + r#", "title": "T", "kind": "section"}"#;
    let edit = json!({
        "action": "replace-text", "file": file, "revision": source["revision"], "text": text,
    });
    assert_eq!(server.post("edit", &json!({ "edits": [edit] })).status, 200);
    assert!(project.read(file).contains(&token));
    project.ok("check");
}

#[test]
fn a_plan_whose_masked_value_has_changed_is_not_installed() {
    let project = project();
    let define = |secret: &str| {
        let hook = format!("---\nkind: hook\nevent: Stop\ncommand: notify --token {secret}\n---\n");
        project.write(".taskflow/modules/ping.md", &hook);
    };
    define("horse1");
    project.write(".taskflow/config.json", r#"{"version": 1, "install": ["default", "ping"]}"#);
    let server = Served::start(&project);
    let plan = server.post("plan", &json!({}));
    assert!(plan.body.contains("notify --token ***") && !plan.body.contains("horse"));
    define("horse2");
    let seen = plan.json()["fingerprint"].take();
    assert_eq!(server.post("install", &json!({ "seen": seen })).error_code(), "stale-revision");
}

#[test]
fn the_public_address_has_a_token_that_only_reads_and_decides() {
    let project = Sandbox::empty();
    for line in ["init", "task new plan", "advance plan --agent taskmaster"] {
        project.ok(line);
    }
    let server = Served::start(&project);
    let before = project.files();
    let send = |host: &str, token: &str, request: &str, action: &str| {
        let headers = format!("Host: {host}\r\nOrigin: {PUBLIC}\r\nAuthorization: Bearer {token}");
        server.send(request, &headers, &json!({"id": "plan", "action": action}).to_string()).status
    };
    for host in ["tasks.example", &server.host] {
        assert_eq!(send(host, &server.token, "GET /api/inbox", ""), 401);
        assert_eq!(send(host, &server.public_token, "GET /api/inbox", ""), 200);
        for command in COMMANDS {
            let request = format!("POST /api/{command}");
            assert_eq!(send(host, &server.public_token, &request, "cancel"), 403, "{command}");
        }
        assert_eq!(send(host, &server.public_token, "POST /api/new-task", "approve"), 403);
    }
    assert_eq!(send("other.example", &server.public_token, "GET /api/inbox", ""), 403);
    assert_eq!(project.files(), before);
    assert_eq!(send("tasks.example", &server.public_token, "POST /api/task", "approve"), 200);
    assert_eq!(project.run("ui --no-open --behind http://tasks.example").code, 2);
}

#[test]
fn a_change_sends_only_the_summary_of_its_task() {
    let project = Sandbox::empty();
    for line in ["init", "task new a", "task new b", "task new c"] {
        project.ok(line);
    }
    let server = Served::start(&project);
    let all = server.get("/api/tasks").json();
    assert!(all["changed"][2]["id"] == "c" && !all.to_string().contains("history"), "{all}");
    for (id, action) in [("b", "cancel"), ("c", "remove")] {
        assert_eq!(server.post("task", &json!({"id": id, "action": action})).status, 200);
    }
    let news = server.get(&format!("/api/tasks?of={}", all["edition"])).json();
    let [changed] = &news["changed"].as_array().unwrap()[..] else { panic!("{news}") };
    assert_eq!((&changed["id"], &changed["revision"]), (&json!("b"), &json!(2)));
    assert_eq!(news["removed"], json!(["c"]));
}
