// Drags that change which part of its source a clip plays: trims, rolls and slips.
import { possibleTrim } from "../../model/edits.js";
import { alone } from "../../model/excerpts.js";
import { pinned } from "../../model/format.js";
import { endOf, hasPicture } from "../../model/layout.js";
import { part, spareFrames } from "../../model/parts.js";
import * as retiming from "../../model/retiming.js";
import { clamp, lengthInWords } from "../../model/time.js";
import { reportedTrim } from "../../session/cutting.js";
import { edit, revert, sketch } from "../../session/editing.js";
import { peek, seek, standalone } from "../../session/playback.js";
import { state } from "../../session/store.js";
import { gesture } from "./arrangement.js";
import { edgesBeside, showTip, snapped, track } from "./tracking.js";

/** @param {number} frames */
function signed(frames) {
    return `${frames < 0 ? "−" : "+"}${(Math.abs(frames) / state.layout.fps).toFixed(2)} s`;
}

/**
 * A function that shows any frame of a clip's source, counted from the clip's start. The player is
 * given all of the source, so that following the pointer is only a seek.
 * @param {Span} span
 */
function sourceViewer(span) {
    const { timeline, fps } = state.layout;
    const { before, after } = spareFrames(span, fps);
    if (!hasPicture(span) || !Number.isFinite(before + after)) return undefined;
    const untrimmed = part(span, -before, before + span.length + after, fps);
    const whole = alone(pinned(standalone(timeline), state.film), untrimmed);
    return (/** @type {number} */ frame) => peek(whole, before + frame);
}

/**
 * What ends a drag, with the playhead on an edge of the clip.
 * @param {Span} span
 * @param {Edge} edge
 */
function landing({ list, index }, edge) {
    return (/** @type {boolean} */ isKept) => {
        if (isKept) edit();
        else revert();
        const span = state.layout[list][index];
        peek();
        seek(edge === "start" ? span.start : endOf(span) - 1);
    };
}

/**
 * @param {PointerEvent} press
 * @param {Span} span
 * @param {Edge} edge
 */
export function trim(press, span, edge) {
    const [{ layout }, view] = [state, sourceViewer(span)];
    const marks = [state.frame, ...edgesBeside(span)];
    const follow = (/** @type {number} */ asked, /** @type {PointerEvent} */ event) => {
        const from = edge === "start" ? span.start : endOf(span);
        const move = possibleTrim(layout, span, edge, snapped(asked, [from], marks, event));
        view?.(move + (edge === "end" ? span.length - 1 : 0));
        // The gap closes only at the end, so that the handle stays under the pointer.
        const opens = edge === "start" && span.list === "clips" && move > 0;
        const later = new Set(layout.clips.slice(span.index).map(({ clip }) => clip.id));
        const follows = (/** @type {Span} */ { list, index, clip }) =>
            list === "clips" ? index >= span.index : clip.attach && later.has(clip.attach);
        gesture.shift = (other) => (opens && follows(other) ? move : 0);
        sketch(reportedTrim(layout, span, edge, move));
        const growth = edge === "start" ? -move : move;
        const length = lengthInWords((span.length + growth) / layout.fps);
        showTip(event, `${length}  (${signed(growth)})`, Boolean(view));
    };
    track(press, follow, landing(span, edge));
}

/**
 * @param {PointerEvent} press
 * @param {Span} span The clip after the cut.
 */
export function roll(press, span) {
    const [{ layout }, view] = [state, sourceViewer(span)];
    const marks = [state.frame, ...edgesBeside()];
    const follow = (/** @type {number} */ asked, /** @type {PointerEvent} */ event) => {
        const move = retiming.possibleRoll(
            layout,
            span,
            snapped(asked, [span.start], marks, event),
        );
        view?.(move);
        sketch(retiming.roll(layout, span, move));
        showTip(event, `Roll ${signed(move)}`, Boolean(view));
    };
    track(press, follow, landing(span, "start"));
}

/**
 * The source goes with the pointer, so a drag to the right shows earlier frames.
 * @param {PointerEvent} press
 * @param {Span} span
 */
export function slip(press, span) {
    const [{ layout }, view] = [state, sourceViewer(span)];
    const { before, after } = spareFrames(span, layout.fps);
    const follow = (/** @type {number} */ asked, /** @type {PointerEvent} */ event) => {
        const move = clamp(-Math.round(asked), -before, after);
        view?.(move);
        sketch(retiming.slip(layout, span, move));
        showTip(event, `Slip ${signed(move)}`, Boolean(view));
    };
    track(press, follow, landing(span, "start"));
}
