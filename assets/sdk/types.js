// The shapes of the values that the SDK takes and gives.

/**
 * A game's types by name, as "world generate" writes them. Without bindings, any stands in its place.
 * @typedef {object} Game
 * @property {object} components
 * @property {object} resources
 * @property {object} events
 * @property {Record<string, {args: unknown, reply: unknown}>} commands Queries too.
 */

/**
 * @template {Game} [G=any]
 * @typedef {object} Options
 * @property {{shapes: object, game?: G}} [bindings] From "world generate". Names and values are then checked by the compiler, and cross exactly.
 * @property {string} [url] Such as ws://127.0.0.1:7780/ws. In a page, the page's own server by default.
 * @property {'session' | 'local' | TokenStorage} [storage] Keeps the tokens for resume and rejoin. With session, a reload needs no login.
 * @property {'session' | 'local' | TokenStorage} [guestStorage] Keeps a guest's secret; local by default.
 * @property {'binary' | 'json'} [codec] The form in which updates travel; binary by default.
 * @property {boolean | StepRule} [predict] Takes the player's steps ahead of the server. True knows the walls of game/tiles; a game with step rules of its own gives a function.
 * @property {number} [retries] Failed tries in a row before the client gives up; 20 by default.
 * @property {number} [retryDelay] Milliseconds before the first retry; 1000 by default.
 * @property {number} [maxRetryDelay] Where that delay stops doubling; 30000 by default.
 * @property {new (url: string, protocols: string[]) => any} [WebSocket] In place of the global class.
 */

/**
 * Repeats a game's LimitStep hooks for the player. It may be asked about one step many times.
 * @callback StepRule
 * @param {import('./client.js').Client} client
 * @param {Position} from
 * @param {Offset} step In whole millimetres.
 * @returns {Offset} As much of it as the server will allow.
 */

/**
 * @typedef {object} TokenStorage
 * @property {(key: string) => string | null} getItem
 * @property {(key: string, value: string) => void} setItem
 * @property {(key: string) => void} removeItem
 */

/** @typedef {{name: string, password?: string} | {jwt: string, name?: string} | {secret: string}} Credentials */

/**
 * The account's credential, which every change to it asks for again. A guest needs none: the client has its secret.
 * @typedef {{password: string} | {jwt: string}} Proof
 */

/** @typedef {'closed' | 'connecting' | 'online' | 'reconnecting'} State */

/**
 * @typedef {object} StateChange
 * @property {State} state
 * @property {import('./error.js').WorldError} [cause] Why the client closed, or has to try again.
 * @property {number} [retryIn] Milliseconds until it tries again.
 * @property {{place: number, waiting: number}} [queue] The world is full, and the client waits for a seat. Place 1 is next.
 */

/**
 * What the server said when it let this client in.
 * @typedef {object} Session
 * @property {number} id The player's entity.
 * @property {string} name
 * @property {string} world The name of the one that the player is in.
 * @property {'player' | 'control' | 'observe'} mode
 * @property {boolean} guest The account has yet to be claimed. Like the name and the roles, this is kept up to date.
 * @property {string[]} roles
 * @property {boolean} created The player has never been in the world before.
 * @property {boolean} resumed The player was already in the world, or suspended.
 * @property {number} otherControllers How many were there when this client attached.
 * @property {number} tickRate Ticks a second.
 * @property {number} speed Millimetres a second.
 * @property {number} viewRadius Millimetres; 0 is no limit.
 * @property {boolean} flying The z of a move counts.
 * @property {string} [build] Names the server's program and its page.
 * @property {number} serverStarted When this run of it began, in Unix milliseconds.
 */

/**
 * How an attached client's player is doing.
 * @typedef {object} PlayerStatus
 * @property {'active' | 'stale' | 'dead'} status Stale is connected but silent; dead is not connected.
 * @property {boolean} inGame
 * @property {number[]} controllers Connection numbers.
 * @property {number[]} observers
 */

/**
 * An exact place, in millimetres.
 * @typedef {{readonly x: bigint, readonly y: bigint, readonly z: bigint}} Position
 */

