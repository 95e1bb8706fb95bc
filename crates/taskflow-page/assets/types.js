// Written by `cargo xtask golden` from the types that `src/wire.rs` lists.
// Only the type checker reads this file.

/** @typedef {"create" | "update" | "restore" | "adopt" | "replace" | "remove" | "put-back" |
 *   "release" | "conflict"} Action */
/** @typedef {"person" | "agent"} ActorKind */
/** @typedef {{ blocks: Array<Block>, command: string | null, errors?: Array<Diagnostic>,
 *   estimatedTokens: number, extended: Array<string>, flows: Array<string>, harness: string |
 *   null, otherPrompts: Array<Prompt> }} AgentPrompts */
/** @typedef {{ agents: Array<LiveAgent>, definitions: Definitions, documents: Documents,
 *   health: Report, inbox: Inbox, landing: LandingProgress | null, mentions: Array<string>,
 *   source: SourceText, stats: Stats | null, "supporting-files": Array<SupportingFile>,
 *   tasks: BoardNews, "whole-task": Task }} Answers */
/** @typedef {{ estimatedTokens: number, include: string | null, kind: BlockKind,
 *   sources: Array<BlockSource>, text: number }} Block */
/** @typedef {"section" | "include" | "subagents" | "advance" | "handover"} BlockKind */
/** @typedef {{ bundles: Array<string>, definition: string, file: string | null, locked: boolean,
 *   omittedBundles?: number, overrides: string | null, reason: Reason,
 *   source: string }} BlockSource */
/** @typedef {{ changed: Array<Summary>, edition: number, removed: Array<string>,
 *   taskWarnings: Array<Diagnostic> }} BoardNews */
/** @typedef {"committed" | "pushed" | "landed"} BranchStage */
/** @typedef {{ after: Array<string>, awaitsApproval: boolean, awaitsHost: boolean,
 *   blocked: boolean, blockers: Array<string>, branch: string | null, canLand: boolean,
 *   cancelled: boolean, changedDocs: Array<DocumentDiff>, claim: Claim | null, commit: string |
 *   null, covers: Array<string>, docs: Array<string>, evidence: Array<CheckResult>,
 *   flow: string, hasHiddenId: boolean, id: string, labels: Array<string>, last: Event | null,
 *   lastMove: Event | null, need: Need, owner: string | null, parent: string | null,
 *   priority: number, question: Question | null, recent: Array<Event>, revision: number,
 *   shownStatus: Status | null, since: string, status: string, subtasks: Array<Subtask>,
 *   terminal: boolean, title: string, turns: Array<NextAgent>, waiting: boolean,
 *   waitsFor: Wait | null, warnings: Array<Diagnostic> }} Card */
/** @typedef {{ action: Action, backup: string | null, conflict: Diagnostic | null,
 *   diff: string | null, entry: string | null, owner: string | null, path: string }} Change */
/** @typedef {{ added: number, files: number, removed: number }} ChangeSize */
/** @typedef {{ since: ChangeSize | null, whole: ChangeSize }} ChangeSizes */
/** @typedef {{ key: string, lines: Array<number> | null, new: FileSide | null, old: FileSide |
 *   null, path: string }} ChangedFile */
/** @typedef {{ check: string, passed: boolean, stale: boolean, time: string }} CheckResult */
/** @typedef {"passed" | "failed" | "stale" | "not-run"} CheckState */
/** @typedef {{ abandoned?: boolean, branch: string | null, here: boolean, name: string,
 *   since: string, worktree: string }} Claim */
/** @typedef {{ actor: ActorKind, commit: string | null, line: number, note: string | null,
 *   number: number, path: string, removed?: boolean, resolved: boolean, text: string,
 *   time: string }} Comment */
/** @typedef {{ check: string, state: CheckState }} CommitCheck */
/** @typedef {{ change: any, since: any }} Compared */
/** @typedef {{ definition: any, newAgents?: Array<any> }} DefinitionDraft */
/** @typedef {"module" | "agent" | "flow"} DefinitionKind */
/** @typedef {{ agents: Array<ShownAgentPrompts>, flows: Array<ShownFlowPicture>,
 *   modules: Array<ShownModuleText>, project: string, settings: Settings, texts: Array<string>,
 *   version: number }} Definitions */
/** @typedef {{ code: string, help: string | null, id?: string, location: Location | null,
 *   message: string, severity: Severity }} Diagnostic */
