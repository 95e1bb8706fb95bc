// The project's problems, the choice of what to install, and the plan for it.

/** @import { Plan } from "../types.js" */
import { Latest } from "../data/latest.js";
import { post } from "../data/server.js";
import { canEdit } from "../data/snapshot.js";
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

/** The plan that overwrites nothing, and the one that does. @type {Latest<Plan>[]} */
const [carefulPlan, forcedPlan] = [new Latest(), new Latest()];
let isApplying = false;

/**
 * The choice stands in the address, so that it outlasts a reload.
 * It holds only what differs from the config, which may change meanwhile.
 * @param {string} name */
const listed = (name) => param(name).split(",").filter(Boolean);

export function installScreen() {
  const planned = canEdit ? followPlan() : null;
  const problems = withThoseOf(planned?.plan);
  const [shown, more] = firstOf("problems", problems, 20);
  const conflicts = planned?.conflicts ?? 0;
  const isKnown = ask("health").value && planned?.plan.isCurrent !== false;
  const none = !conflicts && h("p.note", isKnown ? "No errors and no warnings." : "Checking…");
  const inPlan =
    conflicts > 0 && h("p.banner", `The plan below has ${count(conflicts, "conflict")}.`);
  const config =
    canEdit && h("a.button", { href: href("source", ".taskflow/config.json") }, "Edit the config");
  const about =
    "Installing writes the files that your coding agents read. It touches nothing that taskflow does not own.";
  const found = section("Problems", inPlan, problemList(shown) || none, more);
  // The choices come first, so that a new plan does not move them under a finger.
  const body = planned
    ? h("div.split.left", h("div.side", choices()), h("div.stack", found, planView(planned)))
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
  const enabled = chosenHarnesses();
  const harnesses = settings.harnesses.map((one) =>
    checkbox(one.title, enabled.includes(one.id), (isOn) => {
      if (isOn || chosenHarnesses().length > 1) note(["on", "off"], one.id, isOn, one.enabled);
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
  const add = (/** @type {string} */ id) => note(["add", "drop"], id, true, false);
  const another = picker("Install another", rest, add, { isClosed: true });
  return [
    section("Harnesses", about, h("div.stack.tight", harnesses)),
    section("Flows", h("div.stack.tight", flowItems)),
    section("Agents and modules", h("div.stack.tight", otherItems), more, another),
  ];
}

/** @param {string} name @param {string} title @param {boolean} isInstalled */
function item(name, title, isInstalled) {
  const isChecked = isInstalled ? !listed("drop").includes(name) : listed("add").includes(name);
  return checkbox(title, isChecked, (isOn) => note(["add", "drop"], name, isOn, isInstalled));
}

function chosenHarnesses() {
  const chosen = definitions().settings.harnesses.filter(({ id, enabled }) =>
    enabled ? !listed("off").includes(id) : listed("on").includes(id),
  );
  return chosen.map(({ id }) => id);
}

/**
 * Keeps `name` in the first or the second of `lists`, or in neither if the config has it so.
 * @param {[string, string]} lists @param {string} name @param {boolean} isOn @param {boolean} isOnInConfig
 */
function note([on, off], name, isOn, isOnInConfig) {
  /** @param {string} list @param {boolean} isIn */
  const toggled = (list, isIn) =>
    [...listed(list).filter((other) => other !== name), ...(isIn ? [name] : [])].join(",");
  setQuery({
    [on]: toggled(on, isOn && !isOnInConfig),
    [off]: toggled(off, !isOn && isOnInConfig),
  });
}

function followPlan() {
  const careful = {
    install: listed("add"),
    uninstall: listed("drop"),
    harnesses: param("on") || param("off") ? chosenHarnesses() : null,
    force: false,
  };
  /** @param {Latest<Plan>} plan @param {object} choice */
  const follow = (plan, choice) =>
    plan.follow(JSON.stringify([choice, version("health")]), () => post("plan", choice));
  const { value, problems } = follow(carefulPlan, careful);
  const conflicts = problems.length
    ? 0
    : (value?.changes.filter((one) => one.conflict).length ?? 0);
  // Overwrite holds for the conflicts at which it was ticked, and for no later ones.
  const choice = { ...careful, force: conflicts > 0 && param("force") === value?.fingerprint };
  return { choice, conflicts, plan: choice.force ? follow(forcedPlan, choice) : carefulPlan };
}

/** The project's problems, and those that only the plan has. @param {Latest<Plan>} [plan] */
function withThoseOf(plan) {
  const known = allProblems();
  const own = plan?.problems.length ? plan.problems : (plan?.value?.problems ?? []);
  const messages = new Set(known.map(({ message }) => message));
  const all = [...known, ...own.filter(({ message }) => !messages.has(message))];
  return all.sort((a, b) => a.severity.localeCompare(b.severity));
}

/** @param {ReturnType<typeof followPlan>} planned */
function planView({ choice, plan: { value, problems, isCurrent } }) {
  if (problems.length)
    return section("Plan", h("p", "Nothing can be installed while there is an error."));
  if (!value) return section("Plan", h("p.note", "Working it out…"));
  if (!value.changes.length) {
    const about = "The installed files match the definitions.";
    return section("Plan", emptyState("Everything is installed", about));
  }
  const conflicts = value.changes.filter((change) => change.conflict).length;
  const isReady = isCurrent && carefulPlan.isCurrent && !conflicts && !isApplying;
  const apply = async () => {
    isApplying = true;
    await attempt("Nothing was installed", async () => {
      const done = await post("install", { ...choice, seen: value.fingerprint });
      await askAgain("definitions");
      setQuery({ add: "", drop: "", on: "", off: "", force: "" });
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
    (isOn) => setQuery({ force: isOn ? carefulPlan.value?.fingerprint : "" }),
  );
  const look = { "data-look": "primary", "aria-disabled": !isReady };
  const applyButton = button("Apply", () => isReady && apply(), look);
  return section(
    "Plan",
    h("div.row", h("p.grow", summary), applyButton),
    (conflicts > 0 || choice.force) && force,
    changeList("plan", value.changes),
  );
}
