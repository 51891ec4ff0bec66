// All that the game has said, and which of it the daemon has yet to hear.

import {emptyBatch} from "./batch.js";
import {Behaviours} from "./behaviours.js";
import {Day} from "./day.js";
import {dropRemovedExtras, withinLimit} from "./reports.js";
import {lacksIds, merge, takeRemovals} from "./spaces.js";
import {overlay, Subject} from "./subject.js";
import {isSame, toJson, toVector} from "./values.js";

/** @import {Batch, Entry, Move} from "./batch.js" */
/** @import {Paths} from "./paths.js" */
/** @import {Fields, Triple} from "./values.js" */
/** @typedef {(code: string, detail: string, id?: string) => void} Complain */

const MAX_REPORTS = 20_000;
const MAX_REPORT_AGE_MS = 30_000;
const SWEEP_INTERVAL_MS = 100;
const TEMPLATE_WAIT_MS = 1000;

// Said again, these would put a walker back where it was, or create it there.
const PLACING = ["kind", "position", "facing", "space", "home"];

export class Mirror {
    /** @type {Map<string, Subject>} */ actors = new Map();
    /** @type {Map<string, Subject>} */ #spaces = new Map();
    /** @type {Map<string, Subject>} */ #templates = new Map();
    /** @type {Set<string>} Those that the daemon has had, whoever sent them. */ #knownTemplates = new Set();
    /** @type {Set<Subject>} */ #changed = new Set();
    /** @type {Set<Subject>} */ #moved = new Set();
    /** @type {Set<Subject>} */ #changedSpaces = new Set();
    /** @type {Set<Subject>} */ #changedTemplates = new Set();
    /** @type {string[]} */ #removed = [];
    /** @type {{said: number, fields: Fields, named: (Subject | undefined)[]}[]} */ #reports = [];
    /** @type {{entry: Entry, subject: Subject, wasWhole: boolean}[]} */ #inFlight = [];
    #behaviours = new Behaviours();
    #reportsSaid = 0;
    #nextSweep = 0;
    #hasWalkers = false; // until it has, a move need not ask who moves the actor
    #defaults;
    #complain;
    #paths;
    #isLevelPending;

    /**
     * @param {Fields} defaults
     * @param {Complain} complain
     * @param {Paths} paths
     * @param {(id: unknown) => boolean} isLevelPending
     */
    constructor(defaults, complain, paths, isLevelPending) {
        this.day = new Day(complain);
        this.#defaults = defaults;
        this.#complain = complain;
        this.#paths = paths;
        this.#isLevelPending = isLevelPending;
    }

    get hasChanges() {
        return this.#changed.size + this.#moved.size + this.#changedSpaces.size + this.#removed.length
            + this.#changedTemplates.size + this.#reports.length > 0
            || this.#behaviours.hasChanges || this.day.isDue;
    }

