// Moving about the film, and marking places in it.
import { clipAt } from "../model/layout.js";
import { markersOf, withMarkers } from "../model/markers.js";
import { frames, rounded, seconds } from "../model/time.js";
import { edit } from "./editing.js";
import { recall, remember } from "./memory.js";
import { pause, seek } from "./playback.js";
import { select, state, update, watch } from "./store.js";

/** @param {number} count */
export function step(count) {
    pause();
    seek(state.frame + count);
}

/** @param {number} count */
export function stepSeconds(count) {
    step(frames(count, state.layout.fps));
}

/**
 * @param {number[]} stops In order.
 * @param {1 | -1} direction
 */
function goToNext(stops, direction) {
    const ahead = stops.filter((stop) => (stop - state.frame) * direction > 0);
    seek((direction > 0 ? ahead.shift() : ahead.pop()) ?? state.frame);
}

/** @param {1 | -1} direction */
export function goToCut(direction) {
    goToNext([...state.layout.clips.map((span) => span.start), state.layout.frames - 1], direction);
}

export function markerFrames() {
    const { timeline, fps } = state.layout;
    return markersOf(timeline).map(({ at }) => frames(seconds(at), fps));
}

/** @param {1 | -1} direction */
export function goToMarker(direction) {
    goToNext(markerFrames(), direction);
}

/** Sets a marker at the playhead, or takes away the one that is there. */
export function toggleMarker() {
    const { timeline, fps } = state.layout;
    const [markers, here] = [markersOf(timeline), markerFrames().indexOf(state.frame)];
    if (here >= 0) markers.splice(here, 1);
    else markers.push({ at: rounded(state.frame / fps), title: `Marker ${markers.length + 1}` });
    edit(withMarkers(timeline, markers));
}

/**
 * A range with one end at a frame, which it includes. An end on the wrong side of that goes.
 * @param {(number | undefined)[]} range Its first frame and the one after its last.
 * @param {Edge} edge
 * @param {number} frame
 */
export function marked([start, end], edge, frame) {
    if (edge === "start") return [frame, end !== undefined && end > frame ? end : undefined];
    return [start !== undefined && start <= frame ? start : undefined, frame + 1];
}

/** Goes back to where the last visit left off. */
export function startNavigation() {
    const name = `place ${state.project.id}`;
    /** @type {{frame: number, range: (number | null)[]}} */
    const { frame, range } = recall(name) ?? { frame: 0, range: [] };
    update({ range: range.map((end) => end ?? undefined) });
    seek(frame);
    select(clipAt(state.layout, state.frame));
    watch(["frame", "range", "rate"], () => {
        if (state.rate || state.nest.length) return;
        remember(name, { frame: state.frame, range: state.range });
    });
}
