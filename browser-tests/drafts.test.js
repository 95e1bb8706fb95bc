import assert from "node:assert/strict";
import { scenario } from "./support/scenario.js";
import { writeDocsFlow } from "./support/team.js";

const CONFIG = ".taskflow/config.json";
const FLOW = ".taskflow/flows/docs.json";
const TONE = ".taskflow/modules/tone.md";
const ADD_AGENT = "Add an agent, or name a new one";

/** Uses the page by touch, at a phone's width. */
async function onAPhone(person) {
  await person.page.setViewport({ width: 390, height: 780, hasTouch: true });
  person.click = async (name, within) => {
    const element = await person.find(name, within);
    await element.evaluate((one) => one.scrollIntoView({ block: "center" }));
    await element.tap();
  };
}

async function assertUsable(person) {
  assert.deepEqual(await person.accessibilityFaults(), []);
  assert.ok(await person.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
}

scenario("Keep my changes merges a flow's lists in order", async ({ project, person, visit }) => {
  project.ok("init --bare");
  writeDocsFlow(project);
  await visit("#flows/custom:docs");
  await person.fill("Id", "checked", '[aria-label="Status written"]');
  await person.press("Tab");
  await person.pick(ADD_AGENT, "Reviewer of mine");
  await person.sees("reviewer-of-mine", ".canvas");
  project.write(".taskflow/agents/planner.md", "Plan.\n");
  writeDocsFlow(project, (flow) => {
    flow.flow[0].handover.limit = 3;
    flow.statuses.unshift({ id: "idea", title: "Idea" });
    flow.agents.unshift("custom:planner");
    return flow;
  });
  await person.click("Keep my changes");
  await person.save();
  const { flow, statuses, agents } = JSON.parse(project.read(FLOW));
  assert.deepEqual([flow.length, flow[0].on, flow[0].handover.limit], [3, "checked", 3]);
  assert.equal(statuses.map(({ id }) => id).join(), "idea,open,checked,rework,published");
  assert.equal(agents.join().replaceAll("custom:", ""), "planner,writer,checker,reviewer-of-mine");
});

scenario("conflicts are settled one by one, by touch", async ({ project, person, visit }) => {
  project.ok("init --bare");
  const write = (title, body) => project.write(TONE, `---\ntitle: ${title}\n---\n${body}\n`);
  write("Tone", "One.\n\nTwo.\n\nThree.");
  await onAPhone(person);
  await visit("#modules/custom:tone");
  await person.fill("Title", "Mine");
  await person.fill("Text", "One, mine.\n\nTwo.\n\nThree.\n\nMy end.");
  write("Theirs", "One.\n\nTwo, theirs.\n\nThree.\n\nTheir end.");
  await person.click("Keep my changes");
  await person.sees("Settle 2 conflicts", "dialog");
  await assertUsable(person);
  await person.click("Yours");
  await person.click("Both, yours first");

  write("Later", "One.\n\nTwo, theirs.\n\nThree.\n\nTheir end.");
  await person.sees("title: Later", "main");
  await person.click("Merge");
  await person.sees("The file has changed again", "dialog");
  assert.deepEqual(await person.texts('dialog [aria-disabled="true"]'), ["Merge"]);
  await person.click("The file's");
  await person.click("Both, yours first");
  await person.submit("Merge");
  await person.save();
  assert.equal(
    project.read(TONE),
    "---\ntitle: Later\n---\nOne, mine.\n\nTwo, theirs.\n\nThree.\n\nMy end.\n\nTheir end.\n",
  );
});

scenario("a source is merged by line, and keeps its secret", async ({ project, person, visit }) => {
  project.ok("init --bare");
  const file = ".taskflow/modules/db.md";
  const text = (title, name, token) =>
    `---\r\ntitle: ${title}\r\nname: ${name}\r\nkind: mcp-server\r\nconfig: {command: db, args: ["--token", "${token}"]}\r\n---\r\n`;
  project.write(file, text("DB", "db", "hunter22"));
  await visit(`#source/${file}`);
  await person.fill("The text of …", (await person.valueOf("The text of …")).replace("DB", "Mine"));
  project.write(file, text("DB", "theirs", "rotated33"));
  await person.click("Keep my changes");
  await person.save();
  assert.equal(project.read(file), text("Mine", "theirs", "rotated33"));
});

scenario("a new agent's text outlasts a file of its name", async ({ project, person, visit }) => {
  project.ok("init --bare");
  writeDocsFlow(project);
  await visit("#flows/custom:docs");
  await person.pick(ADD_AGENT, "Editor");
  await person.click("editor, agent…");
  await person.fill("What it does", "Mine.");
  project.write(".taskflow/agents/editor.md", "---\ntitle: Editor\n---\nTheirs.\n");
  await person.click("Merge my text into it");
  await person.click("Keep my changes");
  await person.click("Both, yours first");
  await person.submit("Merge");
  await person.save();
  assert.match(project.read(".taskflow/agents/editor.md"), /\nMine\.\nTheirs\.\n$/);
  await person.go("#flows/custom:docs");
  await person.save();
  assert.ok(JSON.parse(project.read(FLOW)).agents.includes("custom:editor"));
});

scenario("a harness that the config gains is kept", async ({ project, person, visit }) => {
  const inputs = { DB_URL: "not-for-the-page" };
  project.write(CONFIG, { version: 1, harnesses: ["claude"], inputs });
  await onAPhone(person);
  await visit("#install");
  for (const name of ["Cursor", "Cursor", "Gemini CLI"]) await person.click(name);
  project.write(CONFIG, { version: 1, harnesses: ["claude", "codex"], inputs });
  await person.sees('"codex",', ".diff");
  await person.sees('"gemini"', ".diff");
  assert.ok(!(await person.texts("main"))[0].includes("not-for-the-page"));
  await assertUsable(person);
  await person.click("Apply");
  await person.sees("Everything is installed");
  assert.deepEqual(JSON.parse(project.read(CONFIG)).harnesses, ["claude", "codex", "gemini"]);
});

scenario("Overwrite lapses with its conflict", async ({ project, person, visit }) => {
  project.ok("init --harness claude");
  const [first, second] = [".claude/commands/task-git.md", ".claude/commands/task-review.md"];
  const original = project.read(first);
  project.write(first, "By hand.\n");
  await visit("#install");
  await person.sees("The plan below has 1 conflict");
  await person.seesNo("No errors and no warnings");
  await person.click("Overwrite…");
  await person.sees("a copy goes to");
  project.write(first, original);
  await person.sees("Everything is installed");
  project.write(second, "By hand.\n");
  await person.sees("Installing would overwrite something of yours");
  assert.deepEqual(await person.texts('main button[aria-disabled="true"]'), ["Apply"]);
});

scenario("a module is installed only once it is", async ({ project, person, visit }) => {
  project.ok("init --bare --harness claude");
  project.write(TONE, "Be brief.\n");
  project.write(".taskflow/agents/writer.md", "---\nmodules: [custom:tone]\n---\nWrite.\n");
  project.ok("install agent:custom:writer");
  await visit("#modules/custom:tone");
  await person.sees("Installed", ".heading");
  await person.fill("Text", "Be kind.");
  await person.save();
  await person.sees("Needs an install", ".heading");
  project.ok("install");
  await person.sees("Installed", ".heading");
});

scenario("a broken module gives an error, and no prompt", async ({ project, person, visit }) => {
  project.write(CONFIG, { version: 1, extend: { "task-git": ["custom:tone"] } });
  project.write(TONE, "---\nheading: [a\n---\nBe brief.\n");
  project.write(".taskflow/agents/writer.md", "---\nmodules: [custom:tone]\n---\nWrite.\n");
  project.write(".taskflow/modules/all.md", "---\nkind: bundle\nmodules: [custom:tone]\n---\n");
  await visit();
  for (const screen of ["agents/custom:writer", "agents/task-git", "modules/custom:all"]) {
    await person.go(`#${screen}`);
    await person.sees("broken-definition", "main");
    await person.sees(`${TONE}:`, "main");
    assert.deepEqual(await person.texts(".blocks"), []);
  }
});

scenario("a skill's name and description reach SKILL.md", async ({ project, person, visit }) => {
  project.ok("init --bare");
  const file = ".taskflow/modules/notes/SKILL.md";
  project.write(file, "---\nname: notes\ndescription: Old words.\n---\nSteps.\n");
  await visit("#modules/custom:notes");
  const description = await person.find("Description");
  await person.page.waitForFunction((one) => one.value === "Old words.", {}, description);
  await person.fill("Description", "Write release notes.");
  await person.fill("Name", "news");
  await person.save();
  assert.match(
    project.read(file),
    /^---\nname: news\ndescription: "?Write release notes\."?\n---\nSteps/,
  );
});

scenario("a built-in agent is extended, and not copied", async ({ project, person, visit }) => {
  project.write(CONFIG, { version: 1, extend: { "*": ["custom:all"] } });
  project.write(".taskflow/modules/all.md", "For all.\n");
  project.write(TONE, "---\ntitle: House style\n---\nBe brief.\n");
  await onAPhone(person);
  await visit("#agents/task-review");
  await person.sees("custom:all", ".list");
  await person.pick("Add a module", "No such thing");
  await person.sees("Nothing that can be added is called");
  await person.pick("Add a module", "house style");
  await person.fill("Add a paragraph", "Check the changelog.");
  await person.sees("Check the changelog.", ".blocks");
  await assertUsable(person);
  await person.save();
  const extend = () => JSON.parse(project.read(CONFIG)).extend["task-review"];
  assert.deepEqual(extend(), ["custom:tone", "custom:task-review-notes"]);
  await person.click("Remove custom:tone");
  await person.save();
  assert.deepEqual(extend(), ["custom:task-review-notes"]);
  assert.ok(!project.has(".taskflow/agents/task-review.md"));
});

scenario("a flow's picker takes an agent's title", async ({ project, person, visit }) => {
  project.ok("init --bare");
  writeDocsFlow(project);
  project.write(".taskflow/agents/sec.md", "---\ntitle: Security review\n---\nLook.\n");
  await visit("#flows/custom:docs");
  await person.pick(ADD_AGENT, "Security review");
  await person.sees("sec", ".canvas");
  await person.pick(ADD_AGENT, "Security review");
  await person.sees("has custom:sec already");
  await person.save();
  assert.equal(JSON.parse(project.read(FLOW)).agents.at(-1), "custom:sec");
});

scenario("search finds words apart, and an exact id first", async ({ project, person, visit }) => {
  project.ok("init");
  project.ok(["task", "new", "Testing the cart"]);
  project.ok("task doc testing-the-cart spec --set -", { input: "A coupon that has expired.\n" });
  await onAPhone(person);
  await visit("#search?q=expired coupon");
  await person.sees("Testing the cart", "main");
  await person.go("#search?q=testing");
  await person.sees("testing/skill", "main");
  assert.equal((await person.texts("main li small.id"))[0], "testing");
  await assertUsable(person);
});
