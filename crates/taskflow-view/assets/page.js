// Draws the page from the JSON model. Users' text only ever becomes text nodes.
"use strict";

const model = JSON.parse(document.getElementById("model").textContent);
const view = document.getElementById("view");

// More rows than this would make a list lag behind typing.
const ROWS = 100;
const USERS = 8;

const REASONS = {
  listed: "listed by the agent",
  baseline: "inherited as baseline",
  extend: "added by extend",
  included: "included by a template",
  "flow-edge": "added by a flow edge",
};

function element(name, attributes, ...children) {
  const node = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) {
    if (value) node.setAttribute(key, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child) node.append(child);
  }
  return node;
}

const muted = (...children) => element("p", { class: "muted" }, children);
const badge = (text) => element("span", { class: "badge" }, text);
const heading = (text) => element("h1", { tabindex: "-1" }, text);
const stack = (items) => element("ul", { class: "stack" }, items);
const joined = (items, separator) => items.map((item, index) => [index > 0 && separator, item]);
const tokens = (count) => `about ${count.toLocaleString("en")} tokens`;

// A reference is `module:ID`, `agent:ID` or `flow:ID`.
function link(reference) {
  const [, type, id] = reference.match(/^(\w+):(.*)$/);
  return element("a", { href: `#${type}s/${id}` }, element("code", {}, id));
}

function badges(item) {
  const marks = [item.kind, item.source, item.installed && "installed", item.locked && "locked"];
  return [...marks, item.overrides && `overrides ${item.overrides}`].filter(Boolean).map(badge);
}

function usedBy(item, limit = Infinity) {
  const more = item.usedBy.length - limit;
  const links = joined(item.usedBy.slice(0, limit).map(link), ", ");
  return links.length > 0 && muted("Used by ", links, more > 0 && ` and ${more} more`);
}

function introduction(item) {
  return [
    heading(item.title),
    element("p", {}, element("code", {}, item.id), badges(item)),
    item.description && element("p", {}, item.description),
    item.file && muted("Defined in ", element("code", {}, item.file)),
    usedBy(item),
  ];
}

function warnings(problems) {
  const warning = ({ code, message, help, location }) =>
    element(
      "li",
      { class: "card warning" },
      element("p", {}, element("strong", {}, `${code}: `), message),
      location && muted(element("code", {}, `${location.file}:${location.line}`)),
      help && muted(help),
    );
  return problems.length > 0 && stack(problems.map(warning));
}

function diagram(flow) {
  const svg = new DOMParser().parseFromString(flow.svg, "image/svg+xml").documentElement;
  for (const agent of svg.querySelectorAll(".agent")) {
    const anchor = document.createElementNS(svg.namespaceURI, "a");
    anchor.setAttribute("href", `#agents/${agent.dataset.id}`);
    anchor.setAttribute("aria-label", `Prompt of ${agent.dataset.id}`);
    agent.replaceWith(anchor);
    anchor.append(agent);
  }
  return element("div", { class: "card diagram" }, svg);
}

function flowView(flow) {
  const tab = (other) =>
    element("a", { href: `#flows/${other.id}`, "aria-current": other === flow && "page" }, other.title);
  return [
    model.flows.length > 1 && element("nav", { "aria-label": "Flows" }, model.flows.map(tab)),
    introduction(flow),
    warnings(flow.warnings) || muted("No warnings. Choose an agent to read its prompt."),
    diagram(flow),
  ];
}

function source({ definition, reason, bundles, omittedBundles, file, source, overrides }) {
  const omitted = omittedBundles ? [`${omittedBundles} more`] : [];
  const through = joined([...omitted, ...bundles.map((bundle) => link(`module:${bundle}`))], " › ");
  return element(
    "li",
    {},
    link(definition),
    muted(REASONS[reason] ?? reason, through.length > 0 && [", through ", through]),
    muted(file ? element("code", {}, file) : source, overrides && `, overrides ${overrides}`),
  );
}

function agentView(agent) {
  const block = ({ sources, text, include, estimatedTokens }) =>
    element(
      "li",
      { class: "card block" },
      element("div", { class: "sources" }, element("ul", {}, sources.map(source)), muted(tokens(estimatedTokens))),
      element("div", {}, include && muted(element("code", {}, `@${include}`)), element("pre", {}, model.texts[text])),
    );
  return [
    introduction(agent),
    agent.command && muted("Started with ", element("code", {}, agent.command)),
    element("h2", {}, "Prompt"),
    muted(`${agent.blocks.length} blocks, ${tokens(agent.estimatedTokens)} (an estimate, includes counted).`),
    stack(agent.blocks.map(block)),
  ];
}

function moduleView(module) {
  const { id, title, description, kind, heading, body, content, modules, ...keys } = module.definition;
  const prose = [heading, body, content].filter(Boolean).join("\n\n");
  const members = joined((modules ?? []).map((member) => link(`module:${member}`)), ", ");
  const texts = [prose, Object.keys(keys).length > 0 && JSON.stringify(keys, null, 2)].filter(Boolean);
  return [
    introduction(module),
    members.length > 0 && muted("Holds ", members),
    stack(texts.map((text) => element("li", { class: "card" }, element("pre", {}, text)))),
  ];
}

