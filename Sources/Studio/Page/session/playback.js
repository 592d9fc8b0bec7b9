// Keeps the engine's preview in step with the timeline and the playhead.
import { excerpt, withoutEffects } from "../model/excerpts.js";
import { clipAt, covers, lay, nameOf } from "../model/layout.js";
import { inherited } from "../model/nesting.js";
import { reshaped } from "../model/shapes.js";
import { clamp } from "../model/time.js";
import { notify } from "../ui/dialogs.js";
import { capitalized } from "../ui/words.js";
import { Feed } from "./feed.js";
import { otherShape } from "./reframing.js";
import { Speaker } from "./speaker.js";
import { select, selected, state, update, watch } from "./store.js";
import { tried, trialSpan } from "./trial.js";

/** @type {Feed | undefined} A tab that cannot be seen has none, and so takes none of the server. */
let feed;
/** @type {Feed | undefined} The film without its effects, while the two are compared. */
let plainFeed;
/** @type {Speaker | undefined} A browser allows sound only after a click or a key. */
let speaker;
/** @type {Timeline | undefined} What shows in place of the film, during a trim. */
let glimpse;
/** Whether the engine has said that it plays. */
let isRunning = false;
/** The frames that the engine's excerpt has. */
let loaded = { from: 0, to: 0 };
/** The frames that rendered segments were last asked for. */
let asked = [0, 0];
/** @type {WeakMap<Timeline, Timeline>} What each excerpt in the film's own shape was taken from. */
const origins = new WeakMap();

/** @type {Feed["send"]} */
function send(command, value) {
    feed?.send(command, value);
    plainFeed?.send(command, value);
}

/**
 * @param {Timeline} timeline
 * @param {number} [frame]
 */
function show(timeline, frame) {
    feed?.show(timeline, frame);
    plainFeed?.show(withoutEffects(timeline), frame);
}

/**
 * The open film as it plays by itself.
 * @param {Timeline} timeline
 */
export function standalone(timeline) {
    const { root, nest } = state;
    return nest.length ? { ...timeline, output: inherited(root, nest, timeline.output) } : timeline;
}

/**
 * Has the engine read the timeline and its effects again.
 * @param {boolean} seeks Whether it goes to the playhead, or plays on.
 */
export function showFilm(seeks = !state.rate) {
    if (glimpse) return;
    if (!state.layout.clips.length) {
        pause();
        return update({ picture: undefined, fault: undefined, built: undefined });
    }
    const [layout, shape] = [tried(), otherShape()];
    const { timeline: part, ...ends } = excerpt(layout, state.frame);
    const own = standalone(part);
    const timeline = shape ? reshaped(lay(own, layout), shape, state.film) : own;
    if (!shape) origins.set(timeline, layout.timeline);
    [loaded, asked] = [ends, [0, 0]];
    show(timeline, seeks ? state.frame : undefined);
}

/**
 * Shows a frame of another timeline, or with none, the film again.
 * @param {Timeline} [timeline]
 * @param {number} [frame]
 */
export function peek(timeline, frame = 0) {
    const isNew = timeline !== glimpse;
    glimpse = timeline;
    if (!timeline) showFilm();
    else if (isNew) show(timeline, frame);
    else send("seek", frame);
}

/** Whether the excerpt reaches from the playhead for as far as it will soon have moved. */
function isLoaded() {
    const soon = state.frame + 3 * state.rate * state.layout.fps;
    return [state.frame, soon].every((frame) => frame >= loaded.from && frame < loaded.to);
}

/** A selected main clip gives way to the one under the playhead, so that edits can be seen. */
function follow() {
    const span = selected();
    if (state.selection.length === 1 && span?.list === "clips" && !covers(span, state.frame)) {
        select(clipAt(state.layout, state.frame));
    }
}

/** @param {number} frame */
export function seek(frame) {
    update({ frame: clamp(Math.round(frame), 0, state.layout.frames - 1) });
    speaker?.stop();
    if (isLoaded()) send("seek", state.frame);
    else showFilm(true);
    follow();
}

/** Asks to play from what has been rendered ahead, if the playhead is in that. */
function useRender() {
    const { frame, ahead, rendered } = state;
    const has = (/** @type {number[]} */ [start, end]) => start <= frame && frame < end;
    if (state.rate !== 1 || has(rendered) || has(asked) || !ahead?.ready?.some(has)) return;
    if (state.nest.length || state.trial || otherShape()) return;
    asked = [frame, frame + 2 * state.layout.fps];
    feed?.send("rendered", frame);
}

