// A person's yes or no at a gate, or their answer to a question.

/** @import { Task } from "../types.js" */
/** @import { Problem } from "../data/server.js" */
import { keep, kept } from "../data/kept.js";
import { problemsOf } from "../data/server.js";
import { isLive } from "../data/snapshot.js";
import { h, redraw } from "../lib/dom.js";
import { bare } from "../lib/format.js";
import { button, copyable } from "../parts/bits.js";
import { refusal } from "../parts/problems.js";
import { act } from "./actions.js";
import { closedGates } from "./standing.js";

/** Why the last decision on each task was not taken. @type {Map<string, Problem[]>} */
const refused = new Map();

/** After a decision the next task slides under the pointer, where a double click would decide it too. */
const PAUSE_MS = 700;

let isBusy = false;

/** @param {Task} task */
export function decision(task) {
  const gates = closedGates(task);
  const asks = task.waitsFor === "answer" || task.waitsFor === "advice";
  if (!gates.length && !task.awaitsApproval && !asks) return null;
  const byHand = asks ? `taskflow task answer ${task.id} TEXT` : `taskflow approve ${task.id}`;
  if (!isLive) return !task.hasHiddenId && copyable(byHand);

  const noteName = `decision ${task.id}`;
  /** @param {string} action @param {string | null} agent @param {string} done */
  const decide = async (action, agent, done, words = kept(noteName)) => {
    if (isBusy) return;
    isBusy = true;
    refused.delete(task.id);
    try {
      const shown = { seen: task.history.length, commit: task.commit };
      await act(task, action, { agent, note: words, ...shown }, done);
      keep(noteName, null);
    } catch (error) {
      refused.set(task.id, problemsOf(error));
    }
    redraw();
    setTimeout(() => {
      isBusy = false;
      redraw();
    }, PAUSE_MS);
  };
  const note = h("input", {
    "aria-label": `${asks ? "Answer to" : "Note on"} ${task.title}`,
    placeholder: asks ? "Your answer" : "Note (required to reject)",
    value: kept(noteName) ?? "",
    oninput: ({ target }) => keep(noteName, target.value || null),
  });
  if (asks) {
    const question = task.questions.find(({ answer }) => answer === null);
    /** @param {string} label @param {string} [words] */
    const reply = (label, words) =>
      button(label, () => decide("answer", null, "Answered.", words), { "aria-disabled": isBusy });
    return h(
      "div.decision",
      h(
        "p.remark",
        question?.text ?? "Three tries have ended without a move. How should it go on?",
      ),
      h(
        "div.row",
        question?.options.map((option) => reply(option, option)),
        note,
        reply("Answer"),
      ),
      refusal(refused.get(task.id) ?? []),
    );
  }
  const choices = gates.length ? gates : [{ agent: null, command: null }];
  const approvals = choices.map(({ agent, command: start }) => {
    const command = task.awaitsApproval ? `taskflow land ${task.id}` : start;
    const done = command && !task.hasHiddenId ? `Approved. Next: ${command}` : "Approved.";
    const label = agent && gates.length > 1 ? `Approve ${bare(agent)}` : "Approve";
    return button(label, () => decide("approve", agent, done), {
      key: agent ?? "commit",
      "data-look": "primary",
      "aria-disabled": isBusy,
    });
  });
  const reject = button("Reject", () => decide("reject", null, "Sent back."), {
    "aria-disabled": isBusy,
  });
  return h(
    "div.decision",
    h("div.row", note, approvals, reject),
    refusal(refused.get(task.id) ?? []),
  );
}

/** What a person's yes allows. @param {Task} task */
export function gateSentence(task) {
  const ways = closedGates(task).map(
    ({ agent, when }) => bare(agent) + (when ? ` (when ${when})` : ""),
  );
  const covers = task.covers.length ? ` It covers ${task.covers.join(", ")} as it is now.` : "";
  const sentences = [
    ways.length > 0 && `Approving lets ${ways.join(" or ")} take over.${covers}`,
    task.awaitsApproval &&
      `Your approval is for commit ${task.commit?.slice(0, 10)}, and no later one.`,
    task.awaitsHost && `Its branch ${task.branch} is pushed. Merge it on the host.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