/**
 * The way from one position to another, in millimetres.
 * @typedef {{x: number, y: number, z: number}} Offset
 */

/**
 * An entity in view. The object is updated in place from its spawn to its despawn.
 * @template {Game} [G=any]
 * @typedef {object} Entity
 * @property {number} id
 * @property {string} [name] Only players have one.
 * @property {Position} position
 * @property {boolean} [nowhere] True while it has no place, as a guild has none. Its position is then the origin.
 * @property {Partial<G['components']>} components
 */

/**
 * @typedef {object} Change
 * @property {boolean} moved
 * @property {boolean} teleport The move was a jump.
 * @property {string[]} components The names of those that were added or changed.
 * @property {string[]} removed
 */

/**
 * What became of a command.
 * @template [R=any]
 * @typedef {object} Reply
 * @property {boolean} ok The game said that it succeeded.
 * @property {'handled' | 'not_handled' | 'unknown'} outcome Whether the game ran it.
 * @property {R} [result]
 * @property {string} [code] Unless ok: the server's code, or offline, too_large, moved, reply_lost or not_confirmed.
 * @property {string} [message]
 */

/**
 * How far a crash took the world back. What happened in between is undone.
 * @typedef {object} WentBack
 * @property {number} from The last tick that this client saw.
 * @property {number} to The last tick that was saved.
 * @property {number} milliseconds The play between the two.
 * @property {boolean} acted A command of this client's may be among what is undone. A durable one never is.
 */

/** @typedef {{types: string, commands: Record<string, string>}} Digests Those of the game's types as the bindings have them, and of each command. */

/**
 * @typedef {object} NewBuild
 * @property {boolean} outdated The server's types are not those of the bindings, so it will refuse the commands that differ.
 */

/**
 * @typedef {object} Restart
 * @property {number} at When it is due, as by Date.now.
 * @property {string} message The operator's words, which may be empty.
 */

/**
 * What follows a command's name. Its arguments may be left out if it needs none.
 * With durable, ok means that its effects are stored, so that no crash can undo them.
 * @template A
 * @typedef {{} extends A ? [args?: A, options?: {durable?: boolean}] : [args: A, options?: {durable?: boolean}]} CommandParameters
 */

/**
 * What Client.on can listen for.
 * @template {Game} [G=any]
 * @typedef {object} Callbacks
 * @property {(change: StateChange) => void} state
 * @property {(doubtful: boolean) => void} doubtful The server has been silent for two seconds, or that is over.
 * @property {(name: string) => void} world The player is in another world. The view is already the new one.
 * @property {(space: Entity<G> | undefined) => void} space The player is in another space; undefined is the main one.
 * @property {(entity: Entity<G>) => void} spawn
 * @property {(entity: Entity<G>, change: Change) => void} change
 * @property {(entity: Entity<G>, reason: 'logout' | 'disconnected' | 'out_of_view' | 'removed' | 'reset') => void} despawn
 * @property {(name: keyof G['resources'] & string, value: G['resources'][keyof G['resources']]) => void} resource
 * @property {(name: keyof G['events'] & string, data: G['events'][keyof G['events']]) => void} event
 * @property {(tick: number) => void} update After all the other callbacks of one update.
 * @property {(session: Session) => void} account The name, the roles or the credentials have changed.
 * @property {(status: PlayerStatus) => void} playerStatus
 * @property {(error: import('./error.js').WorldError) => void} refused The server refused a move.
 * @property {(by: Offset) => void} correction The prediction was wrong by so much, which is being eased out.
 * @property {(loss: WentBack) => void} wentBack A crash has undone some of what this client saw. The view is already the new one.
 * @property {(name: keyof G['commands'] & string, reply: Reply) => void} reply Any command has resolved.
 * @property {(news: NewBuild) => void} newBuild The server is not the build that it was, or not that of the bindings.
 * @property {(restart: Restart | undefined) => void} restart An operator has announced one; undefined says that it is off, or over.
 */

export {};
