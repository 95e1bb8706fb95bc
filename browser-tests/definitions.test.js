import assert from "node:assert/strict";
import { scenario, TOKEN } from "./support/scenario.js";
import { setUpTeam, writeDocsFlow } from "./support/team.js";

scenario(
  "an agent's modules are added, reordered and removed beside its live prompt",
  async ({ project, person, visit }) => {
    project.write(".taskflow/config.json", {
      version: 1,
      harnesses: ["claude", "codex"],
      install: ["flow:docs"],
    });
    writeDocsFlow(project);
    project.write(
      ".taskflow/modules/codex-only.md",
      "---\ntarget: codex\n---\nMind the sandbox.\n",
    );
    await visit("#agents/custom:writer");
    await person.sees("/checker TASK", ".blocks");
    await person.pick("Add a module", "codex-only");
    await person.click("Move custom:codex-only up");
    await person.click("Remove plain-language");
    await person.seesNo("plain-language", ".blocks");
    await person.seesNo("Mind the sandbox", ".blocks");
    await person.choose("Harness", "codex");
    await person.sees("Mind the sandbox", ".blocks");
    await person.sees("$checker TASK", ".blocks");
    assert.match(
      (await person.texts(".blocks li")).find((text) => text.includes("sandbox.")),
      /5 tokensFromcustom:codex-only/,
    );

    await person.click("Move its own text down");
    await person.save("+modules: [custom:codex-only, self]", "The next install will then make");
    assert.equal(
      project.read(".taskflow/agents/writer.md"),
      "---\nmodules: [custom:codex-only, self]\n---\nWrite the page that the task asks for.\n",
    );
  },
);

scenario("every kind of module is created in its form", async ({ project, person, visit }) => {
  project.ok("init --bare");
  await visit();
  const kinds = {
    section: [{ Text: "Be: brief" }, { body: "Be: brief" }],
    include: [{ Text: "Terms" }, { content: "Terms", ref: "docs/agents/my-include.md" }],
    skill: [{ "SKILL.md": "Steps" }, { content: "Steps", name: "my-skill" }],
    subagent: [
      { Prompt: "Look", Tools: "Read,Grep" },
      { content: "Look", tools: ["Read", "Grep"] },
    ],
    hook: [
      { Command: "make", Matcher: "Edit" },
      { command: "make", matcher: "Edit" },
    ],
    "mcp-server": [{ Configuration: '{"command": "db"}' }, { config: { command: "db" } }],
    permissions: [{ Deny: "Bash(rm *)\nWebFetch" }, { deny: ["Bash(rm *)", "WebFetch"] }],
    bundle: [{ Modules: "custom:my-section" }, { modules: ["custom:my-section"] }],
    "status-transition": [{ Agent: "taskmaster", "To the status": "done" }, { sets: "done" }],
    handover: [{ "To the agent": "task-git" }, { to: "task-git" }],
  };
  for (const [kind, [typed, expected]] of Object.entries(kinds)) {
    await person.go("#modules");
    await person.click("New module");
    await person.fill("Name", `My ${kind}`);
    await person.choose("Kind", kind);
    await person.submit("Start the draft");
    for (const [label, text] of Object.entries(typed)) await person.fill(label, text);
    await person.save();
    const { definition } = JSON.parse(project.ok(`show custom:my-${kind} --json`));
    assert.deepEqual(definition, { ...definition, ...expected, kind });
  }
});

scenario(
  "a module is edited, renamed and removed, and what is locked or used says why",
  async ({ project, person, visit }) => {
    setUpTeam(project);
    project.write(
      ".taskflow/agents/checker.md",
      "---\nmodules: [custom:house-style]\n---\nCheck.\n",
    );
    await visit("#modules/custom:format");
    await person.fill("Script", "#!/bin/sh\nmake fmt\n");
    await person.save("+make fmt");
    assert.equal(project.read(".taskflow/modules/format.sh"), "#!/bin/sh\nmake fmt\n");

    await person.go("#modules/custom:house-style");
    await person.sees("custom:checker", ".side");
    await person.click("Remove");
    await person.sees("is still used by", "dialog");
    await person.submit("Cancel");
    await person.click("Rename");
    await person.fill("New id", "tone");
    await person.sees("+modules: [custom:tone]", "dialog");
    await person.submit("Rename");
    assert.ok(
      project.has(".taskflow/modules/tone.md") &&
        project.read(".taskflow/agents/checker.md").includes("custom:tone"),
    );

    await person.go("#modules/custom:glossary");
    await person.click("Remove");
    await person.submit("Remove");
    assert.ok(!project.has(".taskflow/modules/glossary.md"));

    await person.go("#modules/security");
    await person.sees("Locked: it is one of the safety rules");
    assert.deepEqual(await person.texts("main textarea"), []);
    await person.go("#modules/minimal-diff");
    await person.fill("Title", "Small steps");
    await person.save("is now the project's own copy");
    assert.match(project.read(".taskflow/modules/minimal-diff.md"), /title: Small steps/);
  },
);

scenario(
  "a broken file is mended as source, and keeps the secret that it never showed",
  async ({ project, person, visit }) => {
    project.ok("init");
    const lines = [
      "{",
      '"id": "custom:db", "kind": "mcp-server", "name": "db"',
      '"title": "DB", "config": {"command": "db",',
      `"args": ["--token", "hunter22"], "env": {"KEY": "${TOKEN}"}`,
      "}}",
      "",
    ];
    project.write(".taskflow/modules/db.json", lines.join("\r\n"));
    await visit();
    await person.click(".taskflow/modules/db.json:…");
    const shown = await person.valueOf("The text of .taskflow/modules/db.json");
    assert.ok(shown.includes("***") && !shown.includes("hunter22") && !shown.includes(TOKEN));

    await person.fill(
      "The text of …",
      shown.replace('"name": "db"', '"name": "db",').replace("KEY", "PASS"),
    );
    await person.sees("would be written in its place", ".side");
    await person.fill("The text of …", shown.replace('"name": "db"', '"name": "db",'));
    await person.save();
    assert.equal(
      project.read(".taskflow/modules/db.json"),
      lines.with(1, `${lines[1]},`).join("\r\n"),
    );
    await person.click("Edit in the form");
    await person.fill("Title", "Database");
    await person.save();
    assert.match(project.read(".taskflow/modules/db.json"), /"Database".*hunter22/s);
  },
);

scenario(
  "a draft outlasts a lost server, and the page reconnects by itself",
  async ({ project, person, visit }) => {
    project.ok("init");
    project.write(".taskflow/modules/tone.md", "Old\n");
    const first = await visit("#modules/custom:tone");
    project.write(".taskflow/modules/tone.md", "Saved in an editor\n");
    await person.page.waitForFunction(
      () => document.querySelector("textarea").value === "Saved in an editor",
    );
    await person.fill("Text", "Mine");
    await first.stop();
    await person.sees("The server is gone");
    await person.click("Review and save");
    await person.page.keyboard.press("Escape");

    const second = await project.serve(first.port);
    await person.sees("does not have the server's token");
    const tab = await person.page.browserContext().newPage();
    await tab.goto(second.url);
    await person.page.bringToFront();
    await person.sees("Live", ".state");
    await person.save("+Mine");
    assert.equal(project.read(".taskflow/modules/tone.md"), "Mine\n");
  },
);
