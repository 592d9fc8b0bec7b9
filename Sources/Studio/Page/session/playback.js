// Keeps the engine's preview in step with the timeline and the playhead.
import { withoutEffects } from "../model/edits.js";
import { clipAt, covers } from "../model/layout.js";
import { write } from "../model/paths.js";
import { clamp } from "../model/time.js";
import { notify } from "../ui/dialogs.js";
import { capitalized } from "../ui/words.js";
import { offline } from "./api.js";
import { Feed } from "./feed.js";
import { Speaker } from "./speaker.js";
import { current, select, selected, state, update, watch } from "./store.js";

/** @type {Feed} */
let feed;
/** @type {Feed | undefined} The film without its effects, while the two are compared. */
let plainFeed;
/** @type {Speaker | undefined} A browser allows sound only after a click or a key. */
let speaker;
/** @type {Timeline | undefined} What shows in place of the film, during a trim. */
let glimpse;
/** Whether the engine has said that it plays. */
let isRunning = false;

/** @type {Feed["send"]} */
function send(command, value) {
    feed.send(command, value);
    plainFeed?.send(command, value);
}

/** The clip that the shader being written shows on. A transition needs one before it. */
export function trialSpan() {
    const span = current();
    if (state.trial?.kind !== "transition") return span;
    return state.layout.clips[span?.list === "clips" ? Math.max(span.index, 1) : 1];
}

/** The timeline with the shader that is being written. */
function tried() {
    const [{ timeline, clips, fps }, span] = [state.layout, trialSpan()];
    if (!state.trial || !span) return timeline;
    const { kind, ...effect } = state.trial;
    const path = [span.list, span.index];
    if (kind !== "transition") {
        return write(timeline, [...path, "effects"], [...(span.clip.effects ?? []), effect]);
    }
    const room = Math.min(clips[span.index - 1].length, span.length) / fps / 2;
    const duration = span.clip.transition?.duration ?? Math.min(Number(room.toFixed(3)), 1);
    return write(timeline, [...path, "transition"], { ...effect, duration });
}

/**
 * @param {Timeline} timeline
 * @param {number} [frame]
 */
function show(timeline, frame) {
    feed.show(timeline, frame);
    plainFeed?.show(withoutEffects(timeline), frame);
}

/** Has the engine read the timeline and its effects again. */
export function showFilm() {
    if (glimpse) return;
    if (state.layout.clips.length) return show(tried(), state.rate ? undefined : state.frame);
    pause();
    update({ picture: undefined, fault: undefined, built: undefined });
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

/** A selected main clip gives way to the one under the playhead, so that edits can be seen. */
function follow() {
    const span = selected();
    if (span?.list === "clips" && !covers(span, state.frame)) {
        select(clipAt(state.layout, state.frame));
    }
}

/** @param {number} frame */
export function seek(frame) {
    update({ frame: clamp(Math.round(frame), 0, state.layout.frames - 1) });
    speaker?.stop();
    send("seek", state.frame);
    follow();
}

/** @param {number} rate */
export function play(rate) {
    if (!state.layout.frames || state.fault) return;
    speaker ??= new Speaker();
    speaker.mute(state.isMuted);
    if (rate !== 1) speaker.stop();
    if (rate > 0 && state.frame >= state.layout.frames - 1) seek(0);
    update({ rate });
    send("play", rate);
}

export function pause() {
    if (!state.rate) return;
    isRunning = false;
    update({ rate: 0 });
    send("play", 0);
    seek(state.frame);
}

/**
 * A fault in words, with its file as the user knows it. A draft's name would mean nothing.
 * @param {Fault} fault
 */
export function describe({ file, place, message }) {
    const name = file?.split("/").pop();
    if (!name) return place ? `${place}: ${message}` : capitalized(message);
    return state.trial?.name.endsWith(name) ? capitalized(message) : `${name}: ${message}`;
}

/** @type {NonNullable<import("./feed.js").FeedReader["news"]>} */
function hear({ film, refusal, error, warning, status }, timeline) {
    if (film) {
        const isSame = JSON.stringify(film) === JSON.stringify(state.film);
        update({ film: isSame ? state.film : film, built: timeline, fault: undefined });
    }
    if (refusal || error) {
        pause();
        update({ fault: refusal ?? error });
    }
    if (warning) notify(describe(warning));
    if (!status) return;
    update({ status });
    if (isRunning && !status.rate) {
        // It has reached an end, whose frame may not have been decoded yet.
        update({ frame: state.rate > 0 ? state.layout.frames - 1 : 0 });
        pause();
    }
    isRunning = Boolean(status.rate && state.rate);
}

function compare() {
    plainFeed?.close();
    plainFeed = undefined;
    if (!state.isComparing) return;
    plainFeed = new Feed({ picture: (before) => update({ before }) });
    showFilm();
    if (!state.rate) return;
    seek(state.frame);
    send("play", state.rate);
}

export function startPlayback() {
    feed = new Feed({
        picture(bitmap, frame, seconds) {
            if (!state.layout.frames) return;
            const old = state.picture;
            update({ picture: { bitmap, frame, seconds }, ...(isRunning && { frame }) });
            old?.bitmap.close();
        },
        sound(samples, run, time) {
            if (state.rate === 1) speaker?.queue(samples, run, time);
            const heard = speaker?.heard;
            if (heard !== undefined) send("heard", Number(heard.toFixed(4)));
        },
        news: hear,
        lost() {
            pause();
            const { code, message } = offline;
            update({ fault: { code, message, file: null, place: null } });
        },
    });
    /** @type {unknown[]} */
    let shown = [];
    watch(["layout", "trial", "selection"], () => {
        const next = [state.layout.timeline, state.trial, state.trial && trialSpan()?.clip];
        if (next.some((part, index) => part !== shown[index])) showFilm();
        shown = next;
    });
    watch(["isComparing"], compare);
    watch(["isMuted"], () => speaker?.mute(state.isMuted));
}
