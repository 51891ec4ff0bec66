// The events that stand in for those of a routine, after they may have been missed.

/** @import {Events} from "./index.js" */
/** @import {Fields} from "./values.js" */

/**
 * What an actor's routine has it doing. One that is interrupted will have an event when it resumes.
 * @param {{actor: string, space: string, authority?: string}} common
 * @param {Fields | undefined} routine as its state has it
 * @returns {Events[keyof Events][]}
 */
export function restateRoutine(common, routine) {
    if (!routine || routine.interrupted) return [];
    const {activity, point, space, asleep} = routine;
    /** @type {Events["activity"]} */
    const event = {type: "activity", ...common, activity, point, resync: true};
    if (space !== common.space) event.to_space = space;
    return asleep ? [event, {type: "fell_asleep", ...common, resync: true}] : [event];
}
