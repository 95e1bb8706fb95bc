// The shapes of the data that `src/page/` makes. Only the type checker reads this file.

/**
 * @typedef {object} Problem
 * @property {"error" | "warning"} severity
 * @property {string} code
 * @property {string} message
 * @property {string | null} [help]
 * @property {{file: string, line: number, column: number} | null} [location]
 * @property {string} [id] The definition that it is about, with its kind.
 * @property {string} [task] The task that it is about.
 *
 * @typedef {{from: string, to: string | null, on: string | null}} PathStep
 * @typedef {Problem & {agents: string[], path: PathStep[]}} Finding
 *
 * @typedef {object} Change
 * @property {string} action
 * @property {string} path
 * @property {string | null} entry
 * @property {string | null} backup
 * @property {Problem | null} conflict
 * @property {string | null} diff
 *
 * @typedef {{problems: Problem[], changes: Change[]}} Report
 */

/**
 * @typedef {Record<string, any>} Fields A definition's keys, as `taskflow show --json` gives them.
 * @typedef {"flow" | "agent" | "module"} DefinitionType
 *
 * @typedef {object} Shown
 * @property {string} id
 * @property {DefinitionType} type
 * @property {string} kind
 * @property {string} title
 * @property {string | null} description
 * @property {string} source
 * @property {string | null} overrides
 * @property {string | null} file
 * @property {boolean} locked
 * @property {boolean} installed
 * @property {string[]} usedBy
 * @property {Fields} definition
 * @property {string} revision
 *
 * @typedef {{definition: string, reason: string, source: string, bundles: string[]}} BlockSource
 * @typedef {{text: number, include: string | null, estimatedTokens: number, sources: BlockSource[]}} Block
 * @typedef {{harness: string | null, command: string | null, blocks: Block[], estimatedTokens: number}} Prompt
 * @typedef {Prompt & {otherPrompts: Prompt[]}} Prompts
 *
 * @typedef {object} Definitions
 * @property {string} project
 * @property {Settings} settings
 * @property {(Shown & Picture)[]} flows
 * @property {(Shown & Prompts)[]} agents
 * @property {(Shown & {includedText?: string})[]} modules
 * @property {string[]} texts
 *
 * @typedef {object} Settings
 * @property {{id: string, title: string, enabled: boolean}[]} harnesses
 * @property {string[]} install
 * @property {string[]} checks
 * @property {boolean} enforceGates
 * @property {boolean} hasTaskRemote
 *
 * @typedef {object} Preview
 * @property {{changes: Change[], installs: Change[], errors: Problem[], warnings: Problem[], hints?: string[]}} edited
 * @property {Picture | null} flow
 * @property {Prompts | null} agent
 * @property {string[]} texts
 */

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {Point & {width: number, height: number}} Frame
 * @typedef {{style: "name" | "headline" | "remark", text: string}} Line
 * @typedef {{id: string, kind: string, lines: Line[], frame: Frame}} Box
 *
 * @typedef {object} Arrow
 * @property {string} from
 * @property {string} to
 * @property {string | null} on
 * @property {string} kind
 * @property {string | null} module The module that it comes from, if the flow does not have it.
 * @property {Line[]} lines
 * @property {Point[]} points
 * @property {Frame} frame Its label's.
 * @property {number} [edge] Its place among the flow's own edges.
 *
 * @typedef {{checks?: string[], allChecks?: boolean, docs?: string[]}} Evidence
 * @typedef {{id: string, title: string, color?: string, terminal?: boolean, evidence?: Evidence}} Status
 * @typedef {{id: string, title: string, mapsTo: string}} State
 * @typedef {{statuses: Status[], states: State[], boxes: Box[], arrows: Arrow[], warnings: Finding[]}} Picture
 * @typedef {{from: string, to: string, on?: string, handover?: {mode?: string, when?: string, limit?: number}}} Edge
 *
 * @typedef {object} Flow
 * @property {string} id
 * @property {string} title
 * @property {string[]} agents
 * @property {Edge[]} flow
 * @property {string[]} [entryAgents]
 * @property {Status[]} [statuses]
 * @property {State[]} [states]
 * @property {Record<string, Point>} [layout]
 */

/**
 * @typedef {object} TaskEvent
 * @property {string} event
 * @property {string} time
 * @property {string} [agent]
 * @property {string} [from]
 * @property {string} [to]
 * @property {string} [note]
 * @property {string} [name]
 * @property {boolean} [passed]
 * @property {string} [user]
 * @property {string} [branch]
 *
 * @typedef {{agent: string, mode?: string | null, when?: string | null, awaitsGate?: boolean, command?: string | null}} Turn
 * @typedef {{agent: string, to: string, awaitsGate: boolean, needs?: Evidence}} Move
 *
 * @typedef {object} Task
 * @property {string} id
 * @property {string} title
 * @property {string} flow
 * @property {string} status
 * @property {number} priority
 * @property {string[]} labels
 * @property {string[]} after
 * @property {string[]} links
 * @property {string[]} docs
 * @property {string | null} owner
 * @property {{name: string, worktree: string, branch: string | null, since: string, here: boolean} | null} claim
 * @property {{check: string, passed: boolean, time: string}[]} evidence
 * @property {boolean} cancelled
 * @property {boolean} terminal
 * @property {boolean} blocked
 * @property {boolean} waiting
 * @property {boolean} hasHiddenId
 * @property {TaskEvent[]} history
 * @property {string[]} next
 * @property {Turn[]} turns
 * @property {Move[]} moves
 * @property {Problem[]} warnings
 *
 * @typedef {{name: string, time: string | null, user: string | null, text: string, html: string, isMasked: boolean}} DocumentVersion
 * @typedef {{count: number, medianSeconds: number, maxSeconds: number}} Durations
 *
 * @typedef {object} Stats
 * @property {(Durations & {flow: string, status: string})[]} statuses
 * @property {(Durations & {flow: string, agent: string})[]} gates
 * @property {{flow: string, agent: string, tasks: number, rounds: number, most: number}[]} reviewRounds
 * @property {Record<string, number>} finishedByWeek
 */

/**
 * What each query is answered with.
 * @typedef {{
 *   definitions: Definitions,
 *   tasks: {tasks: Task[], taskWarnings: Problem[]},
 *   health: Report,
 *   stats: Stats | null,
 *   documents: DocumentVersion[],
 *   branch: {branch: string, base: string, diff: string | null, isCut: boolean} | null,
 *   mentions: string[],
 *   "supporting-files": {path: string, text: string | null}[],
 *   source: {text: string, revision: string},
 * }} Answers
 *
 * @typedef {{key: string, definitions: number, tasks: number, health: number, warning: Problem | null}} ServerStatus
 * @typedef {{title: string, body: import("./lib/dom.js").Child}} Screen
 */

export {};
