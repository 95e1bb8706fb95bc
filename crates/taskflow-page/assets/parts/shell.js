// What surrounds every screen: the navigation, the search, and news of the server.

/** @import { Child } from "../lib/dom.js" */
import { connection, inProject } from "../data/connection.js";
import { isOutOfRoom } from "../data/kept.js";
import { canEdit, isLive, madeAt } from "../data/snapshot.js";
import { ask, inboxCount } from "../data/store.js";
import { h } from "../lib/dom.js";
import { count, dateOf } from "../lib/format.js";
import { go, href, param, route, setQuery } from "../lib/router.js";
import { button, withCode } from "./bits.js";
import { select } from "./fields.js";
import { allProblems, problemList } from "./problems.js";

/** Each section's name, its icon's path, and the screens in it, of which it leads to the first. */
const SECTIONS = [
  ["Inbox", "M2 9l2-6h8l2 6v4H2zM2 9h3.5l1 2h3l1-2H14", "inbox"],
  ["Board", "M2 2.5h3v11H2zM6.5 2.5h3v7h-3zM11 2.5h3v9h-3z", "board tasks review stats"],
  ["Flows", "M2 2h5v4H2zM9 10h5v4H9zM4.5 6v6H9M7 4h4.5v6", "flows"],
  ["Agents", "M3 5h10v8H3zM8 5V2M6 8v2M10 8v2", "agents"],
  ["Modules", "M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3", "modules source"],
  ["Install", "M8 2v8M5 7l3 3 3-3M2.5 11v2.5h11V11", "install"],
];

const NEWS = {
  lost: "The server is gone, so this page is out of date. It keeps trying, and your drafts are kept. If you stopped `taskflow ui`, start it again and open the address that it prints.",
  refused:
    "This page does not have the server's token. Open the address that `taskflow ui` printed, which is new at each start. Your drafts are kept.",
};

/** @param {Child} screen */
export function shell(screen) {
  const skip = button("Skip to the content", () => document.querySelector("main")?.focus(), {
    "data-look": "skip",
  });
  const brand = h("p.brand", projectSwitch() ?? h("strong", projectName()), state());
  const links = SECTIONS.map(([name, icon, screens]) => {
    const props = {
      href: href(screens.split(" ")[0]),
      "aria-current": screens.split(" ").includes(route.screen),
    };
    const picture = h("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, h("path", { d: icon }));
    return h("a", props, picture, h("span", name), counter(name));
  });
  return [
    h("header", skip, brand, searchBox(), h("nav", { "aria-label": "Sections" }, links)),
    h("main", { tabindex: -1 }, h("div.news", { role: "alert" }, news()), screen),
  ];
}

export function projectName() {
  return connection.status?.name ?? ask("definitions").value?.project ?? "taskflow";
}

function projectSwitch() {
  const { projects, status } = connection;
  if (projects.length < 2) return null;
  const [, , screens = "inbox"] =
    SECTIONS.find((it) => it[2].split(" ").includes(route.screen)) ?? [];
  const open = (/** @type {string} */ key) =>
    location.assign(inProject(key, href(screens.split(" ")[0])));
  return select(
    projects.map(({ key, name }) => [key, name]),
    status?.key ?? "",
    open,
    "Project",
  );
}

/** `/` leads to the search from anywhere but a text box. @param {KeyboardEvent} event */
export function searchKey(event) {
  const isTyping =
    event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
  if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  /** @type {HTMLInputElement | null} */ (document.querySelector("header input"))?.select();
  /** @type {HTMLInputElement | null} */ (document.querySelector("header input"))?.focus();
}

function state() {
  if (!isLive) return h("small", madeAt ? `Read-only, made ${dateOf(madeAt)}` : "Read-only");
  const words = {
    starting: "Connecting",
    open: canEdit ? "Live" : "Live, to read and decide",
    lost: "Offline",
    refused: "Offline",
  };
  return h("small.state", { "data-state": connection.state }, words[connection.state]);
}

function news() {
  if (connection.state === "lost" || connection.state === "refused") {
    return h("p.banner", withCode(NEWS[connection.state]));
  }
  const isFull =
    isOutOfRoom() &&
    h("p.banner", "The browser has no room to keep this draft. Save it before you reload.");
  // The inbox names each project that does not load.
  const { problems } = ask(route.screen === "inbox" ? "inbox" : "definitions");
  return [isFull, problemList(problems, false)];
}

/** @param {string} section */
function counter(section) {
  /** @param {number} number @param {string} tone @param {string} title */
  const mark = (number, tone, title) =>
    number > 0 && h("span.badge", { "data-tone": tone, title }, number);
  if (section === "Inbox") return mark(inboxCount(), "gate", "Things that need you");
  // Asking for the problems starts a whole check, which would hold up the first screen.
  if (section !== "Install" || !ask("definitions").value || !ask("inbox").value) return null;
  const [problems, changes] = [allProblems(), ask("health").value?.changes.length ?? 0];
  if (!problems.length) return mark(changes, "plain", `${count(changes, "change")} to install`);
  const tone = problems[0].severity === "error" ? "bad" : "gate";
  return mark(problems.length, tone, count(problems.length, "problem"));
}

function searchBox() {
  const isSearching = route.screen === "search";
  const input = h("input", {
    type: "search",
    "aria-label": "Search everything",
    placeholder: "Search  /",
    value: isSearching ? param("q") : "",
    oninput: ({ target: { value: q } }) =>
      isSearching ? setQuery({ q }) : go(href("search", "", { q })),
  });
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    /** @type {HTMLElement | null} */ (document.querySelector("main .list a"))?.focus();
  };
  return h("form", { role: "search", onsubmit }, input);
}