// What was typed stays when the reader comes back from a result.
const filters = {};

function browser(title, items) {
  const words = items.map((item) =>
    [item.id, item.title, item.description, item.kind, item.source, item.locked && "locked", ...item.usedBy]
      .filter(Boolean)
      .join(" ")
      .toLowerCase(),
  );
  const kinds = [...new Set(items.map((item) => item.kind))].sort();
  const option = (kind) => element("option", {}, kind);
  const label = `Search ${title.toLowerCase()}`;
  const [search, kind] = (filters[title] ??= [
    element("input", { type: "search", id: "search", "aria-label": label, placeholder: `${label} (press /)` }),
    element("select", { "aria-label": "Kind" }, option("every kind"), kinds.map(option)),
  ]);
  const count = element("p", { class: "muted", role: "status" });
  const list = element("ul", { class: "stack", id: "results" });
  const more = element("button", { type: "button" }, "Show more");

  const row = (item) =>
    element(
      "li",
      { class: "card" },
      element("p", {}, link(`${item.type}:${item.id}`), badges(item)),
      element("p", {}, item.description ?? item.title),
      usedBy(item, USERS),
    );
  function show(limit) {
    const terms = search.value.toLowerCase().split(/\s+/);
    const fits = (item, index) =>
      (kind.selectedIndex === 0 || item.kind === kind.value) && terms.every((term) => words[index].includes(term));
    const found = items.filter(fits);
    list.replaceChildren(...found.slice(0, limit).map(row));
    count.textContent = `${found.length} of ${items.length}`;
    more.hidden = found.length <= limit;
    more.onclick = () => {
      show(limit + ROWS);
      list.children[limit].querySelector("a").focus();
    };
  }
  search.oninput = kind.onchange = () => show(ROWS);
  show(ROWS);
  return [heading(title), element("div", { class: "filters" }, search, kinds.length > 1 && kind), count, list, more];
}

function coloured(node, color) {
  if (color && CSS.supports("color", color)) node.style.setProperty("--status", color);
  return node;
}

function column(status, aliases, tasks) {
  const card = ({ id, title, next }) =>
    element(
      "li",
      {},
      element("p", {}, title),
      muted(element("code", {}, id)),
      next.length > 0 && muted("Next: ", joined(next.map((agent) => link(`agent:${agent}`)), ", ")),
    );
  const alias = (state) => coloured(element("span", { class: "badge alias" }, state.title), state.color);
  const node = element(
    "section",
    { class: "card column" },
    element("h3", {}, status.title, badge(String(tasks.length)), status.terminal && badge("terminal")),
    aliases.length > 0 && muted("Also", aliases.map(alias)),
    stack(tasks.map(card)),
  );
  return coloured(node, status.color);
}

function board(id) {
  const flow = model.flows.find((flow) => flow.id === id) ?? { title: `${id} (no such flow)`, statuses: [], states: [] };
  const columns = new Map(flow.statuses.map((status) => [status.id, { status, tasks: [] }]));
  for (const task of model.tasks.filter((task) => task.flow === id)) {
    const key = flow.states.find((state) => state.id === task.status)?.mapsTo ?? task.status;
    if (!columns.has(key)) columns.set(key, { status: { id: key, title: `${key} (no such status)` }, tasks: [] });
    columns.get(key).tasks.push(task);
  }
  const draw = ({ status, tasks }) => column(status, flow.states.filter((state) => state.mapsTo === status.id), tasks);
  return [element("h2", {}, flow.title), element("div", { class: "board" }, [...columns.values()].map(draw))];
}

function tasksView() {
  const installed = model.flows.filter((flow) => flow.installed).map((flow) => flow.id);
  const flows = new Set([...installed, ...model.tasks.map((task) => task.flow)]);
  return [
    heading("Tasks"),
    model.tasks.length === 0 && muted("None yet. ", element("code", {}, "taskflow task new TITLE"), " opens one."),
    warnings(model.taskWarnings),
    [...flows].map(board),
  ];
}

function detail(items, id, draw) {
  const item = items.find((item) => item.id === id);
  return item ? draw(item) : [heading("Not found"), muted(element("code", {}, id), " is not defined.")];
}

const SECTIONS = new Map([
  ["flows", (id) => detail(model.flows, id || model.flows[0].id, flowView)],
  ["agents", (id) => (id ? detail(model.agents, id, agentView) : browser("Agents", model.agents))],
  ["modules", (id) => (id ? detail(model.modules, id, moduleView) : browser("Modules", model.modules))],
  ["tasks", tasksView],
]);

function route() {
  const [asked, ...id] = location.hash.slice(1).split("/");
  const section = SECTIONS.has(asked) ? asked : "flows";
  view.replaceChildren(element("div", {}, SECTIONS.get(section)(id.join("/"))));
  for (const tab of document.querySelectorAll("header nav a")) {
    tab.ariaCurrent = tab.hash === `#${section}` ? "page" : null;
  }
}

addEventListener("hashchange", () => {
  route();
  scrollTo(0, 0);
  view.querySelector("h1").focus();
});

addEventListener("keydown", (event) => {
  const search = document.getElementById("search");
  if (event.key === "/" && search && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});

route();