/** @typedef {{ diff: string, name: string }} DocumentDiff */
/** @typedef {{ html: string, isMasked: boolean, name: string, sinceApproval: string | null,
 *   text: string, time: string | null, user: string | null }} DocumentVersion */
/** @typedef {Array<DocumentVersion>} Documents */
/** @typedef {{ count: number, maxSeconds: number, medianSeconds: number,
 *   totalSeconds: number }} Durations */
/** @typedef {{ at?: Array<string>, from: string, handover?: EdgeHandover, on?: string,
 *   to: string }} Edge */
/** @typedef {{ limit?: number, mode: HandoverMode, when?: string }} EdgeHandover */
/** @typedef {"auto" | "gated" | "plain"} EdgeKind */
/** @typedef {{ changes: Array<Change>, errors: Array<Diagnostic>, hints: Array<string>,
 *   installs: Array<Change>, warnings: Array<Diagnostic> }} Edited */
/** @typedef {{ actor?: ActorKind, agent?: string, branch?: string, change?: string,
 *   commit?: string, covers?: Array<string>, event: EventKind, flow?: string, from?: string,
 *   landing?: boolean, name?: string, note?: string, noticed?: boolean, passed?: boolean,
 *   stale?: boolean, time: string, to?: string, tried?: boolean, unapproved?: boolean,
 *   user?: string }} Event */
/** @typedef {"created" | "moved" | "set" | "gate-opened" | "rejected" | "edited" | "noted" |
 *   "started" | "stopped" | "documented" | "checked" | "cancelled" | "reopened" | "removed" |
 *   "branched" | "approved" | "proposed" | "landed" | "purged" | "asked" | "answered" |
 *   "commented" | "resolved"} EventKind */
/** @typedef {{ allChecks?: boolean, approval?: boolean, branch?: BranchStage,
 *   checks?: Array<string>, docs?: Array<string> }} Evidence */
/** @typedef {{ kind: "text", rows: Array<Row> } | { bytes: Array<number | null>,
 *   kind: "binary" } | { bytes: Array<number | null>, kind: "huge" }} FileContent */
/** @typedef {{ mode: string, path: string, version: string }} FileSide */
/** @typedef {{ agents: Array<string>, code: string, help: string | null, id?: string,
 *   location: Location | null, message: string, path: Array<PathStep>,
 *   severity: Severity }} Finding */
/** @typedef {{ agents: Array<string>, description?: string, entryAgents?: Array<string>,
 *   flow: Array<Edge>, id: string, install?: Array<string>, layout?: Record<string, Point>,
 *   states?: Array<State>, statuses?: Array<Status>, title: string }} Flow */
/** @typedef {{ action: "add-agent", name: string } | { action: "insert-step", edge: number,
 *   name: string } | { action: "own-agents" } | { action: "remove-agent", id: string } |
 *   { action: "add-status", edge: number | null, name: string } | { action: "rename-status",
 *   id: string, name: string } | { action: "remove-status", id: string }} FlowChange */
/** @typedef {{ agent: string, at: Array<string>, module: string | null, to: string }} FlowMove */
/** @typedef {{ arrows: Array<PlacedArrow>, boxes: Array<PlacedBox>, moves: Array<FlowMove>,
 *   selfRouting: Array<string>, states: Array<State>, statuses: Array<Status>, svg: string,
 *   warnings: Array<Finding> }} FlowPicture */
/** @typedef {{ height: number, width: number, x: number, y: number }} Frame */
/** @typedef {{ agent: string, count: number, flow: string, maxSeconds: number,
 *   medianSeconds: number, totalSeconds: number }} GateTime */
/** @typedef {"gated" | "auto"} HandoverMode */
/** @typedef {{ enabled: boolean, id: string, title: string }} HarnessChoice */
/** @typedef {{ agents: Array<{ item: LiveAgent, project: string }>, cards: Array<{ item: Card,
 *   project: string }>, projects: Array<InboxProject>, ready: Array<{ item: Summary,
 *   project: string }>, readyTotal: number }} Inbox */
/** @typedef {{ count: number, errors: Array<Diagnostic>, hasTasks: boolean, key: string,
 *   warnings: Array<TaskWarning> }} InboxProject */
/** @typedef {string | "agent:*" | "module:*" | "flow:*"} Item */
/** @typedef {"mine" | "theirs" | "both"} Keep */
/** @typedef {{ advice: string | null, commit: string, isUnderWay: boolean,
 *   problems: Array<Diagnostic>, step: string }} LandingProgress */
