// What the admin routes answer. Moments are in Unix milliseconds.

/**
 * @typedef {object} Player
 * @property {number} id
 * @property {string} name
 * @property {'active' | 'stale' | 'dead'} status
 * @property {string} state
 * @property {number | null} duration milliseconds
 * @property {string} address
 * @property {string[] | null} position within its space
 * @property {number} space 0 is the main one
 */

/** @typedef {{ticks: number, mean: number, slowest: number, systems: number[]}} Second Times are in microseconds. */
/** @typedef {{budget: number, systems: string[], seconds: (Second | null)[]}} Chart */
/** @typedef {{rule: string, times: number}} Failure */

/**
 * @typedef {object} Overview
 * @property {string} world
 * @property {number} tick
 * @property {string} problem
 * @property {number} checkpointAge
 * @property {Chart} chart
 * @property {Failure[]} failures
 * @property {Player[]} players
 * @property {boolean} spaces whether the game has them
 * @property {{in: number, message?: string}} [restart]
 * @property {{max: number, taken: number, waiting: number}} [seats]
 * @property {{message: string, role: string, drain: boolean}} [maintenance]
 */

/**
 * @typedef {object} Letter
 * @property {number} id
 * @property {number} [player]
 * @property {string} [name] of the player, if it has an account
 * @property {string} [world]
 * @property {string} type
 * @property {number} posted
 * @property {number} [notBefore]
 * @property {number} [expires]
 * @property {'operator' | 'time' | 'player' | 'world' | 'game'} waitsFor
 * @property {string} [setAside] why it waits for an operator
 * @property {string} [returned] why it came back to its sender
 * @property {unknown} body null if it is damaged
 */

/** @typedef {{name: string, address: string, up: boolean, players: number, maxPlayers: number, maintenance?: unknown, successor?: string}} World */

/** @typedef {{id: number, name: string}} Who */

/** @typedef {{matches: (Who & {formerly?: string})[], exact?: boolean, more?: boolean}} Matches */

/** @typedef {{position?: unknown, home?: unknown, world?: unknown, arriving?: unknown, components?: Record<string, {data?: unknown, goods?: Amount[]} | null>}} Save */
/** @typedef {{save: Save | null, damagedSave?: string}} Saved */

/**
 * @typedef {object} Account
 * @property {Save | null} save
 * @property {string} [damagedSave]
 * @property {number} id
 * @property {string} name
 * @property {string} [world] in which it has a session
 * @property {boolean} [guest]
 * @property {string} [subject]
 * @property {string[]} [roles]
 * @property {string[]} [tokenRoles]
 * @property {boolean} banned
 * @property {string} [banReason]
 * @property {number} [banUntil]
 */

/** @typedef {{id: number, at: number, cause: string, bytes: number}} Version */
/** @typedef {{changes: {path: string, from?: unknown, to?: unknown}[], more?: boolean}} Difference */

/**
 * @typedef {object} Entry
 * @property {number} at
 * @property {string} action
 * @property {number} [player]
 * @property {string} [name]
 * @property {string} [detail]
 * @property {string} by
 * @property {string} [from]
 * @property {string} [reason]
 * @property {string} [world]
 */

/** @typedef {{kind: string, serial?: number, count: number | bigint}} Amount Of goods. */

/** @typedef {Amount & {at: number, rule?: string, from?: {label: string}, to?: {label: string}, reason?: string, world: string}} Movement */

/** @typedef {{holders?: (Amount & {holder: {label: string}})[], movements: Movement[], next?: number}} MovementPage */

/** @typedef {{day: string, reason: string, minted: string, burned: string}} Total */

/** @typedef {{since: string, until: string, kinds: string[], totals: Total[]}} Totals */

/** @typedef {{declared: boolean, creates: Amount[], destroys: Amount[], refusal?: string}} RestorePreview */

export {};
