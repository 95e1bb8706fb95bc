// A task whose code waits for a person, for the tests and the timing of the review.

export const CART = `export function total(items) {
  let sum = 0;
  for (const item of items) {
    sum += item.price;
  }
  return sum;
}

export function isEmpty(items) {
  return items.length === 0;
}

export function first(items) {
  return items[0];
}
`;

const FLOW = {
  id: "custom:ship",
  title: "Ship",
  agents: ["custom:builder", "custom:lander"],
  statuses: [
    { id: "open", title: "Open" },
    { id: "built", title: "Built", rejectTo: "rework", evidence: { branch: "committed" } },
    { id: "rework", title: "Needs rework" },
    {
      id: "merged",
      title: "Merged",
      terminal: true,
      evidence: { branch: "landed", approval: true },
    },
  ],
  flow: [
    { from: "custom:builder", to: "custom:lander", on: "built", handover: { mode: "gated" } },
    { from: "custom:lander", to: "custom:builder", on: "rework", handover: { mode: "auto" } },
    { from: "custom:lander", to: "merged" },
  ],
};

/**
 * Commits `files` to the base, and gives the task `cart` a worktree.
 * @param {import("./project.js").Project} project @param {Record<string, string>} files
 */
export function startChange(project, files, test = "true") {
  project.write(".taskflow/config.json", {
    version: 1,
    harnesses: ["claude"],
    install: ["flow:custom:ship"],
    checks: { test },
  });
  project.write(".gitignore", ".taskflow/tasks/\n");
  project.write(".taskflow/agents/builder.md", "Build what the task asks for.\n");
  project.write(".taskflow/agents/lander.md", "Land it.\n");
  project.write(".taskflow/flows/ship.json", FLOW);
  for (const [file, content] of Object.entries(files)) project.write(file, content);
  project.ok("install");
  project.commit();
  project.ok(["task", "new", "Count quantities in the cart", "--id", "cart", "--flow", "ship"]);
  const cwd = project.worktree("cart");
  project.ok("task start cart --branch", { cwd });
  return {
    cwd,
    /** Gives the new commit. @param {Record<string, string>} changed */
    commit(changed) {
      for (const [file, content] of Object.entries(changed))
        project.write(`${cwd}/${file}`, content);
      project.commit(cwd);
      return project.git(["rev-parse", "HEAD"], cwd).trim();
    },
    handIn: () => project.ok("advance cart --agent builder --to built", { cwd }),
  };
}

/** 500 files of 200 lines, each with `word` in every twentieth. @param {string} word */
export function manyFiles(word) {
  const text = (file) =>
    Array.from({ length: 200 }, (_, at) => `let n${file}_${at} = ${at % 20 ? at : word};\n`).join(
      "",
    );
  const name = (file) => `src/part${Math.floor(file / 50)}/file${`${file}`.padStart(3, "0")}.js`;
  return Object.fromEntries(Array.from({ length: 500 }, (_, file) => [name(file), text(file)]));
}
