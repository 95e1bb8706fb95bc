import assert from "node:assert/strict";
import { scenario } from "./support/scenario.js";
import { writeDocsFlow } from "./support/team.js";

const ADD_AGENT = "Add an agent, or name a new one";
const FILE = ".taskflow/flows/docs.json";
const box = (id) => `.box[data-id="${id}"] rect`;
const handle = (id) => `.box[data-id="${id}"] .handle`;

scenario(
  "a flow drawn from nothing is saved, installed, sound, and takes a task to its end",
  async ({ project, person, visit }) => {
    project.write(".taskflow/config.json", {
      version: 1,
      enforceGates: true,
      checks: { test: "true" },
    });
    await visit();
    await person.click("Draw your own");
    await person.fill("Name", "Blog post");
    await person.submit("Start the draft");
    await person.pick(ADD_AGENT, "Author");
    await person.pick(ADD_AGENT, "Editor");
    await person.sees("no path leads from custom:author to custom:editor", ".side");

    await person.drag(handle("custom:author"), box("custom:editor"));
    await person.pick("Or on a new status", "Drafted");
    await person.drag(handle("custom:editor"), box("done"));
    await person.sees("Sound", ".side");
    await person.drag(handle("custom:editor"), box("custom:author"));
    await person.pick("Or on a new status", "Rework");
    await person.choose("Handover", "auto");
    await person.fill("When", "it is unclear");
    await person.fill("Limit", "2");
    await person.fill("Needs the documents", "post", '[aria-label="Status drafted"]');
    await person.fill("Needs the checks", "test", '[aria-label="Status done"]');
    await person.click("editor, agent");
    await person.fill("What it does", "Cut a third.");
    assert.ok(!project.has(".taskflow/flows"));
    await person.save(".taskflow/flows/blog-post.json", "+Cut a third.");

    await person.click("Install", "main");
    await person.click("Apply");
    await person.sees("Everything is installed");
    project.ok("check --strict");
    assert.deepEqual(JSON.parse(project.read(".taskflow/flows/blog-post.json")).flow.at(-1), {
      from: "custom:editor",
      to: "custom:author",
      on: "rework",
      handover: { mode: "auto", when: "it is unclear", limit: 2 },
    });
    assert.match(project.read(".claude/commands/editor.md"), /Cut a third/);

    project.ok("task new Hello");
    assert.equal(project.run("advance hello --agent author").status, 1);
    project.ok("task doc hello post --set -", { input: "Hello." });
    project.ok("advance hello --agent author");
    await person.go("#inbox");
    await person.click("Approve");
    await person.sees("Nothing waits for you");
    project.ok("verify hello test");
    project.ok("advance hello --agent editor --to done");
    assert.ok(project.task("hello").terminal);
  },
);

scenario(
  "moving one box of a hand-written flow changes only `layout`",
  async ({ project, person, visit }) => {
    project.ok("init --bare");
    writeDocsFlow(project);
    const start = [
      "\ufeff{",
      "\t// How we write pages.",
      '\t"title":"Docs", "id": "custom:docs", "x-owner": "support",',
      '\t"agents": ["custom:writer"],',
      '\t"statuses": [{"id": "open", "title": "Open", "terminal": false}, {"id": "out", "title": "Out", "terminal": true}],',
      '\t"flow": [ /* the end */ { "to": "out", "from": "custom:writer" } ]',
    ].join("\r\n");
    project.write(FILE, `${start}\r\n}\r\n`);
    await visit("#flows/custom:docs");
    await person.drag(box("custom:writer"), { x: 100, y: 0 });
    await person.save('"layout"');
    const saved = project.read(FILE);
    assert.equal(saved.slice(0, start.length), start);
    const { layout, ...rest } = JSON.parse(`{${saved.slice(start.length + 1)}`);
    assert.deepEqual([Object.keys(layout), rest], [["custom:writer", "out"], {}]);
    assert.ok(layout["custom:writer"].x > layout.out.x + 40);

    await person.tabTo("out, terminal");
    await person.press("ArrowDown");
    await person.save();
    assert.equal(
      project.read(FILE),
      saved.replace(new RegExp(`"y": ${layout.out.y}\\b`), `"y": ${layout.out.y + 10}`),
    );
  },
);

