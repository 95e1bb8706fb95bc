// Follows the manual's first page, and presses the buttons that it names.

import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "./support/scenario.js";

const PAGE = fs.readFileSync(new URL("../docs/getting-started.md", import.meta.url), "utf8");
const STEP =
  /^`(?<path>[^`\n]+)`\n\n```\w+\n(?<text>.*?)^```|^\$ (?<line>[^\n#]*)(?:# exits (?<code>\d))?|[Pp]ress \*\*(?<button>[^*]+)\*\*/gms;

scenario(
  "getting started leads to a landed change, and to a task that is finished in the page",
  async ({ project, person, visit }) => {
    const pressed = [];
    for (const { groups } of PAGE.matchAll(STEP)) {
      const { path, text, line, code = 0, button } = groups;
      if (path) {
        project.write(path, text);
      } else if (button) {
        await person.click(
          pressed.includes(button) || button !== "Move" ? button : "Move to published…",
        );
        pressed.push(button);
        // The task moves to another list, and a click on its way there would miss it.
        if (button === "Approve") await person.sees("Approved, and ready to start");
      } else if (line.trim() === "taskflow ui") {
        await visit();
      } else {
        if (pressed.length) await person.sees("This task is finished.");
        assert.equal(project.shell(line).status, +code, line);
      }
    }
    assert.match(project.git(["show", "main:hello.sh"]), /Hello/);
    const { terminal, history } = project.task("explain-the-cache");
    assert.ok(terminal && history.some(({ note }) => note === "approved in the page"));
  },
);