/** @typedef {{ commit: string, isOwn: boolean, time: string }} LastDecision */
/** @typedef {{ style: "name", text: string } | { style: "headline", text: string } |
 *   { style: "remark", text: string }} Line */
/** @typedef {{ file: string | null, harness: string, id: string, isIdle: boolean,
 *   isWaiting: boolean, task: string | null, time: string, tool: string | null,
 *   worktree: string }} LiveAgent */
/** @typedef {{ column: number, file: string, line: number }} Location */
/** @typedef {{ canKeepBoth: boolean, mine: any | null, place: Array<string>, theirs: any |
 *   null }} MergeConflict */
/** @typedef {{ conflicts: Array<MergeConflict>, value: any }} Merged */
/** @typedef {"decision" | "answer" | "advice" | "failed-landing" | "stale-approval" | "merge" |
 *   "abandoned" | "stuck"} Need */
/** @typedef {{ commit: string, difference: string }} NewerCommit */
/** @typedef {{ agent: string, awaitsGate: boolean, command: string | null, mode: HandoverMode |
 *   null, when: string | null }} NextAgent */
/** @typedef {"entry" | "agent" | "terminal" | "outside"} NodeKind */
/** @typedef {{ agent: string, awaitsGate: boolean, needs?: Evidence, to: string }} OpenMove */
/** @typedef {{ from: string, on: string | null, to: string | null }} PathStep */
/** @typedef {{ isChanged: boolean, isSign: boolean, text: string }} Piece */
/** @typedef {{ x: number, y: number }} Pixel */
/** @typedef {{ frame: Frame, from: string, kind: EdgeKind, lines: Array<Line>, module: string |
 *   null, on: string | null, points: Array<Pixel>, to: string }} PlacedArrow */
/** @typedef {{ frame: Frame, id: string, kind: NodeKind, lines: Array<Line> }} PlacedBox */
/** @typedef {{ comment: Comment, isOutdated: boolean, line: number | null, path: string,
 *   quote: string | null }} PlacedComment */
/** @typedef {{ changes: Array<Change>, fingerprint: string, outdated?: Array<string>,
 *   problems: Array<Diagnostic> }} Plan */
/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ agent: AgentPrompts | null, edited: Edited, flow: FlowPicture | null,
 *   texts: Array<string> }} Preview */
/** @typedef {{ blocks: Array<Block>, command: string | null, errors?: Array<Diagnostic>,
 *   estimatedTokens: number, flows: Array<string>, harness: string | null }} Prompt */
/** @typedef {{ answer: string | null, options: Array<string>, relayed: boolean, text: string,
 *   time: string }} Question */
/** @typedef {"listed" | "baseline" | "extend" | "flow-edge" | "included"} Reason */
/** @typedef {{ changes: Array<Change>, outdated?: Array<string>,
 *   problems: Array<Diagnostic> }} Report */
/** @typedef {{ base: string, branch: string, canApprove: boolean, canLand: boolean,
 *   canReject: boolean, checks: Array<CommitCheck>, comments: Array<PlacedComment>,
 *   commit: string, compared: Compared | null, decision: LastDecision | null, events: number,
 *   files: Array<ChangedFile>, fork: string | null, isSince: boolean, newer: NewerCommit | null,
 *   size: ChangeSize, warnings: Array<Diagnostic>, weightyEvents: number }} Review */
/** @typedef {{ agent: string, flow: string, most: number, rounds: number,
 *   tasks: number }} ReviewRounds */
/** @typedef {{ kind: "line", new: number | null, old: number | null, pieces: Array<Piece> } |
 *   { first: number, kind: "gap", last: number }} Row */
/** @typedef {{ agents: number, definitions: number, health: number, key: string, name: string,
 *   tasks: number, warning: Diagnostic | null }} ServerStatus */
/** @typedef {{ checks: Array<string>, enforceGates: boolean, extend: Record<string,
 *   Array<string>>, harnesses: Array<HarnessChoice>, hasTaskRemote: boolean,
 *   install: Array<Item> }} Settings */
/** @typedef {"error" | "warning"} Severity */
/** @typedef {{ definition: any, description: string | null, file: string | null, id: string,
 *   installed: boolean, isOnlyAPart: boolean, kind: string, locked: boolean, overrides: string |
 *   null, revision: string, source: string, title: string, type: DefinitionKind,
 *   usedBy: Array<string> }} Shown */
