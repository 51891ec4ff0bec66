/** Doors open and shut at any moment, so a small space that has some is read more often than the rest. */
import {call, worldPath} from "../base/api.js";
import {isReady, Poll} from "../base/poll.js";
import {on, state, update} from "../base/state.js";

const MOST_PARTS = 300;

const poll = new Poll(300, async (signal) => {
    if (!isReady() || !state.space?.doors) return;
    const {id, doors, boxes, links = []} = state.space;
    if (doors.length + boxes.length + links.length > MOST_PARTS) return;
    const space = await call(worldPath("spaces", id), {signal});
    if (JSON.stringify(space) !== JSON.stringify(state.space)) update({space});
});

on(["identity", "worldId", "spaceId"], () => poll.restart());
