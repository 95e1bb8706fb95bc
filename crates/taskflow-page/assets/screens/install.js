// The project's problems, the choice of what to install, and the plan for it.

/** @import { Report } from "../types.js" */
import { Latest } from "../data/latest.js";
import { post } from "../data/server.js";
import { isLive } from "../data/snapshot.js";
import { ask, askAgain, definitions, fullId, version } from "../data/store.js";
import { h, redraw } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { href, param, setQuery } from "../lib/router.js";
import { button, emptyState, facts, firstOf, heading, section, withCode } from "../parts/bits.js";
import { attempt } from "../parts/dialog.js";
import { changeList } from "../parts/diff.js";
import { checkbox } from "../parts/fields.js";
import { picker } from "../parts/picker.js";
import { allProblems, problemList } from "../parts/problems.js";
import { toast } from "../parts/toast.js";

/** @type {Latest<Report & {fingerprint: string}>} */
const plan = new Latest();
let isApplying = false;

/** The choice stands in the address, so that it outlasts a reload. @param {string} name */
const listed = (name) => param(name).split(",").filter(Boolean);

export function installScreen() {
  const problems = allProblems();
  const [shown, more] = firstOf("problems", problems, 20);
  const none = ask("health").value ? "No errors and no warnings." : "Checking…";
  const config =
    isLive && h("a.button", { href: href("source", ".taskflow/config.json") }, "Edit the config");
  const about =
    "Installing writes the files that your coding agents read. It touches nothing that taskflow does not own.";
  const found = section("Problems", problemList(shown) || h("p.note", none), more);
  const body = isLive
    ? h("div.split.left", h("div.stack", found, planView()), h("div.side", choices()))
    : [found, settings()];
  return { title: "Install", body: [heading("Install", about, config), body] };
}

function settings() {
  const { harnesses, install } = definitions().settings;
  const titles = harnesses.filter((one) => one.enabled).map((one) => one.title);
  const chosen = facts([
    ["Harnesses", titles.join(", ")],
    ["Definitions", install.join(", ") || "None"],
  ]);
  return section("What the config installs", chosen);
}

function choices() {
  const { settings, flows, agents, modules } = definitions();
  const enabled = param("for")
    ? listed("for")
    : settings.harnesses.filter((one) => one.enabled).map(({ id }) => id);
  const harnesses = settings.harnesses.map(({ id, title }) =>
    checkbox(title, enabled.includes(id), (isOn) => {
      const wanted = toggled(enabled, id, isOn);
      if (wanted) setQuery({ for: wanted });
      else toast("At least one harness must stay.");
    }),
  );
  const flowNames = flows.flatMap((flow) => [flow.id, fullId(flow)]);
  const others = new Set([...settings.install, ...listed("add")]).difference(new Set(flowNames));
  const [shown, more] = firstOf("items", [...others], 20);
  const rest = [...agents, ...modules]
    .filter((one) => !one.installed)
    .map((one) => ({ id: fullId(one), title: one.title }));
  const about = h("p.note", "The coding agents that your team uses.");
  const flowItems = flows.map((flow) => item(fullId(flow), flow.title, flow.installed));
  const otherItems = shown.map((name) => item(name, name, settings.install.includes(name)));
  const add = (/** @type {string} */ id) => setQuery({ add: toggled(listed("add"), id, true) });
  const another = picker("Install another", rest, add);
  return [
    section("Harnesses", about, h("div.stack.tight", harnesses)),
    section("Flows", h("div.stack.tight", flowItems)),
    section("Agents and modules", h("div.stack.tight", otherItems), more, another),
  ];
}

/** @param {string} name @param {string} title @param {boolean} isInstalled */
function item(name, title, isInstalled) {
  const list = isInstalled ? "drop" : "add";
  const isChecked = isInstalled !== listed(list).includes(name);
  return checkbox(title, isChecked, (isOn) =>
    setQuery({ [list]: toggled(listed(list), name, isOn !== isInstalled) }),
  );
}

/** @param {string[]} list @param {string} name @param {boolean} isIn */
function toggled(list, name, isIn) {
  return [...list.filter((other) => other !== name), ...(isIn ? [name] : [])].join(",");
}

function planView() {
  const choice = {
    install: listed("add"),
    uninstall: listed("drop"),
    harnesses: param("for") ? listed("for") : null,
    force: Boolean(param("force")),
  };
  const { value, problems, isCurrent } = plan.follow(
    JSON.stringify([choice, version("health")]),
    () => post("plan", choice),
  );
  const known = new Set(allProblems().map(({ message }) => message));
  const unlisted = (problems.length ? problems : (value?.problems ?? [])).filter(
    ({ message }) => !known.has(message),
  );
  if (problems.length) {
    const cause = h("p", "Nothing can be installed while there is an error.");
    return section("Plan", cause, problemList(unlisted));
  }
  if (!value) return section("Plan", h("p.note", "Working it out…"));
  if (!value.changes.length) {
    const about = "The installed files match the definitions.";
    return section("Plan", emptyState("Everything is installed", about));
  }
  const conflicts = value.changes.filter((change) => change.conflict).length;
  const isReady = isCurrent && !conflicts && !isApplying;
  const apply = async () => {
    isApplying = true;
    await attempt("Nothing was installed", async () => {
      const done = await post("install", { ...choice, seen: value.fingerprint });
      await askAgain("definitions");
      setQuery({ add: "", drop: "", for: "", force: "" });
      toast(`Installed: ${count(done, "change")}. Commit the files, so that your team has them.`);
    });
    isApplying = false;
    redraw();
  };
  const summary = conflicts
    ? `Installing would overwrite something of yours, in ${count(conflicts, "place")}. Nothing is written until that is settled.`
    : `${count(value.changes.length, "change")} will bring the files in line with the definitions.`;
  const force = checkbox(
    withCode("Overwrite, after saving a copy (`--force`)"),
    choice.force,
    (isOn) => setQuery({ force: isOn ? "yes" : "" }),
  );
  const look = { "data-look": "primary", "aria-disabled": !isReady };
  const applyButton = button("Apply", () => isReady && apply(), look);
  return section(
    "Plan",
    h("div.row", h("p.grow", summary), applyButton),
    (conflicts > 0 || choice.force) && force,
    problemList(unlisted),
    changeList("plan", value.changes),
  );
}
