/** The shapes that the daemon sends, as far as the inspector reads them. See openapi.json. */

/**
 * @typedef {[number, number, number]} Vector
 * @typedef {Record<string, unknown>} Fields
 * @typedef {{id: string, owner: string, time: number, actor_count: number, clock: string, up: string,
 *     units_per_metre: number, hour: number, settings: Fields, cursor: string, held?: boolean,
 *     recording?: {since: number, until: number, full: boolean, rolling?: boolean}}} World
 * @typedef {{client: string, role: "reader" | "writer" | "owner"}} Access
 * @typedef {{min: Vector, max: Vector, yaw?: number}} Box
 * @typedef {{id: string, wind: Vector, boxes: Box[], level?: string,
 *     doors?: (Box & {id: string, open: boolean})[], links?: Link[]}} Space
 * @typedef {{id: string, from: Vector, to: Vector, space?: string}} Link
 * @typedef {{vertices: number[], polygons: number[][]}} Navmesh
 * @typedef {{action?: string, target?: string, reason?: string, since?: number, next_scan?: number,
 *     point?: Vector, woken?: boolean, opponents?: string[], overrides?: string[], behaviour?: string,
 *     range?: number, taunt?: {by: string, until: number}, cooldowns?: Record<string, number>,
 *     effects?: Effect[], routine?: Routine, wanted_by?: string[], aware_of?: string[],
 *     path?: {time: number, points: Vector[], speed: number, facing?: Vector}}} ActorState
 * @typedef {{id: string, threat: number, seen: number, seen_at: Vector}} Opponent
 * @typedef {{field: string, amount?: number, until: number, source?: string}} Effect
 * @typedef {{activity: string, point: Vector, space: string, arrived: boolean, asleep: boolean,
 *     interrupted: boolean}} Routine
 * @typedef {{id: string, kind: string, position: Vector, facing: Vector, health: number, dead: boolean,
 *     state: ActorState}} ListedActor
 * @typedef {ListedActor & Fields & {space: string, authority: string, max_health: number,
 *     template: string, home?: Vector}} Actor
 * @typedef {Fields & {id: string, actor_count: number}} Template
 * @typedef {{actors?: (Fields & {id: string})[], settings?: Fields, hour?: number,
 *     spaces?: (Fields & {id: string})[], templates?: (Fields & {id: string})[],
 *     behaviours?: (Fields & {id: string})[], remove?: string[], remove_templates?: string[],
 *     remove_behaviours?: string[], scan?: string[] | boolean}} Update
 */

/**
 * @typedef {{action: string, target?: string, weight: number, reason: string, point?: Vector,
 *     behaviour?: string}} Decision
 * @typedef {{weight: number, reason: string, terms: Record<string, number>, detail: string, remedy?: Update,
 *     chosen?: boolean, lost?: {reason: string, detail: string}}} Weight
 * @typedef {{id: string, kind: string, distance: number, sense: string, sight: string, perceived: boolean,
 *     detail: string, awareness: {notice_chance: number}, remedy?: Update,
 *     weights: Record<string, Weight>}} Candidate
 * @typedef {{actor: string, time: number, summary: string, state: ActorState, decision: Decision,
 *     ranges: Record<string, number>, candidates: Candidate[], omitted: number, opponents?: Opponent[],
 *     excluded?: {id: string, reason: string, detail: string},
 *     plan?: {detail?: string, point?: Vector, culprit?: string, guard?: string},
 *     behaviours?: Finding[], abilities?: Finding[],
 *     routine?: {activity: string, stage: string, detail: string, post?: Vector,
 *     remedy?: Update}}} Explanation
 * @typedef {{id: string, reason: string, detail: string, remedy?: Update, chosen?: boolean}} Finding
 * @typedef {{id: string, distance: number, sense: string, sight: string, notice_chance: number,
 *     perceived: boolean, decision?: Decision}} Watcher
 * @typedef {{time: number, watchers: Watcher[], omitted: number, isPreview?: boolean, unasked?: string[],
 *     isCutShort?: boolean, absence?: string}} Watch
 */

/**
 * @typedef {{seq: number, cursor: string, time: number, type: string, actor: string, space: string,
 *     action?: string, target?: string, weight?: number, reason?: string, style?: string, noticed?: string[],
 *     lost?: string[], shielding?: boolean, authority?: string, previous?: string,
 *     targets?: string[], point?: Vector, crime?: string, bounty?: number, victim?: string,
 *     witnesses?: string[], points?: Vector[], speed?: number, behaviour?: string, range?: number,
 *     ability?: string, field?: string, amount?: number, source?: string, activity?: string,
 *     to_space?: string, resumed?: boolean}} WorldEvent
 * @typedef {{$ref?: string, type?: string, enum?: string[], minimum?: number, maximum?: number,
 *     default?: unknown, description?: string, items?: Schema, maxItems?: number, anyOf?: Schema[],
 *     const?: number, properties?: Record<string, Schema>}} Schema
 */

export {};
