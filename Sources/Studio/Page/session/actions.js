// What buttons, keys and drops do to the project.
import * as edits from "../model/edits.js";
import { clipAt, covers, endOf, hasPicture, laneOf } from "../model/layout.js";
import { read, write } from "../model/paths.js";
import { clamp, frames } from "../model/time.js";
import { call } from "./api.js";
import { edit } from "./editing.js";
import { pause, seek } from "./playback.js";
import { current, projectPath, select, selected, state, update } from "./store.js";

/**
 * @param {Clip} clip
 * @param {number} start
 */
export function addLayer(clip, start = state.frame) {
    const index = state.layout.layers.length;
    edit(edits.addLayer(state.layout, clip, start), { list: "layers", index });
}

/**
 * @param {Clip} clip
 * @param {number} index
 */
export function addClip(clip, index = state.layout.clips.length) {
    edit(edits.addClip(state.layout, clip, index), { list: "clips", index });
    seek(state.layout.clips[index].start);
}

/** The clip that an effect would go to. With none, it goes to the finished film. */
export function selectedPicture() {
    const span = selected();
    return span && hasPicture(span) ? span : undefined;
}

/** @param {Effect} effect */
export function addEffect(effect) {
    const [{ timeline }, span] = [state.layout, selectedPicture()];
    const path = span ? [span.list, span.index, "effects"] : ["output", "effects"];
    select(span);
    edit(write(timeline, path, [...(read(timeline, path) ?? []), effect]));
}

/**
 * Puts a file where its kind belongs.
 * @param {Media} media
 */
export function addMedia({ source, kind }) {
    if (kind === "video" || kind === "still") addClip({ source });
    if (kind === "subtitles") addLayer({ source }, 0);
    if (kind === "effect") addEffect({ name: source });
    if (kind === "sound") {
        const music = state.layout.layers.filter((span) => laneOf(span) === "music");
        const end = Math.max(0, ...music.map(endOf));
        addLayer({ source }, end < state.layout.frames ? end : state.frame);
    }
}

/**
 * @param {Span} span
 * @param {Effect} [effect] With none, it is a plain cut.
 */
export function setTransition(span, effect) {
    const transition = effect && { ...effect, duration: span.clip.transition?.duration ?? 1 };
    edit(write(state.layout.timeline, ["clips", span.index, "transition"], transition), span);
    const { start, overlap } = state.layout.clips[span.index];
    seek(start + overlap / 2);
}

/** A title near the film's end starts early enough to be seen whole. */
export function addTitle() {
    const title = { text: "Title", duration: 3, style: { shadow: 3 } };
    const latest = state.layout.frames - frames(title.duration, state.layout.fps);
    addLayer(title, Math.min(state.frame, latest));
}

/** The clip that the playhead would cut in two. */
export function splittable() {
    const isInside = (/** @type {Span | undefined} */ span) =>
        span && span.start < state.frame && covers(span, state.frame);
    return [selected(), clipAt(state.layout, state.frame)].find(isInside);
}

export function split() {
    const span = splittable();
    if (!span) return;
    edit(edits.split(state.layout, span, state.frame), { ...span, index: span.index + 1 });
}

export function remove() {
    const span = selected();
    if (!span) return;
    const timeline = edits.remove(state.layout, span);
    // An index past the end selects whatever comes to lie under the playhead.
    edit(timeline, { list: "clips", index: timeline.clips.length });
}

/** @param {"start" | "end"} edge */
export function trimToPlayhead(edge) {
    const span = splittable();
    if (!span) return;
    const move = edge === "start" ? state.frame - span.start : state.frame + 1 - endOf(span);
    edit(edits.trim(state.layout, span, edge, move), span);
    if (edge === "start" && span.list === "clips") seek(span.start);
}

/**
 * Moves a main clip by one place, or a layer by one frame.
 * @param {1 | -1} direction
 */
export function nudge(direction) {
    const [{ layout }, span] = [state, current()];
    if (!span) return;
    if (span.list === "layers") return edit(edits.moveLayer(layout, span, span.start + direction));
    reorder(span, clamp(span.index + direction, 0, layout.clips.length - 1));
}

/**
 * @param {Span} span
 * @param {number} index
 */
export function reorder(span, index) {
    const offset = clamp(state.frame - span.start, 0, span.length - 1);
    edit(edits.reorder(state.layout, span.index, index), { list: "clips", index });
    seek(state.layout.clips[index].start + offset);
}

/** @param {number} count */
export function step(count) {
    pause();
    seek(state.frame + count);
}

/** @param {number} count */
export function stepSeconds(count) {
    step(frames(count, state.layout.fps));
}

/** @param {1 | -1} direction */
export function goToCut(direction) {
    const cuts = [...state.layout.clips.map((span) => span.start), state.layout.frames - 1];
    const ahead = cuts.filter((cut) => (cut - state.frame) * direction > 0);
    seek((direction > 0 ? ahead.shift() : ahead.pop()) ?? state.frame);
}

export async function loadEffects() {
    const lists = [`${projectPath}/effects`, "effects"].map((path) => call("GET", path));
    update({ effects: (await Promise.all(lists)).flat() });
}
