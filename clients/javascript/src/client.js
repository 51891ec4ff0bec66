// What the game calls. index.d.ts describes each call.

import {emptyBatch} from "./batch.js";
import {Follower} from "./follower.js";
import {Handlers} from "./handlers.js";
import {Levels} from "./levels.js";
import {Link} from "./link.js";
import {Mirror} from "./mirror.js";
import {Paths, restatePath} from "./paths.js";
import {Questions} from "./questions.js";
import {restateRoutine} from "./routines.js";
import {Sender} from "./sender.js";

/** @import {Reading} from "./clock.js" */
/** @import {Client as Api, Events, Options} from "./index.js" */
/** @import {Complain} from "./mirror.js" */
/** @import {Fields} from "./values.js" */
/** @typedef {"sender" | "uploader" | "follower"} Side */

const MAX_WAITING = 10_000;

/** @implements {Api} */
export class Client {
    /** @type {(() => void)[]} What has come in, to be done by the next flush. */ #inbox = [];
    /** @type {boolean | undefined} */ #announced;
    /** @type {Promise<void> | undefined} */ #sending;
    /** @type {Promise<void> | undefined} */ #closing;
    #handlers = new Handlers();
    #paths = new Paths();
    #health = {sender: true, uploader: true, follower: false};
    #hasJoined = false;
    #isFlushing = false;
    #authority;
    #questions;
    #levels;
    #mirror;
    #sender;
    #follower;