scenario(
  "the analysis marks the guilty path of an unsaved draft, with undo and redo",
  async ({ project, person, visit }) => {
    project.ok("init --bare");
    writeDocsFlow(project);
    const before = project.read(FILE);
    await visit("#flows/custom:docs");
    await person.click("checker to writer…");
    await person.choose("Handover", "auto");
    await person.sees("auto-cycle", ".side");
    const guilty = await person.page.$$eval('.label[data-mark="guilty"]', (all) =>
      all.map((one) => one.ariaLabel.split(",")[0]),
    );
    assert.deepEqual(guilty, ["writer to checker", "checker to writer"]);

    await person.click("Undo");
    await person.sees("Sound", ".side");
    await person.press("Control+Shift+z");
    await person.sees("auto-cycle", ".side");
    await person.reload();
    await person.sees("auto-cycle", ".side");
    assert.equal(project.read(FILE), before);
  },
);

scenario(
  "a copy of a flow is changed by keyboard alone, edges too",
  async ({ project, person, visit }) => {
    project.ok("init --bare");
    writeDocsFlow(project);
    await visit("#flows/custom:docs");
    await person.tabTo("Copy");
    await person.press("Enter");
    await person.page.keyboard.type("Guides\n");
    await person.sees("Guides", "h1");
    await person.sees("Sound", ".side");

    await person.tabTo("guides-checker to guides-writer");
    await person.press("Delete");
    await person.tabTo("guides-writer, entry");
    await person.press("c");
    await person.tabTo("published, terminal");
    await person.press("Enter");
    await person.sees("guides-writer may end a task at published");
    await person.tabTo("guides-checker, agent", "Shift+Tab");
    await person.press("Enter");
    await person.tabTo("Entry agent");
    await person.press(" ", "Escape");
    assert.match(await person.focused(), /^guides-checker, entry/);
    await person.tabTo("Remove rework");
    await person.press("Enter", "Control+s");
    await person.find("Save");
    await person.tabTo("Save");
    await person.press("Enter");
    await person.sees("Saved.");

    const { flow, entryAgents, statuses } = JSON.parse(project.read(".taskflow/flows/guides.json"));
    const edges = flow.map(({ from, to }) => `${from} ${to}`);
    assert.deepEqual(edges, [
      "custom:guides-writer custom:guides-checker",
      "custom:guides-checker published",
      "custom:guides-writer published",
    ]);
    assert.deepEqual(entryAgents, ["custom:guides-writer", "custom:guides-checker"]);
    assert.deepEqual(
      statuses.map(({ id }) => id),
      ["open", "written", "published"],
    );
  },
);

scenario(
  "a file that changed under a draft shows both versions, and loses neither",
  async ({ project, person, visit }) => {
    project.ok("init --bare");
    writeDocsFlow(project);
    await visit("#flows/custom:docs");
    await person.fill("Id", "checked", '[aria-label="Status written"]');
    await person.press("Tab");
    writeDocsFlow(project, (flow) => ({ ...flow, title: "Theirs" }));
    await person.sees("The file has changed while you were editing");
    const [disk, draft] = await person.texts(".halves pre");
    assert.ok(disk.includes("title: Theirs") && draft.includes('"on":"checked"'));

    await person.click("Keep my changes");
    await person.save();
    const { title, flow } = JSON.parse(project.read(FILE));
    assert.deepEqual([title, flow[0].on], ["Theirs", "checked"]);
  },
);

scenario(
  "a draft keeps a teammate's change of the same list, and names the tasks that it strands",
  async ({ project, person, visit }) => {
    project.ok("init --bare");
    writeDocsFlow(project);
    project.ok("task new Guide --flow docs");
    await visit("#flows/custom:docs");
    await person.fill("Id", "todo", '[aria-label="Status open"]');
    await person.press("Tab");
    writeDocsFlow(project, (flow) => {
      flow.statuses[3].evidence = { docs: ["page"] };
      return flow;
    });
    await person.click("Keep my changes");
    await person.save("taskflow task set guide STATUS");
    const { statuses } = JSON.parse(project.read(FILE));
    assert.deepEqual([statuses[0].id, statuses[3].evidence], ["todo", { docs: ["page"] }]);

    project.write(".taskflow/agents/checker.md", "---\nmodules: [a\n---\n");
    await person.sees(".taskflow/agents/checker.md:", "main .problems");
  },
);

scenario("names get the ids that the command line gives", async ({ project, person, visit }) => {
  project.ok("init --bare");
  await visit("#flows");
  await person.click("New flow");
  await person.fill("Name", "Straße");
  await person.sees("custom:strasse", "dialog");
  await person.submit("Start the draft");
  for (const name of ["Обзор", "Spare", "обзор"]) await person.pick(ADD_AGENT, name);
  await person.sees("The flow has custom:obzor already.");
  await person.click("spare, agent…");
  await person.click("Remove from the flow");
  await person.seesNo("spare", ".canvas");
  await person.save(".taskflow/flows/strasse.json");
  assert.ok(project.has(".taskflow/agents/obzor.md") && !project.has(".taskflow/agents/spare.md"));
});
