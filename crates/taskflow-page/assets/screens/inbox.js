// What needs a person in any project, most urgent first.

/** @import { Inbox } from "../types.js" */
import { connection, inProject } from "../data/connection.js";
import { canEdit, isLive } from "../data/snapshot.js";
import { ask, askForMoreCards, inboxCount } from "../data/store.js";
import { cardView, projectBadge } from "../inbox/card.js";
import { firstSteps } from "../inbox/first-steps.js";
import { legend } from "../inbox/keys.js";
import { slotsOf, tidyUp } from "../inbox/slots.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { href } from "../lib/router.js";
import { button, copyable, emptyState, heading, section } from "../parts/bits.js";
import { allProblems, problemList } from "../parts/problems.js";
import { newTask } from "../tasks/actions.js";
import { notifyButton } from "../tasks/notifications.js";
import { nextCommands } from "../tasks/standing.js";

const MOST_PROBLEMS = 4;

/** All that may come and go stands below the cards, so that it moves none. */
export function inboxScreen() {
  const inbox = /** @type {Inbox} */ (ask("inbox").value);
  const hasDefinitions = Boolean(ask("definitions").value);
  const [slots, total] = [slotsOf(inbox), inboxCount()];
  const left = total - inbox.cards.length - inbox.agents.length;
  const isNew = inbox.projects.every(({ hasTasks, errors }) => !hasTasks && !errors.length);
  const nothing = emptyState(
    "Nothing waits for you",
    "A task shows here when an agent asks a question, or reaches a step that needs a person's go-ahead.",
  );
  const hasGone = slots.some(({ isGone }) => isGone);
  const body = [
    heading(
      "Inbox",
      total ? `${count(total, "thing")} ${total === 1 ? "needs" : "need"} you.` : "All clear.",
      isLive &&
        button("Tidy up", tidyUp, {
          "aria-disabled": !hasGone,
          title: "Clear away what is settled",
        }),
      notifyButton(),
      canEdit &&
        button("New task", () => hasDefinitions && newTask(), { "aria-disabled": !hasDefinitions }),
    ),
    slots.length > 0 && [
      isLive && legend(),
      h(
        "ul.inbox",
        slots.map((slot) => cardView(slot, left > 0)),
      ),
    ],
    left > 0 &&
      button(`Show more (${left.toLocaleString("en")} left)`, askForMoreCards, {
        "data-look": "more",
      }),
    !total &&
      (isNew
        ? hasDefinitions && firstSteps()
        : inbox.projects.some((it) => !it.errors.length) && nothing),
    approved(inbox),
    unreadable(inbox),
    hasDefinitions && problems(),
  ];
  return { title: "Inbox", body, isLoading: isNew && !hasDefinitions };
}

/** taskflow starts no agent, so an approved task still needs someone to type its command. @param {Inbox} inbox */
function approved({ ready, readyTotal }) {
  const rows = ready.map(({ project, item: task }) =>
    h(
      "li",
      { key: `${project} ${task.id}` },
      h("a.grow", { href: inProject(project, href("tasks", task.id)) }, task.title),
      projectBadge(project),
      task.canLand && !task.hasHiddenId
        ? copyable(`taskflow land ${task.id}`)
        : nextCommands(task, 1),
    ),
  );
  const rest =
    readyTotal > ready.length && h("p.note", `${readyTotal - ready.length} more are on the board.`);
  return ready.length > 0 && section("Approved, and ready to start", h("ul.list", rows), rest);
}

/** @param {Inbox} inbox */
function unreadable({ projects }) {
  return projects
    .filter(({ errors }) => errors.length)
    .map(({ key, errors }) => {
      const name = connection.projects.find((one) => one.key === key)?.name;
      return section(`${name} cannot be shown`, problemList(errors.slice(0, MOST_PROBLEMS), false));
    });
}

function problems() {
  const all = allProblems();
  const rest =
    all.length > MOST_PROBLEMS &&
    h("a", { href: href("install") }, `See all ${all.length} problems`);
  const title =
    connection.projects.length > 1 ? `Problems in ${connection.status?.name}` : "Problems";
  return all.length > 0 && section(title, problemList(all.slice(0, MOST_PROBLEMS)), rest);
}