/** @param {number} rate */
export function play(rate) {
    if (!state.layout.frames || state.fault || !feed) return;
    speaker ??= new Speaker();
    speaker.mute(state.isMuted);
    if (rate !== 1) speaker.stop();
    if (rate > 0 && state.frame >= state.layout.frames - 1) seek(0);
    update({ rate });
    if ((state.picture?.seconds ?? 0) * state.layout.fps > 1) useRender();
    send("play", rate);
}

export function pause() {
    if (!state.rate) return;
    isRunning = false;
    update({ rate: 0 });
    send("play", 0);
    seek(state.frame);
}

/** The highest samples on the left and on the right that are being heard. */
export const heardPeaks = () => speaker?.peaks ?? [0, 0];

/**
 * A fault in words, with its file as the user knows it. A draft's name would mean nothing.
 * @param {Fault} fault
 */
export function describe({ file, place, message }) {
    const name = file?.split("/").pop();
    if (!name) return place ? `${place}: ${message}` : capitalized(message);
    return state.trial?.name.endsWith(name) ? capitalized(message) : `${name}: ${message}`;
}

/**
 * A fault whose place starts with its clip's name, since an excerpt has numbers of its own.
 * @param {Fault} fault
 * @param {Timeline} [timeline]
 */
function named(fault, timeline) {
    const place = fault.place?.replace(/^(clips|layers)\[(\d+)\]\.?/, (whole, list, index) => {
        const clip = timeline?.[/** @type {Place["list"]} */ (list)][index];
        return clip ? `${nameOf({ clip, media: state.layout.media.get(clip.source) })} ` : whole;
    });
    return { ...fault, place: place?.trim() ?? null };
}

/** @type {NonNullable<import("./feed.js").FeedReader["message"]>} */
function receive({ film, refusal, error, warning, status, rendered }, timeline) {
    const built = film && timeline && origins.get(timeline);
    const isSame = JSON.stringify(film) === JSON.stringify(state.film);
    if (built) update({ film: isSame ? state.film : film, built });
    if (film) update({ fault: undefined, rendered: [] });
    if (rendered) update({ rendered });
    if (refusal || error) {
        pause();
        update({ fault: named(refusal ?? error, timeline) });
    }
    if (warning) notify(describe(named(warning, timeline)));
    if (!status) return;
    update({ status });
    if (isRunning && !status.rate) {
        // It has reached an end, whose frame may not have been decoded yet.
        update({ frame: state.rate > 0 ? state.layout.frames - 1 : 0 });
        pause();
    }
    isRunning = Boolean(status.rate && state.rate);
}

/** @type {import("./feed.js").FeedReader} */
const reader = {
    picture(picture) {
        if (!state.layout.frames) return;
        const old = state.picture;
        update({ picture, ...(isRunning && { frame: picture.frame }) });
        old?.bitmap.close();
        if (isRunning && !isLoaded()) showFilm();
        if (isRunning && state.status.behind) useRender();
    },
    sound(samples, run, time) {
        if (state.rate === 1) speaker?.queue(samples, run, time);
        const heard = speaker?.heard;
        if (heard !== undefined) send("heard", heard);
    },
    message: receive,
    lost() {
        disconnect();
        setTimeout(connect, 1000);
    },
};

function disconnect() {
    pause();
    for (const open of [feed, plainFeed]) open?.close();
    feed = plainFeed = undefined;
}

function connect() {
    if (document.hidden && !state.rate) return disconnect();
    if (feed || !state.isOnline) return;
    feed = new Feed(reader);
    compare();
    showFilm();
}

function compare() {
    plainFeed?.close();
    plainFeed = undefined;
    if (!state.isComparing || !feed) return;
    plainFeed = new Feed({ picture: ({ bitmap }) => update({ before: bitmap }) });
    showFilm(true);
    if (state.rate) send("play", state.rate);
}

export function startPlayback() {
    /** @type {unknown[]} */
    let shown = [];
    watch(["layout", "trial", "selection", "shape"], () => {
        const { layout, trial, shape, film } = state;
        const basis = [layout.frames, shape, shape && film];
        const next = [layout.timeline, ...basis, trial, trial && trialSpan()?.clip];
        if (next.some((part, index) => part !== shown[index])) showFilm();
        shown = next;
    });
    watch(["isOnline"], connect);
    document.addEventListener("visibilitychange", connect);
    watch(["isComparing"], compare);
    watch(["isMuted"], () => speaker?.mute(state.isMuted));
}
