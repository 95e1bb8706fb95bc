//! Uses the page of `taskflow view` in a real browser, as a person would.

mod browser;

use anyhow::{Result, ensure};
use serde_json::json;

pub(crate) use self::browser::Browser;
use crate::workspace::{Binary, Scratch, write_text};

const HOSTILE: &str = "</script><img src=x onerror=console.error(1)> <!-- \"quoted\" -->";

pub(crate) fn run() -> Result<()> {
    let project = Scratch::new()?;
    write_page(&project)?;
    let mut browser = Browser::open(&project.path.join("page.html"))?;

    browser.click("svg [data-id='task-git']")?;
    shows(&mut browser, &[HOSTILE, "added by extend", ".taskflow/modules/odd.md", "## Handover"])?;

    browser.click("header a[href='#modules']")?;
    browser.press("/review subagent")?;
    let found =
        browser.evaluate("[...results.children].map(row => row.querySelector('a').innerText)")?;
    ensure!(found == json!(["review/correctness", "review/security"]), "the search found {found}");
    browser.press("\t\t\n")?;
    shows(&mut browser, &["Used by task-review", "You check whether"])?;

    browser.click("header a[href='#tasks']")?;
    shows(&mut browser, &[HOSTILE, "Fix needed", "Inbox"])?;
    let column = "document.querySelector('.column:has(a[href=\"#agents/task-git\"])').innerText";
    let column = browser.evaluate(column)?.to_string();
    ensure!(column.contains("Implemented") && column.contains("Moved on"), "it is in {column}");
    let colour =
        browser.evaluate("getComputedStyle(document.querySelector('.column')).borderTopColor")?;
    ensure!(colour == "rgb(148, 163, 184)", "the first column is {colour}");

    browser.click("header a[href='#flows']")?;
    browser.click("main nav a[href='#flows/custom:odd']")?;
    shows(&mut browser, &[HOSTILE, "dead-end"])?;

    browser.click("main nav a[href='#flows/flow/autopilot']")?;
    shows(&mut browser, &["limit 3, then gated", "needs document spec"])?;

    fits_a_phone_and_the_dark(&mut browser)?;
    is_quiet(&browser)?;
    println!("The page works, with no console error and no request.");
    Ok(())
}

fn write_page(project: &Scratch) -> Result<()> {
    let config =
        json!({ "version": 1, "install": ["default"], "extend": { "task-git": ["custom:odd"] } });
    let flow = json!({
        "id": "custom:odd", "title": HOSTILE, "agents": ["taskmaster"], "flow": [],
        "statuses": [{ "id": "draft", "title": HOSTILE }, { "id": "end", "title": "End", "terminal": true }],
        "states": [{ "id": "inbox", "title": "Inbox", "mapsTo": "draft" }],
    });
    for (path, text) in [
        ("config.json", config.to_string()),
        ("flows/odd.json", flow.to_string()),
        ("modules/odd.md", HOSTILE.to_owned()),
    ] {
        write_text(&project.path.join(".taskflow").join(path), &text)?;
    }
    let taskflow = Binary::debug()?;
    taskflow.output(&project.path, &["task", "new", HOSTILE, "--flow", "odd"])?;
    taskflow.output(&project.path, &["task", "new", "Moved on"])?;
    for agent in ["taskmaster", "task-implement"] {
        taskflow.output(&project.path, &["advance", "moved-on", "--agent", agent])?;
    }
    taskflow.output(&project.path, &["view", "--out", "page.html"]).map(drop)
}

fn shows(browser: &mut Browser, texts: &[&str]) -> Result<()> {
    let shown = browser.evaluate("view.innerText")?;
    let missing =
        texts.iter().find(|text| !shown.as_str().is_some_and(|shown| shown.contains(**text)));
    ensure!(missing.is_none(), "the page lacks {missing:?}: {shown}");
    Ok(())
}

fn fits_a_phone_and_the_dark(browser: &mut Browser) -> Result<()> {
    let phone = json!({ "width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": false });
    browser.call("Emulation.setDeviceMetricsOverride", phone)?;
    for place in ["flows", "agents/task-git", "modules", "modules/testing", "tasks"] {
        browser.evaluate(&format!("location.hash = '{place}'"))?;
        let width = browser.evaluate("document.documentElement.scrollWidth")?;
        ensure!(width.as_u64().is_some_and(|width| width <= 360), "#{place} is {width} wide");
    }
    let mut background = |scheme: &str| {
        let features = json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] });
        browser.call("Emulation.setEmulatedMedia", features)?;
        browser.evaluate("getComputedStyle(document.body).backgroundColor")
    };
    ensure!(background("light")? != background("dark")?, "the page ignores the colour scheme");
    Ok(())
}

fn is_quiet(browser: &Browser) -> Result<()> {
    let of =
        |method: &'static str| browser.events.iter().filter(move |event| event["method"] == method);
    let complaints = ["Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"];
    let complaints: Vec<_> = complaints.into_iter().flat_map(of).collect();
    ensure!(complaints.is_empty(), "the console has {complaints:#?}");

    let urls = of("Network.requestWillBeSent")
        .filter_map(|event| event["params"]["request"]["url"].as_str());
    let urls: Vec<_> = urls.filter(|url| !url.starts_with("data:")).collect();
    ensure!(
        matches!(urls[..], [page] if page.ends_with("/page.html")),
        "the page asked for {urls:?}"
    );
    Ok(())
}