    /** Whether any space's level is on its way. */
    get awaitsLevel() {
        return [...this.#spaces.values()].some((space) => this.#isLevelPending(space.latest("level")));
    }

    /**
     * The actor's `moved_by`, or undefined if that does not follow from what this game has said.
     * @param {string} id
     */
    moverOf(id) {
        const actor = this.actors.get(id);
        const [mover, templateId] = [actor?.latest("moved_by"), actor?.latest("template")];
        if (mover) return mover;
        const template = templateId && this.#templates.get(String(templateId));
        if (template) return template.latest("moved_by") ?? "game";
        return templateId === "" ? "game" : undefined;
    }

    /** @param {string} id @param {Fields} given */
    setActor(id, {position, facing, ...fields}) {
        const actor = this.actors.get(id) ?? new Subject(id);
        this.actors.set(id, actor);
        actor.changes = overlay(actor.changes, this.#copy(id, fields));
        this.move(id, position, facing);
        if (!actor.own) this.#claim(actor);
        if (actor.foreign && ("kind" in fields || "authority" in fields)) {
            actor.foreign = false;
            actor.changes.authority ??= this.#defaults.authority ?? "";
        }
        this.#changed.add(actor);
    }

    /** @param {string} id @param {unknown} position @param {unknown} facing */
    move(id, position, facing) {
        const actor = this.actors.get(id);
        if (!actor) return;
        const hasPath = this.#paths.last.has(id);
        const walks = (hasPath || this.#hasWalkers) && this.#walks(id);
        if (position) {
            const vector = toVector(position);
            if (!vector) {
                this.#complain("invalid_value", "position must be three numbers within ±1e9", id);
            } else if (walks || hasPath || !isSame(vector, actor.position)) {
                this.#noteMove(actor, "position", vector, walks);
                if (!actor.own) this.#claim(actor);
            }
        }
        if (facing) {
            const vector = toVector(facing);
            if (!vector || Math.abs(vector[0]) + Math.abs(vector[1]) + Math.abs(vector[2]) < 1e-8) {
                this.#complain("invalid_value", "facing must be three numbers, not all 0", id);
            } else if (walks || !isSame(vector, actor.facing)) {
                this.#noteMove(actor, "facing", vector, walks);
            }
        }
    }

    /** @param {string} id */
    remove(id) {
        const actor = this.actors.get(id);
        if (!actor) return;
        this.#forget(actor);
        if (actor.written !== undefined && !actor.foreign) this.#removed.push(id);
    }

    /** @param {string} id @param {Fields} fields */
    setSpace(id, fields) {
        const space = this.#spaces.get(id) ?? new Subject(id);
        this.#spaces.set(id, space);
        const changes = this.#copy(id, fields);
        for (const name of Object.keys(changes).filter((key) => lacksIds(key, changes[key]))) {
            this.#complain("invalid_value", `${name} must be a list, with a string for each id`, id);
            delete changes[name];
        }
        space.changes = merge(space.changes, changes);
        this.#changedSpaces.add(space);
    }

    /** @param {string} id @param {Fields} fields */
    setTemplate(id, fields) {
        const template = this.#templates.get(id) ?? new Subject(id);
        this.#templates.set(id, template);
        template.changes = overlay(template.changes, this.#copy(id, fields));
        this.#changedTemplates.add(template);
    }

    /** @param {string} id @param {Fields} fields */
    setBehaviour(id, fields) {
        const changes = this.#copyAll(id, fields);
        if (changes) this.#behaviours.set(id, changes);
    }

    /** @param {string} id */
    removeBehaviour(id) {
        this.#behaviours.remove(id, [...this.#templates.values(), ...this.actors.values()]);
    }

    /** @param {Fields} given */
    report(given) {
        const fields = this.#copyAll(given.actor, given);
        if (!fields) return;
        const named = [this.actors.get(given.actor), this.actors.get(given.target)];
        this.#reports.push({said: performance.now(), fields, named});
        this.#reportsSaid++;
        if (this.#reports.length >= 2 * MAX_REPORTS) this.#reports = this.#reports.slice(-MAX_REPORTS);
    }

    /** For an actor that the daemon doesn't have. @param {string} id */
    resend(id) {
        const actor = this.actors.get(id);
        if (!actor || actor.foreign) return;
        if (actor.whole || (actor.own && (actor.kind || actor.changes.kind || actor.fields?.template))) {
            this.#catchUp(actor);
            actor.whole = true;
            this.#changed.add(actor);
        } else if (actor.fields) {
            this.#forget(actor);
            this.#complain("actor_not_found", "a new actor needs a position, and a kind or a template", id);
        }
    }

    /** @param {Set<string>} walkers are in the daemon's hands, and stay where it has them */
    resendAll(walkers) {
        this.#changed = new Set(this.actors.values());
        this.#changedSpaces = new Set(this.#spaces.values());
        this.#changedTemplates = new Set(this.#templates.values());
        this.#behaviours.resendAll();
        for (const subject of [...this.#changedSpaces, ...this.#changedTemplates]) subject.whole = true;
        for (const actor of this.#changed) {
            if (!walkers.has(actor.id) || actor.whole) {
                this.#catchUp(actor);
                actor.whole = true;
            } else if (!actor.foreign) {
                const kept = Object.entries(actor.fields ?? {}).filter(([name]) => !PLACING.includes(name));
                actor.changes = overlay(Object.fromEntries(kept), actor.changes);
            }
        }
    }

    /** Stops writing an actor while it is another client's. @param {string} id @param {string} [holder] */
    noteHolder(id, holder = "") {
        const actor = this.actors.get(id);
        if (!actor?.fields || !this.#defaults.authority || "authority" in actor.changes) return;
        actor.foreign = holder !== "" && holder !== this.#defaults.authority;
        actor.fields.authority = holder;
        this.#changed.add(actor);
    }

    /** Or a resend would put it back to sleep. @param {string} id */
    noteWaking(id) {
        if (this.actors.get(id)?.foreign === false) this.setActor(id, {asleep: false});
    }

    /** Or a resend from another space would move the home that its routine goes by. @param {string} id */
    noteRoutine(id) {
        const actor = this.actors.get(id);
        if (actor) actor.keepsHome = true;
    }

    /**
     * The next batch, which must be settled before another is taken.
     * @returns {Batch | undefined}
     */
    take() {
        const now = performance.now();
        this.#keepAlive(now);
        for (const [subject, section] of this.#behaviours.retryLists(now))
            (section === "actors" ? this.#changed : this.#changedTemplates).add(subject);
        if (!this.hasChanges) return undefined;
        const unready = new Set([...this.#changedSpaces].filter((space) => this.#awaitsLevel(space)));
        const ready = [...this.#changedSpaces].filter((space) => !unready.has(space));
        const cleared = ready.flatMap(takeRemovalsOf);
        const spaces = ready.map((space) => this.#takeEntry("spaces", space, {}));
        const behaviours = this.#behaviours.takeChanged()
            .map((each) => this.#takeEntry("behaviours", each, {}));
        const templates = [...this.#changedTemplates].map((each) => this.#takeEntry("templates", each, {}));
        const waiting = new Set([...this.#changed]
            .filter((actor) => actor.retryAt > now || this.#awaitsGround(actor, unready)));
        const actors = [...this.#changed].filter((actor) => !actor.foreign && !waiting.has(actor))
            .map((actor) => this.#takeActor(actor, now));
        /** @type {(Entry & {id: string})[]} */
        const removals = this.#removed.splice(0).map((id) => ({section: "remove", id, fields: {}}));
        // An update removes after it creates, so an id that is used again must be removed by an earlier one.
        const early = [...cleared, ...removals.filter(({id}) => this.actors.has(id)),
            ...this.#behaviours.takeRemovals()];
        const late = removals.filter(({id}) => !this.actors.has(id));
        const [reports, ...overflow] = withinLimit(this.#takeReports(now));
        const changes = [...this.day.take(), ...spaces, ...behaviours, ...templates, ...actors];
        const updates = [early, [...changes, ...late, ...reports], ...overflow];
        const moves = this.#takeMoves(now);
        for (const set of [this.#moved, this.#changedTemplates]) set.clear();
        [this.#changed, this.#changedSpaces] = [waiting, unready];
        return {...emptyBatch(), moves, updates};
    }

    /** @param {Batch} batch */
    settle(batch) {
        this.day.settle();
        this.#behaviours.settle(this.#inFlight);
        for (const {entry, subject, wasWhole} of this.#inFlight.splice(0)) {
            if (!entry.refused) {
                const fields = merged(entry.section, wasWhole ? {} : subject.fields, entry.fields);
                subject.fields = fields;
                // Or a resend would make its home wherever it stands by then.
                if (subject.position) fields.home ??= entry.fields.position ?? subject.position;
                if (entry.section === "templates") this.#knownTemplates.add(subject.id);
                if (fields.template) this.#knownTemplates.add(String(fields.template));
                if (subject.own) subject.kind ||= fields.kind ?? this.#kindFrom(fields.template);
            } else if (entry.fault === "template" && this.#hasLostTemplate(entry, subject)) {
                this.#awaitTemplate(entry, subject);
            } else if (wasWhole && entry.section === "actors" && !subject.removed) {
                subject.fields = undefined;
                subject.whole = true;
                if (Object.keys(subject.changes).length === 0) this.#forget(subject);
            }
        }
        for (const id of batch.unknown) this.resend(id);
        for (const id of batch.denied) {
            const actor = this.actors.get(id);
            if (!actor || actor.foreign) continue;
            actor.foreign = true;
            this.#complain("not_authority", "another client has authority over it", id);
        }
    }

    /** @param {Subject} actor */
    #claim(actor) {
        if (!actor.changes.kind && !(actor.latest("template") && actor.position)) return;
        actor.own = actor.whole = true;
        this.#changed.add(actor);
        this.#catchUp(actor);
    }

    /** @param {string} id */
    #walks(id) {
        const mover = this.moverOf(id);
        return mover ? mover === "npcd" : this.#paths.last.has(id);
    }

    /**
     * A binary move has both a position and a facing, and of a walker's only the one given is new.
     * @param {Subject} actor @param {"position" | "facing"} name @param {Triple} vector
     * @param {boolean} walks
     */
    #noteMove(actor, name, vector, walks) {
        actor[name] = vector;
        if (walks) {
            actor.changes[name] = vector;
            this.#changed.add(actor);
        } else {
            this.#paths.last.delete(actor.id);
            this.#moved.add(actor);
        }
    }

    /**
     * A walker is created again where it had got to, unless the game has just put it elsewhere.
     * @param {Subject} actor
     */
    #catchUp(actor) {
        const pose = this.#paths.pose(actor.id);
        if (!pose || !actor.own || actor.changes.position || this.#moved.has(actor)) return;
        if (this.#paths.last.get(actor.id)?.space === (actor.fields?.space ?? "main")) {
            actor.position = pose.position;
            actor.facing = actor.changes.facing ?? pose.facing;
        } else { // in the space that a link has led it to, it would lose its home
            actor.position = actor.fields?.home ?? actor.position;
        }
    }

    /** @param {Subject} space */
    #awaitsLevel(space) {
        return (space.whole || "level" in space.changes) && this.#isLevelPending(space.latest("level"));
    }

    /**
     * A walker that came before its level would go through the walls.
     * @param {Subject} actor @param {Set<Subject>} unready
     */
    #awaitsGround(actor, unready) {
        const space = actor.whole && this.#spaces.get(actor.latest("space") ?? "main");
        return space && unready.has(space) && this.#walks(actor.id);
    }

    /**
     * What the template makes of an actor with no kind: "" for nothing, undefined if that is not known.
     * @param {unknown} id
     * @returns {string | undefined}
     */
    #kindFrom(id) {
        const template = this.#templates.get(String(id));
        if (template) return template.fields?.kind ?? "npc";
        return id ? undefined : "";
    }

    /**
     * As when the world has been lost, and its owner has yet to send the templates again.
     * @param {Entry} entry @param {Subject} actor
     */
    #hasLostTemplate({fields: {template}}, actor) {
        return actor.own && !actor.removed && this.#knownTemplates.has(String(template))
            && (!actor.fields || actor.fields.template === template);
    }

    /** @param {Entry} entry @param {Subject} actor */
    #awaitTemplate(entry, actor) {
        actor.changes = overlay(entry.fields, actor.changes);
        actor.whole = true;
        actor.retryAt = performance.now() + TEMPLATE_WAIT_MS;
        this.#changed.add(actor);
        const template = this.#templates.get(String(entry.fields.template));
        if (!template) return;
        template.whole = true;
        this.#changedTemplates.add(template);
    }

    /** @param {string} id @param {Fields} given */
    #copy(id, {unset, ...fields}) {
        // A resend would bring the values back.
        if (isGiven(unset)) this.#complain("unknown_field", "this client can't send unset", id);
        /** @type {Fields} */
        const copy = {};
        this.#hasWalkers ||= "moved_by" in fields;
        for (const [name, value] of Object.entries(fields)) {
            try {
                if (isGiven(value)) copy[name] = toJson(name, value);
            } catch {
                this.#complain("invalid_value", `${name} must be finite, and fit JSON`, id);
            }
        }
        return copy;
    }

    /** Undefined if any is bad. @param {string} id @param {Fields} given */
    #copyAll(id, given) {
        const copy = this.#copy(id, given);
        return Object.keys(copy).length < Object.values(given).filter(isGiven).length ? undefined : copy;
    }

    /** @param {Subject} actor */
    #forget(actor) {
        actor.removed = true;
        this.actors.delete(actor.id);
        this.#changed.delete(actor);
        this.#moved.delete(actor);
    }

    /** @param {number} now */
    #keepAlive(now) {
        if (now < this.#nextSweep) return;
        this.#nextSweep = now + SWEEP_INTERVAL_MS;
        for (const actor of this.actors.values()) {
            const isDue = actor.fields?.ttl && now - (actor.written ?? 0) >= 1000 * actor.fields.ttl / 3;
            if (isDue && !actor.foreign && !this.#moved.has(actor)) this.#changed.add(actor);
        }
    }

    /** @param {Entry["section"]} section @param {Subject} subject @param {Fields} defaults */
    #takeEntry(section, subject, defaults) {
        const fields = subject.whole ? {...defaults, ...merged(section, subject.fields, subject.changes)}
            : subject.changes;
        /** @type {Entry} */
        const entry = {section, id: subject.id, fields};
        this.#inFlight.push({entry, subject, wasWhole: subject.whole});
        subject.changes = {};
        subject.whole = false;
        return entry;
    }

    /** @param {Subject} actor @param {number} now */
    #takeActor(actor, now) {
        const {fields, changes, position, facing} = actor;
        if (changes.routine?.length === 0) actor.keepsHome = false;
        // The daemon moves its home to where it arrives.
        if (fields && changes.space && changes.space !== (fields.space ?? "main") && !actor.keepsHome)
            delete fields.home;
        if (this.#moved.delete(actor) || actor.whole) Object.assign(changes, {position, facing});
        actor.written = now;
        const entry = this.#takeEntry("actors", actor, actor.own ? this.#defaults : {});
        // It keeps its kind, and must have that to be sent again, if its template no longer gives it.
        const inherited = "template" in entry.fields ? this.#kindFrom(entry.fields.template) : undefined;
        if (actor.kind && inherited !== undefined && inherited !== actor.kind)
            entry.fields.kind ??= actor.kind;
        return entry;
    }

    /** @param {number} now */
    #takeMoves(now) {
        /** @type {[Move[], Move[]]} */
        const [turned, plain] = [[], []];
        for (const actor of this.#moved) {
            const {id, name, position, facing} = actor;
            if (!position || !actor.fields || actor.foreign) continue;
            actor.written = now;
            (facing ? turned : plain).push({id, name, position, facing});
        }
        return [turned, plain];
    }

    /** @param {number} now @returns {Entry[]} */
    #takeReports(now) {
        const fresh = this.#reports.slice(-MAX_REPORTS).filter(({said}) => now - said < MAX_REPORT_AGE_MS);
        const dropped = this.#reportsSaid - fresh.length;
        if (dropped) this.#complain("reports_dropped", `${dropped} reports were too old or too many to send`);
        this.#reports = [];
        this.#reportsSaid = 0;
        fresh.forEach(dropRemovedExtras);
        return fresh.filter(({fields, named}) => named.every((actor) => this.#mayName(fields, actor)))
            .map(({fields}) => ({section: "reports", id: fields.actor, fields}));
    }

    /**
     * A report on a removed actor must not fall on a new one with its id. A hit that goes with the removal
     * counts as a last blow.
     * @param {Fields} report @param {Subject | undefined} actor
     */
    #mayName(report, actor) {
        if (!actor?.removed) return true;
        return report.type === "hit" && actor.written !== undefined && !this.actors.has(actor.id);
    }
}

/** @param {Entry["section"]} section @param {Fields | undefined} fields @param {Fields} changes */
function merged(section, fields, changes) {
    return section === "spaces" ? merge(fields ?? {}, changes) : overlay(fields, changes);
}

/** @param {Subject} space @returns {Entry[]} */
function takeRemovalsOf(space) {
    const removals = takeRemovals(space.changes);
    if (!removals) return [];
    space.fields = merge(space.fields ?? {}, removals);
    takeRemovals(space.fields);
    return [{section: "spaces", id: space.id, fields: removals}];
}

/** @param {unknown} value */
function isGiven(value) {
    return value !== undefined && value !== null;
}