    /** @param {Options} options */
    constructor(options) {
        const {ttl = 10, authority} = options;
        if (ttl !== 0 && !(ttl >= 0.05 && ttl <= 1e9))
            throw new RangeError("ttl must be 0, or 0.05 seconds or more");
        /** @type {Complain} */
        const complain = (code, detail, id) => {
            this.#inbox.push(() => this.#handlers.call({type: "problem", code, detail, id}));
        };
        /** @param {() => void} task */
        const defer = (task) => void this.#inbox.push(task);
        /** @param {Side} side */
        const link = (side) => new Link(options, {
            complain,
            announce: (connected, detail) =>
                this.#inbox.push(() => this.#noteHealth(side, connected, detail)),
        });
        this.#authority = authority;
        this.#questions = new Questions(this.#paths, defer, (event) => this.#receive(event));
        this.#levels = new Levels(link("uploader"), (upload, outcome) => defer(() => {
            this.#levels.settle(upload, outcome);
            if (outcome) this.#handlers.call(outcome);
        }));
        this.#mirror = new Mirror(authority ? {ttl, authority} : {ttl}, complain, this.#paths,
            (id) => this.#levels.isPending(id));
        this.#sender = new Sender(link("sender"), defer);
        this.#follower = new Follower(link("follower"), options, {
            census: (actors, reading, wasLost) => defer(() => this.#resynchronise(actors, reading, wasLost)),
            event: (event) => {
                const at = performance.now();
                defer(() => {
                    this.#paths.clock.hear(event.time, at);
                    this.#receive(event);
                });
            },
            isFull: () => this.#inbox.length >= MAX_WAITING,
        });
        this.#follower.run();
    }

    get connected() {
        return Object.values(this.#health).every(Boolean) && !this.#closing;
    }

    get pending() {
        return this.#sending !== undefined || this.#mirror.hasChanges || this.#levels.arePending
            || this.#questions.queries.length > 0;
    }

    get time() {
        return this.#paths.clock.now();
    }

    /** @type {Api["on"]} */
    on(type, handler) {
        return this.#handlers.add(type, handler);
    }

    /** @type {Api["setActor"]} */
    setActor(id, fields) {
        this.#mirror.setActor(id, fields);
    }

    /** @type {Api["setTemplate"]} */
    setTemplate(id, fields) {
        this.#mirror.setTemplate(id, fields);
    }

    /** @type {Api["setBehaviour"]} */
    setBehaviour(id, fields) {
        this.#mirror.setBehaviour(id, fields);
    }

    /** @type {Api["removeBehaviour"]} */
    removeBehaviour(id) {
        this.#mirror.removeBehaviour(id);
    }

    /** @type {Api["setHour"]} */
    setHour(hour) {
        this.#mirror.day.set(hour);
    }

    /** @type {Api["move"]} */
    move(id, position, facing) {
        this.#mirror.move(id, position, facing);
    }

    /** @type {Api["position"]} */
    position(id) {
        return this.#pose(id)?.position;
    }

    /** @type {Api["facing"]} */
    facing(id) {
        return this.#pose(id)?.facing;
    }

    /** @type {Api["remove"]} */
    remove(id) {
        this.#mirror.remove(id);
    }

    /** @type {Api["setLevel"]} */
    setLevel(id, file, options = {}) {
        if (typeof id !== "string") throw new TypeError(`an id must be a string, not ${typeof id}`);
        const given = Object.entries(options).filter(([, value]) => value !== undefined && value !== null);
        const copy = new Blob([/** @type {BlobPart} */ (file)]);
        this.#levels.add({id, file: copy, options: Object.fromEntries(given)});
    }

    /** @type {Api["setSpace"]} */
    setSpace(id, fields) {
        this.#mirror.setSpace(id, fields);
    }

    /** @type {Api["query"]} */
    query(query, handler) {
        this.#questions.ask(query, handler);
    }

    /** @type {Api["hit"]} */
    hit(actor, target, damage) {
        this.#mirror.report({type: "hit", actor, target, damage});
    }

    /** @type {Api["engage"]} */
    engage(actor, target) {
        this.#mirror.report({type: "engage", actor, target});
    }

    /** @type {Api["truce"]} */
    truce(actor, duration) {
        this.#mirror.report({type: "truce", actor, duration});
    }

    /** @type {Api["sight"]} */
    sight(actor, target, clear) {
        this.#mirror.report({type: "sight", actor, target, clear});
    }

    /** @type {Api["noise"]} */
    noise(position, range, actor, space) {
        this.#mirror.report({type: "noise", position, range, actor, space});
    }

    /** @type {Api["crime"]} */
    crime(actor, crime, target, value) {
        this.#mirror.report({type: "crime", actor, crime, target, value});
    }

    /**
     * @param {string} target @param {string} field @param {number} duration @param {number} [amount]
     * @param {string} [actor]
     */
    effect(target, field, duration, amount, actor) {
        this.#mirror.report({type: "effect", target, field, duration, amount, actor});
    }

    /** @type {Api["threat"]} */
    threat(actor, target, amount) {
        this.#mirror.report({type: "threat", actor, target, amount});
    }

    /** @type {Api["taunt"]} */
    taunt(actor, target, duration) {
        this.#mirror.report({type: "taunt", actor, target, duration});
    }

    /** @type {Api["heal"]} */
    heal(actor, target, amount) {
        this.#mirror.report({type: "heal", actor, target, amount});
    }

    flush() {
        if (this.#isFlushing) return;
        this.#isFlushing = true;
        try {
            for (const task of this.#inbox.splice(0)) if (!this.#closing) task();
        } finally {
            this.#isFlushing = false;
        }
        if (!this.#hasJoined || this.#closing) return;
        this.#levels.sendNext();
        if (!this.#sending) this.#send();
    }

    close(timeout = 1) {
        return this.#closing ??= this.#leave(timeout);
    }

    /** @param {string} id */
    #pose(id) {
        return this.#mirror.moverOf(id) === "game" ? undefined : this.#paths.pose(id);
    }

    #send() {
        const questions = this.#questions.take(!(this.#levels.arePending && this.#mirror.awaitsLevel));
        const batch = {...this.#mirror.take() ?? emptyBatch(), questions};
        if (batch.updates.length + questions.length === 0) return;
        this.#sending = this.#sender.send(batch).then(() => void this.#inbox.push(() => {
            this.#sending = undefined;
            this.#mirror.settle(batch);
            for (const [time, at] of batch.times) this.#paths.clock.hear(time, at);
        }));
    }

    /** @param {number} timeout */
    async #leave(timeout) {
        this.#follower.link.stop();
        this.#levels.link.stop();
        for (const {id, own} of this.#mirror.actors.values()) if (own) this.#mirror.remove(id);
        const batch = this.#hasJoined && this.#mirror.take();
        const timer = setTimeout(() => this.#sender.link.stop(), 1000 * timeout);
        await this.#sending;
        if (batch) await this.#sender.send(batch);
        clearTimeout(timer);
    }

    /** @param {Events[keyof Events]} event */
    #receive(event) {
        if (event.type === "path") this.#paths.last.set(event.actor, event);
        if (event.type === "entered") {
            const {actor, space, point} = event;
            const facing = this.facing(actor);
            this.#paths.last.set(actor, {space, time: 0, points: [point], speed: 0, facing});
        }
        if (event.type === "removed") {
            this.#mirror.resend(event.actor);
            this.#paths.last.delete(event.actor);
        }
        if (event.type === "authority") this.#noteHandover(event);
        if (event.type === "woke" && event.reason !== "routine") this.#mirror.noteWaking(event.actor);
        if (event.type === "activity") this.#mirror.noteRoutine(event.actor);
        this.#handlers.call(event);
        if (event.type === "removed") this.#announceRebirth(event);
    }

    /**
     * A client with a name hears an NPC's paths only while it holds the NPC. One follows a handover.
     * @param {Events["authority"]} event
     */
    #noteHandover({actor, authority}) {
        this.#mirror.noteHolder(actor, authority);
        if (this.#authority) this.#paths.last.delete(actor);
    }

    /**
     * An NPC that is sent again starts at `none`, and no event will say so.
     * @param {Events["removed"]} event
     */
    #announceRebirth({actor, space, authority}) {
        const subject = this.#mirror.actors.get(actor);
        if (!subject?.own || !subject.fields || subject.foreign || subject.kind === "player") return;
        this.#handlers.call({type: "action", actor, space, authority,
            action: "none", weight: 0, resync: true});
    }

    /** @param {Side} side @param {boolean} connected @param {string} detail */
    #noteHealth(side, connected, detail) {
        this.#health[side] = connected;
        if (connected !== this.connected || connected === this.#announced) return;
        this.#announced = connected;
        this.#handlers.call({type: "status", connected, detail});
    }

    /** @param {Fields[]} census @param {Reading} reading @param {boolean} wasLost */
    #resynchronise(census, reading, wasLost) {
        const isFirst = !this.#hasJoined;
        this.#hasJoined = true;
        /** @type {Map<string, Fields>} */
        const actors = new Map();
        // An NPC that the daemon has lost starts again at `none`, and no event will say so.
        for (const [id, {own, fields, kind}] of this.#mirror.actors) {
            if (!own || !fields) continue;
            actors.set(id, {space: "main", ...fields, kind, state: {action: "none", weight: 0}});
        }
        for (const actor of census) {
            this.#mirror.noteHolder(actor.id, actor.authority);
            actors.set(actor.id, actor);
        }
        if (wasLost) this.#mirror.day.restore(reading.world.settings.day_length);
        this.#levels.restoreAll();
        this.#mirror.resendAll(new Set(census.filter(({state}) => state.path).map(({id}) => id)));
        this.#restatePaths(census, reading);
        for (const [actor, {kind, space, authority, state}] of actors) {
            if (kind === "player" || (this.#authority && authority !== this.#authority)) continue;
            const {action, target, weight, reason, point, behaviour, range, woken, routine} = state;
            const common = {actor, space, authority: authority || undefined};
            if (woken) this.#receive({type: "woke", ...common, resync: true});
            if (!isFirst || action !== "none") {
                this.#handlers.call({type: "action", ...common, action, target, weight, reason, point,
                    behaviour, range, resync: true});
            }
            for (const event of restateRoutine(common, routine)) this.#receive(event);
        }
    }

    /** @param {Fields[]} census @param {Reading} reading */
    #restatePaths(census, reading) {
        this.#paths.up = reading.world.up;
        this.#paths.clock.set(reading);
        const paths = census.flatMap((actor) => restatePath(actor) ?? [])
            .filter(({authority}) => !this.#authority || authority === this.#authority);
        this.#paths.last = new Map(paths.map((path) => [path.actor, path]));
        for (const path of paths) this.#receive(path);
    }
}
