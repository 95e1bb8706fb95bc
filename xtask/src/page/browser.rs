//! Headless Chromium, driven over its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use serde_json::{Value, json};

use crate::workspace::Scratch;

/// Chromium wants the pipe on descriptors 3 and 4, which only a shell can arrange without `unsafe`.
const START: &str = "exec timeout 300 chromium --headless --no-sandbox --disable-gpu \
    --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
    --remote-debugging-pipe --user-data-dir=\"$0\" 3<&0 4>&1 >/dev/null 2>&1";

pub(crate) struct Browser {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    session: Value,
    calls: u64,
    /// Every event of the tab so far.
    pub(super) events: Vec<Value>,
    _profile: Scratch,
}

impl Browser {
    /// Opens `file`, and waits until it has loaded.
    pub(crate) fn open(file: &Utf8Path) -> Result<Self> {
        let profile = Scratch::new()?;
        let mut shell = Command::new("sh");
        shell
            .args(["-c", START, profile.path.as_str()])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut child = shell.spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
        let output = BufReader::new(output);
        let (session, events) = (Value::Null, Vec::new());
        let mut browser =
            Self { child, input, output, session, calls: 0, events, _profile: profile };

        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let tab = tab.context("Chromium did not start: install Debian's `chromium` package")?;
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = browser.call("Target.attachToTarget", attach)?["sessionId"].take();
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}))?;
        }
        browser.call("Page.navigate", json!({ "url": format!("file://{file}") }))?;
        while browser.evaluate("location.protocol + document.readyState")? != "file:complete" {}
        Ok(browser)
    }

    pub(super) fn call(&mut self, method: &str, params: Value) -> Result<Value> {
        self.calls += 1;
        let mut request = json!({ "id": self.calls, "method": method, "params": params });
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        self.input.write_all(format!("{request}\0").as_bytes())?;
        loop {
            let mut bytes = Vec::new();
            self.output.read_until(0, &mut bytes)?;
            bytes.pop().context("Chromium has ended")?;
            let mut message: Value = serde_json::from_slice(&bytes)?;
            if message["id"] == self.calls {
                ensure!(message["error"].is_null(), "{method}: {}", message["error"]);
                return Ok(message["result"].take());
            }
            self.events.push(message);
        }
    }

    /// The value of a script's `expression`, once the page has dealt with what came before.
    pub(crate) fn evaluate(&mut self, expression: &str) -> Result<Value> {
        let settled = format!("new Promise(go => setTimeout(go, 50)).then(() => {expression})");
        let params = json!({ "expression": settled, "awaitPromise": true, "returnByValue": true });
        let mut answer = self.call("Runtime.evaluate", params)?;
        ensure!(answer["exceptionDetails"].is_null(), "{expression}: {}", answer["result"]);
        Ok(answer["result"]["value"].take())
    }

    /// Clicks with the mouse in the middle of what `selector` finds.
    pub(super) fn click(&mut self, selector: &str) -> Result<()> {
        let find = format!("document.querySelector({})", json!(selector));
        self.evaluate(&format!("{find}.scrollIntoView({{block: 'center', inline: 'center'}})"))?;
        let rect = self.evaluate(&format!("{find}.getBoundingClientRect().toJSON()"))?;
        let middle =
            |start: &str, end: &str| Some((rect[start].as_f64()? + rect[end].as_f64()?) / 2.0);
        let (x, y) = (middle("left", "right"), middle("top", "bottom"));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event)?;
        }
        self.evaluate("null").map(drop)
    }

    /// Presses a key for each character. A tab is the Tab key, and a line end is Enter.
    pub(super) fn press(&mut self, keys: &str) -> Result<()> {
        for typed in keys.chars() {
            let event = match typed {
                '\t' => json!({ "type": "keyDown", "key": "Tab", "windowsVirtualKeyCode": 9 }),
                '\n' => {
                    json!({ "type": "keyDown", "key": "Enter", "windowsVirtualKeyCode": 13, "text": "\r" })
                }
                _ => json!({ "type": "keyDown", "key": typed, "text": typed }),
            };
            self.call("Input.dispatchKeyEvent", event)?;
        }
        self.evaluate("null").map(drop)
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.session = Value::Null;
        let _ = self.call("Browser.close", json!({}));
        let _ = self.child.wait();
    }
}
