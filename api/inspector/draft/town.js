/** The town's tuning as an update: what an export holds, without its players, levels and memories. */
/** @import {Update} from "../base/types.js" */
import {Problem, stream, worldPath} from "../base/api.js";
import {defaultOf} from "../edit/catalogue.js";

/**
 * The lines of the world's export, as they come.
 * @returns {AsyncGenerator<Record<string, any>>}
 */
async function* exportLines() {
    const {body} = await stream(worldPath("export"));
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk; (chunk = await reader?.read().catch(() => undefined)) && !chunk.done;) {
        const lines = (rest + chunk.value).split("\n");
        rest = lines.pop() ?? "";
        yield* lines.map((line) => JSON.parse(line));
    }
}

/**
 * An NPC's own values, with it standing at its home. Who holds it is left to the game that sends it.
 * @param {Record<string, any>} line
 */
function atHome({actor, memory = {}}) {
    const home = memory.routine_home ?? memory.abroad_home ?? actor.home ?? actor.position;
    const space = memory.routine_home_space ?? memory.abroad_space ?? actor.space;
    const facing = memory.walk_post_facing ?? actor.facing;
    return {...actor, position: home, home, space, facing, authority: undefined, lease: undefined};
}

/**
 * An NPC without the death, wounds and tiredness that play has brought it.
 * @param {Record<string, any>} actor its own values
 * @param {Record<string, any>} [template]
 */
function healed(actor, template = {}) {
    /** @type {Record<string, any>} */
    const fresh = {...actor, dead: actor.dead ? undefined : actor.dead};
    for (const field of ["health", "fatigue"]) {
        const inherited = template[field] ?? defaultOf(field);
        const full = actor[`max_${field}`] ?? template[field] ?? template[`max_${field}`] ?? inherited;
        if (actor[field] < full) fresh[field] = full === inherited ? undefined : full;
    }
    return fresh;
}

/**
 * A large space goes on over several lines.
 * @param {Record<string, any> | undefined} earlier
 * @param {Record<string, any>} space
 */
function joined(earlier, space) {
    const lists = ["boxes", "doors", "links"].filter((key) => earlier?.[key] && space[key]);
    return {
        ...earlier,
        ...space,
        ...Object.fromEntries(lists.map((key) => [key, earlier?.[key].concat(space[key])])),
    };
}

/**
 * @param {boolean} heals npcd can't tell a wound that was designed from one that was dealt
 * @returns {Promise<Update>}
 */
export async function readTown(heals) {
    const [spaces, templates] = [new Map(), new Map()];
    const [behaviours, actors] = /** @type {any[][]} */ ([[], []]);
    let world = /** @type {Update} */ ({});
    for await (const line of exportLines()) {
        const {space, behaviour, template, actor} = line;
        if (line.world) {
            const {settings} = line.world;
            // A clock that runs is not set back each time that the update is sent.
            world = {settings, hour: settings.day_length === 0 ? line.hour_set_to : undefined};
        }
        if (space) spaces.set(space.id, joined(spaces.get(space.id), space));
        if (behaviour) behaviours.push(behaviour);
        if (template) templates.set(template.id, template);
        const inherited = templates.get(actor?.template);
        if (actor && (actor.kind ?? inherited?.kind) !== "player")
            actors.push(heals ? healed(atHome(line), inherited) : atHome(line));
        if (line.end)
            return {
                ...world,
                spaces: [...spaces.values()],
                behaviours,
                templates: [...templates.values()],
                actors,
            };
    }
    throw new Problem(0, "unreachable", "the world's export was cut short");
}
