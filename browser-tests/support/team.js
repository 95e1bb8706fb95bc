// A project in the middle of a team's work, for the tests of every screen and for the README's picture.

const SPEC = `# Retry failed card payments

A payment that fails with a network error is lost today, and the customer must type the card again.

## Acceptance criteria

- [ ] A failed charge is tried again after 1, 5 and 25 seconds.
- [ ] Every try has the same \`Idempotency-Key\`, so nobody is charged twice.
- [ ] A declined card is **never** tried again.

| Error | Retried |
| --- | ---: |
| Timeout | yes |
| Declined | no |
`;

const DOCS_FLOW = {
  id: "custom:docs",
  title: "Documentation",
  agents: ["custom:writer", "custom:checker"],
  statuses: [
    { id: "open", title: "Open" },
    { id: "written", title: "Written" },
    { id: "rework", title: "Needs rework" },
    { id: "published", title: "Published", terminal: true },
  ],
  flow: [
    { from: "custom:writer", to: "custom:checker", on: "written", handover: { mode: "auto" } },
    {
      from: "custom:checker",
      to: "custom:writer",
      on: "rework",
      handover: { mode: "gated", when: "an example fails" },
    },
    { from: "custom:checker", to: "published" },
  ],
};

/** A flow of two agents of the project's own. @param {import("./project.js").Project} project */
export function writeDocsFlow(project, change = (flow) => flow) {
  project.write(
    ".taskflow/agents/writer.md",
    "---\nmodules: [self, plain-language]\n---\nWrite the page that the task asks for.\n",
  );
  project.write(".taskflow/agents/checker.md", "Run every example in the page.\n");
  project.write(".taskflow/flows/docs.json", change(structuredClone(DOCS_FLOW)));
}

/** @param {import("./project.js").Project} project */
export function setUpTeam(project) {
  project.write(".taskflow/config.json", {
    version: 1,
    harnesses: ["claude", "codex"],
    install: ["flow:default", "flow:flow/autopilot", "flow:custom:docs"],
    checks: { test: "true" },
    enforceGates: true,
  });
  writeDocsFlow(project);
  project.write(".taskflow/modules/house-style.md", "## Style\n\nKeep sentences short.\n");
  project.write(
    ".taskflow/modules/format.sh",
    "#!/bin/sh\n# Formats what was edited.\ncargo fmt\n",
  );
  project.write(
    ".taskflow/modules/format.md",
    "---\nkind: hook\nevent: PostToolUse\nscript: { name: format.sh, file: format.sh }\n---\n",
  );
  project.write(
    ".taskflow/modules/release-notes/SKILL.md",
    "---\nname: release-notes\ndescription: Write release notes.\n---\nFollow outline.md.\n",
  );
  project.write(
    ".taskflow/modules/release-notes/outline.md",
    "1. What users will notice\n2. How to upgrade\n",
  );
  project.write(".taskflow/modules/glossary.md", "---\nkind: include\nref: GLOSSARY.md\n---\n");
  project.write("GLOSSARY.md", "A tenant is one paying organisation.\n");
  project.ok("install");
  project.commit();

  const open = (id, title, flow, flags = "") =>
    project.ok([
      "task",
      "new",
      title,
      "--id",
      id,
      "--flow",
      flow,
      ...flags.split(" ").filter(Boolean),
    ]);
  const store = (id, name, input, cwd = project.root) =>
    project.ok(`task doc ${id} ${name} --set -`, { input, cwd });
  const specify = (id) => {
    store(id, "spec", SPEC);
    project.ok(`advance ${id} --agent autopilot/spec`);
  };
  open("retry", "Retry failed card payments", "autopilot", "--priority 0 --label payments");
  store("retry", "spec", "# Retry failed card payments\n\nA first sketch.\n");
  specify("retry");

  open("export", "Export orders as CSV", "autopilot", "--priority 1 --label reports");
  specify("export");
  project.ok("approve export");
  const cwd = project.worktree("export-orders");
  project.ok("task start export --as agent-1 --branch", { cwd });
  project.write(
    `${cwd}/src/export.rs`,
    'pub fn header() -> String {\n    "id,total,placed_at".to_owned()\n}\n',
  );
  project.commit(cwd);
  project.ok("verify export test", { cwd });
  project.ok("advance export --agent autopilot/implement", { cwd });
  for (const name of ["review-correctness", "review-security", "review"])
    store("export", name, "No findings.\n", cwd);
  project.ok(
    [
      "advance",
      "export",
      "--agent",
      "autopilot/review",
      "--to",
      "approved",
      "--note",
      "Both reviews are clean.",
    ],
    { cwd },
  );

  open("search", "Search products by barcode", "autopilot", "--label catalog");
  specify("search");
  project.ok("approve search");
  project.ok("task start search --as agent-2");
  open("coupons", "Stop two coupons from stacking", "autopilot", "--priority 1 --label payments");
  specify("coupons");
  project.ok("approve coupons");
  open("refunds", "Refund part of an order", "autopilot", "--after retry --label payments");
  open("images", "Load product images lazily", "autopilot", "--priority 3");
  project.ok("task set images merged");
  open("guide", "Write the guide to webhooks", "docs");
  open("login", "Lock an account after ten failed logins", "default", "--label security");
  project.ok("advance login --agent taskmaster");
}
