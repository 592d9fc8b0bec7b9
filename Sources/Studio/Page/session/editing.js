// An edit shows at once, as a sketch, and becomes an undo step when its gesture ends.
import { tidied } from "../model/edits.js";
import { pinned } from "../model/format.js";
import { clipAt } from "../model/layout.js";
import { filmAt, withFilmAt } from "../model/nesting.js";
import { clamp, seconds } from "../model/time.js";
import { notify } from "../ui/dialogs.js";
import { seek } from "./playback.js";
import { enqueue, stepHistory } from "./saving.js";
import { select, state, update, watch } from "./store.js";

/** @typedef {(count: number) => string | false} LossWords From how many layers have gone. */

/** The open film after the last finished edit. */
let settled = state.layout;
/** All that is done while a key is down is one edit, which then waits for it to come up. */
let [isKeyDown, isWaiting] = [false, false];
/** @type {LossWords | undefined} For the edit at hand, if that may take unselected layers. */
let describeLoss;
/** @type {HTMLElement | undefined} It offers to undo the latest edit, and goes with the next. */
let offer;
/** @type {(typeof state.range)[]} The marks of each film around the open one. */
const outerRanges = [];

/** @param {Timeline} timeline */
function layOut(timeline) {
    const media = new Map(state.media.map((item) => [item.source, item]));
    return tidied(timeline, { fps: seconds(state.film.fps), media });
}

/**
 * @param {Layout} layout
 * @param {Place[]} places
 */
function show(layout, places = state.selection) {
    if (layout === settled) describeLoss = undefined;
    const there = places.flatMap(({ list, index }) => (layout[list][index] ? { list, index } : []));
    const isKept = places === state.selection && there.length === places.length;
    update({
        layout,
        isSketching: layout !== settled,
        frame: clamp(state.frame, 0, layout.frames - 1),
        selection: isKept ? places : there,
    });
}

/**
 * Shows a timeline without saving it, as during a drag.
 * @param {Timeline} timeline
 * @param {Place[]} [places] What to select in it.
 */
export function sketch(timeline, places) {
    show(layOut(timeline), places);
}

/** Drops what has only been sketched. */
export function revert() {
    show(settled);
}

/**
 * Makes an edit. By default it is that which has been sketched.
 * @param {Timeline} [timeline]
 * @param {Place[]} [places] What to select in it.
 */
export function edit(timeline, places) {
    if (timeline) sketch(timeline, places);
    if (!isKeyDown) return finish();
    isWaiting = true;
}

/**
 * Makes or sketches an edit that starts from the last finished one. So a slider that goes to its
 * end and back leaves nothing changed.
 * @param {(layout: Layout) => Timeline} change
 * @param {boolean} isFinal
 */
export function amend(change, isFinal) {
    (isFinal ? edit : sketch)(change(settled));
}

/**
 * Has the edit at hand, once it is finished, say what else it took and offer to undo that.
 * @param {LossWords} describe
 */
export function reportLoss(describe) {
    describeLoss = describe;
}

/** Whether `state.film` is what the first video makes of this timeline. */
function isFormatKnown() {
    const [{ timeline, media }, { built }] = [state.layout, state];
    const isVideo = (/** @type {Clip} */ clip) =>
        clip.timeline || media.get(clip.source)?.kind === "video";
    const isCurrent = built?.output.size === timeline.output.size;
    return isCurrent && built?.output.fps === timeline.output.fps && built?.clips.some(isVideo);
}

function finish() {
    isWaiting = false;
    const { layout, nest, film } = state;
    if (JSON.stringify(layout.timeline) === JSON.stringify(settled.timeline)) return revert();
    const words = describeLoss?.(settled.layers.length - layout.layers.length);
    const pins = !nest.length && isFormatKnown();
    const timeline = pins ? pinned(layout.timeline, film) : layout.timeline;
    settled = timeline === layout.timeline ? layout : layOut(timeline);
    const root = withFilmAt(state.root, nest, settled.timeline, settled);
    update({ root });
    enqueue(root);
    if (words) offer = notify(words, { label: "Undo", action: () => stepHistory("undo") });
}

/**
 * Goes into a nested film, or back out.
 * @param {Place[]} nest
 */
export function openFilm(nest) {
    release();
    const left = state.nest[nest.length];
    // A nested film takes its size and its frame rate from the one around it.
    const root = state.nest.length ? state.root : pinned(state.root, state.film);
    outerRanges[state.nest.length] = state.range;
    const range = left ? outerRanges[nest.length] : [];
    update({ root, nest, range, selection: [], frame: 0 });
    const span = left ? settled[left.list][left.index] : settled.clips[0];
    seek(span?.start ?? 0);
    select(span);
}

/** Ends the edit of a key that is down. */
function release() {
    isKeyDown = false;
    if (isWaiting) finish();
}

function followRoot() {
    offer?.remove();
    const film = filmAt(state.root, state.nest);
    if (!film) return update({ nest: [], selection: [] });
    if (film !== settled.timeline) settled = layOut(film);
    isWaiting = false;
    const lost = state.selection.some(
        ({ list, index }) => list === "clips" && !settled[list][index],
    );
    const under = lost && clipAt(settled, state.frame);
    show(settled, under ? [under] : undefined);
}

function followBasis() {
    const sketched = state.isSketching && state.layout.timeline;
    // Layers are attached by the frames that they lie on, and so anew from what was saved.
    settled = layOut(filmAt(state.root, state.nest) ?? settled.timeline);
    show(sketched ? layOut(sketched) : settled);
}

export function startEditing() {
    update({ film: { ...state.film, fps: state.root.output.fps ?? 30 } });
    watch(["root", "nest"], followRoot);
    watch(["media", "film"], followBasis);
    const press = (/** @type {KeyboardEvent} */ { key, repeat }) => {
        if (["Shift", "Control", "Alt", "Meta"].includes(key)) return;
        if (!repeat) release();
        isKeyDown = true;
    };
    addEventListener("keydown", press, true);
    addEventListener("keyup", release, true);
    addEventListener("pointerdown", release, true);
    addEventListener("blur", release);
    // Words that have just been typed are an edit too.
    addEventListener("beforeunload", () => state.isSketching && finish());
}
