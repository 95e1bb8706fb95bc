import assert from "node:assert/strict";
import { scenario } from "./support/scenario.js";

scenario(
  "items and harnesses are chosen, shown as diffs, and applied",
  async ({ project, person, visit }) => {
    project.ok("init --harness claude");
    await visit("#install");
    await person.sees("Everything is installed");
    await person.click("Task lifecycle");
    await person.click("Quick change");
    await person.click("Gemini CLI");
    await person.pick("Install another", "module:testing/skill");
    await person.sees(".claude/skills/", ".files");
    await person.click("create.claude/commands/quick…");
    await person.sees("+## Advance the flow", ".diff");
    assert.ok(project.has(".claude/commands/task-git.md"));

    await person.click("Apply");
    await person.sees("Everything is installed");
    const { harnesses, install } = JSON.parse(project.read(".taskflow/config.json"));
    assert.deepEqual(
      [harnesses, install.sort()],
      [
        ["claude", "gemini"],
        ["flow:flow/quick", "module:testing/skill"],
      ],
    );
    assert.ok(project.has(".gemini/commands") && !project.has(".claude/commands/task-git.md"));
    project.ok("check");
  },
);

scenario(
  "an edit of an installed file is a conflict, until it is overwritten on purpose",
  async ({ project, person, visit }) => {
    project.ok("init --harness claude");
    const file = ".claude/commands/task-git.md";
    const original = project.read(file);
    await visit("#install");
    await person.sees("Everything is installed");
    project.write(file, `${original}By hand.\n`);
    await person.sees("Installing would overwrite something of yours, in 1 place");
    await person.sees("-By hand.", ".diff");
    assert.deepEqual(await person.texts('main button[aria-disabled="true"]'), ["Apply"]);

    await person.click("Overwrite…");
    await person.sees("a copy goes to");
    await person.click("Apply");
    await person.sees("Everything is installed");
    assert.equal(project.read(file), original);
    assert.ok(
      Object.entries(project.snapshot()).some(
        ([path, text]) => path.includes("backups") && text.endsWith("By hand.\n"),
      ),
    );
  },
);

scenario(
  "a problem leads to its line, and a broken config is waited out",
  async ({ project, person, visit }) => {
    project.ok("init");
    project.write(
      ".taskflow/agents/helper.md",
      "---\ntitle: Helper\nmodules: [no-such-module]\n---\nHelp.\n",
    );
    await visit("#install");
    await person.sees("Nothing can be installed while there is an error");
    await person.click(".taskflow/agents/helper.md:3");
    await person.find("The text of …");
    await person.page.keyboard.type("modules: []");
    await person.save();
    assert.equal(
      project.read(".taskflow/agents/helper.md"),
      "---\ntitle: Helper\nmodules: []\n---\nHelp.\n",
    );

    const config = project.read(".taskflow/config.json");
    project.write(".taskflow/config.json", "{ oops");
    await person.sees(".taskflow/config.json:1", ".news");
    project.write(".taskflow/config.json", config);
    await person.seesNo("Error", ".news");
  },
);
