// Starts the page, and chooses the screen for its address.

/** @import { Screen } from "./lib/router.js" */
import { connect, connection } from "./data/connection.js";
import { prepareSearch } from "./data/search-index.js";
import { takeToken } from "./data/server.js";
import { isLive } from "./data/snapshot.js";
import { ask, askAgainAbout, forgetDetails, inboxCount } from "./data/store.js";
import { editorKey, leaveEditor } from "./editor/toolbar.js";
import { inboxKey } from "./inbox/keys.js";
import { tidyUp } from "./inbox/slots.js";
import { h, redraw, start } from "./lib/dom.js";
import { href, route, startRouter } from "./lib/router.js";
import { heading, notFound } from "./parts/bits.js";
import { closeDialog, dialogView } from "./parts/dialog.js";
import { projectName, searchKey, shell } from "./parts/shell.js";
import { toastView } from "./parts/toast.js";
import { agentScreen } from "./screens/agent.js";
import { boardScreen } from "./screens/board.js";
import { flowScreen } from "./screens/flow.js";
import { inboxScreen } from "./screens/inbox.js";
import { installScreen } from "./screens/install.js";
import { libraryScreen } from "./screens/library.js";
import { moduleScreen } from "./screens/module.js";
import { searchScreen } from "./screens/search.js";
import { sourceScreen } from "./screens/source.js";
import { statsScreen } from "./screens/stats.js";
import { taskScreen } from "./screens/task.js";
import { leaveReview, reviewKey, reviewScreen } from "./screens/task-review.js";
import { forgetReading } from "./tasks/documents.js";
import { forgetVisit } from "./tasks/looked.js";
import { notifyOfNewCards } from "./tasks/notifications.js";

/** How often waiting times are brought up to date. */
const CLOCK_MS = 30_000;

const SCREENS = new Map(
  Object.entries(
    /** @type {Record<string, (id: string) => Screen>} */ ({
      inbox: inboxScreen,
      board: boardScreen,
      stats: statsScreen,
      search: searchScreen,
      install: installScreen,
      source: sourceScreen,
      review: reviewScreen,
      tasks: (id) => (id ? taskScreen(id) : boardScreen()),
      flows: (id) => (id ? flowScreen(id) : libraryScreen("flow")),
      agents: (id) => (id ? agentScreen(id) : libraryScreen("agent")),
      modules: (id) => (id ? moduleScreen(id) : libraryScreen("module")),
    }),
  ),
);

function app() {
  // The inbox needs no definitions, so that one broken project hides no other.
  const isInbox = route.screen === "inbox";
  const [definitions, inbox] = [ask("definitions"), ask("inbox")];
  const needed = isInbox ? inbox : definitions;
  if (!needed.value) {
    const isStuck = needed.problems.length || ["lost", "refused"].includes(connection.state);
    return shell(heading(isStuck ? "The project cannot be shown" : "Loading…", null));
  }
  leaveEditor();
  /** @type {Screen} */
  const screen = SCREENS.get(route.screen)?.(route.id) ?? notFound("such screen", href("inbox"));
  const waiting = inboxCount();
  const whose = isInbox && connection.projects.length > 1 ? "taskflow" : projectName();
  document.title = `${waiting ? `(${waiting}) ` : ""}${screen.title} · ${whose}`;
  notifyOfNewCards();
  const body = h(
    screen.isLoading ? "div" : "div.screen",
    { key: `${route.screen} ${route.id}` },
    screen.body,
  );
  return [shell(body), dialogView(), toastView()];
}

if (isLive) {
  takeToken();
  // A new address that is pasted into this tab changes only the fragment.
  addEventListener("hashchange", takeToken);
  connect();
  setInterval(redraw, CLOCK_MS);
  // The server does not watch the code, so it cannot tell when a check's result has gone stale.
  addEventListener("focus", () => connection.state === "open" && askAgainAbout(route.id));
}
startRouter(() => {
  forgetDetails();
  closeDialog();
  forgetReading();
  forgetVisit();
  tidyUp();
  leaveReview();
});
addEventListener("keydown", searchKey);
addEventListener("keydown", editorKey);
addEventListener("keydown", inboxKey);
addEventListener("keydown", reviewKey);
addEventListener("focusin", ({ target }) => {
  const isSearch = target instanceof HTMLInputElement && target.type === "search";
  if (isSearch && ask("definitions").value) prepareSearch();
});
start(/** @type {Element} */ (document.getElementById("app")), app);