/** @typedef {{ blocks: Array<Block>, command: string | null, definition: any,
 *   description: string | null, errors?: Array<Diagnostic>, estimatedTokens: number,
 *   extended: Array<string>, file: string | null, flows: Array<string>, harness: string | null,
 *   id: string, installed: boolean, isOnlyAPart: boolean, kind: string, locked: boolean,
 *   otherPrompts: Array<Prompt>, overrides: string | null, revision: string, source: string,
 *   title: string, type: DefinitionKind, usedBy: Array<string> }} ShownAgentPrompts */
/** @typedef {{ arrows: Array<PlacedArrow>, boxes: Array<PlacedBox>, definition: any,
 *   description: string | null, file: string | null, id: string, installed: boolean,
 *   isOnlyAPart: boolean, kind: string, locked: boolean, moves: Array<FlowMove>,
 *   overrides: string | null, revision: string, selfRouting: Array<string>, source: string,
 *   states: Array<State>, statuses: Array<Status>, svg: string, title: string,
 *   type: DefinitionKind, usedBy: Array<string>, warnings: Array<Finding> }} ShownFlowPicture */
/** @typedef {{ definition: any, description: string | null, error?: Diagnostic, file: string |
 *   null, id: string, includedText?: string, installed: boolean, isOnlyAPart: boolean,
 *   kind: string, locked: boolean, overrides: string | null, revision: string, source: string,
 *   title: string, type: DefinitionKind, usedBy: Array<string> }} ShownModuleText */
/** @typedef {{ revision: string, text: string }} SourceText */
/** @typedef {{ color?: string, id: string, mapsTo: string, title: string }} State */
/** @typedef {{ finishedByWeek: Record<string, number>, gates: Array<GateTime>,
 *   reviewRounds: Array<ReviewRounds>, statuses: Array<StatusTime>,
 *   warnings: Array<Diagnostic> }} Stats */
/** @typedef {{ color?: string, evidence?: Evidence, id: string, rejectTo?: string,
 *   terminal?: boolean, title: string }} Status */
/** @typedef {{ count: number, flow: string, maxSeconds: number, medianSeconds: number,
 *   status: string, totalSeconds: number }} StatusTime */
/** @typedef {{ done: boolean, id: string }} Subtask */
/** @typedef {{ after: Array<string>, awaitsApproval: boolean, awaitsHost: boolean,
 *   blocked: boolean, blockers: Array<string>, branch: string | null, canLand: boolean,
 *   cancelled: boolean, claim: Claim | null, flow: string, hasHiddenId: boolean, id: string,
 *   labels: Array<string>, last: Event | null, owner: string | null, parent: string | null,
 *   priority: number, revision: number, since: string, status: string, subtasks: Array<Subtask>,
 *   terminal: boolean, title: string, turns: Array<NextAgent>, waiting: boolean,
 *   waitsFor: Wait | null, warnings: Array<Diagnostic> }} Summary */
/** @typedef {{ path: string, text: string | null }} SupportingFile */
/** @typedef {{ after: Array<string>, anyoneInTurn: boolean, awaitsApproval: boolean,
 *   awaitsHost: boolean, blocked: boolean, blockers: Array<string>, branch: string | null,
 *   canLand: boolean, cancelled: boolean, claim: Claim | null, comments: Array<Comment>,
 *   commit: string | null, covers: Array<string>, docs: Array<string>,
 *   evidence: Array<CheckResult>, flow: string, folder: string, hasHiddenId: boolean,
 *   history: Array<Event>, id: string, labels: Array<string>, landed: string | null,
 *   last: Event | null, links: Array<string>, moves: Array<OpenMove>, next: Array<string>,
 *   owner: string | null, parent: string | null, priority: number, questions: Array<Question>,
 *   revision: number, since: string, status: string, subtasks: Array<Subtask>,
 *   terminal: boolean, title: string, turns: Array<NextAgent>, version: number,
 *   waiting: boolean, waitsFor: Wait | null, warnings: Array<Diagnostic> }} Task */
/** @typedef {{ code: string, help: string | null, id?: string, location: Location | null,
 *   message: string, severity: Severity, task: string | null }} TaskWarning */
/** @typedef {"answer" | "advice" | "claim" | "merge" | "decision" | "landing" | "branch" |
 *   "status" | "permission"} Wait */

export {};
