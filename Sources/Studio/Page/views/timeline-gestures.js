// What the pointer does on the timeline: scrubbing, trimming, moving, and dropping media.
import * as edits from "../model/edits.js";
import { covers, endOf, hasPicture, laneOf, snap } from "../model/layout.js";
import { clamp, lengthInWords } from "../model/time.js";
import { addClip, addLayer, reorder } from "../session/actions.js";
import { edit, revert, sketch } from "../session/editing.js";
import { pause, peek, seek } from "../session/playback.js";
import { select, state, watch } from "../session/store.js";
import { drag, find, paint } from "../ui/dom.js";
import { mediaType } from "./media.js";

/** Pixels within which an edge snaps, and that a press must travel to become a drag. */
const [reach, slop] = [8, 4];

/** How the drag in hand changes the timeline's looks. */
const atRest = {
    isActive: false,
    /** @type {(span: Span) => number} Frames by which a clip is drawn away from its place. */
    shift: () => 0,
    /** @type {(span: Span) => boolean} */
    isLifted: () => false,
};
export const gesture = { ...atRest };
let redraw = () => {};

export function pixelsPerFrame() {
    return state.zoom / state.layout.fps;
}

/** @param {MouseEvent} event */
export function frameAt({ clientX }) {
    return (clientX - find("sheet").getBoundingClientRect().left) / pixelsPerFrame();
}

/** @param {number} [frame] */
function showGuide(frame) {
    find("guide").hidden = frame === undefined;
    find("guide").style.left = `${(frame ?? 0) * pixelsPerFrame()}px`;
}

/**
 * A move of some edges, corrected so that one of them meets a mark that is near.
 * @param {number} move
 * @param {number[]} edges
 * @param {number[]} marks
 * @param {MouseEvent} event Alt turns snapping around.
 */
function snapped(move, edges, marks, event) {
    const moved = edges.map((edge) => edge + move);
    const isWanted = state.isSnapping !== event.altKey;
    const found = isWanted ? snap(moved, marks, reach / pixelsPerFrame()) : undefined;
    showGuide(found?.mark);
    return Math.round(move + (found?.move ?? 0));
}

/**
 * The edges of all clips but one.
 * @param {Span} [moving]
 */
function edgesBeside(moving) {
    const { clips, layers } = state.layout;
    // The main clips after one that is trimmed move with it.
    const still = moving?.list === "clips" ? clips.slice(0, moving.index) : clips;
    const others = [...still, ...layers].filter((span) => span !== moving);
    return [0, ...others.flatMap((span) => [span.start, endOf(span)])];
}

/**
 * Follows a drag in frames, and scrolls while it is held at either side of the window.
 * @param {PointerEvent} press
 * @param {(move: number, event: PointerEvent) => void} follow
 * @param {(isKept: boolean) => void} [finish] Not called for a mere click.
 */
function track(press, follow, finish) {
    const origin = frameAt(press);
    let latest = press;
    const scroll = () => {
        if (!gesture.isActive) return;
        const low = find("lane-names").getBoundingClientRect().right;
        const over = latest.clientX - clamp(latest.clientX, low, innerWidth - 16);
        find("lanes").scrollLeft += over / 2;
        if (over) follow(frameAt(latest) - origin, latest);
        requestAnimationFrame(scroll);
    };
    const move = (/** @type {PointerEvent} */ event) => {
        latest = event;
        if (!gesture.isActive && Math.abs(event.clientX - press.clientX) < slop) return;
        if (!gesture.isActive) requestAnimationFrame(scroll);
        gesture.isActive = true;
        follow(frameAt(event) - origin, event);
    };
    drag(move, (isKept) => {
        const wasActive = gesture.isActive;
        Object.assign(gesture, atRest);
        showGuide();
        if (wasActive) finish?.(isKept);
        redraw();
    });
}

/** @param {PointerEvent} press */
function scrub(press) {
    const marks = edgesBeside();
    const go = (/** @type {PointerEvent} */ event) => {
        seek(snapped(Math.floor(frameAt(event)), [0], marks, event));
    };
    pause();
    go(press);
    track(press, (_, event) => go(event));
}

/**
 * @param {PointerEvent} event
 * @param {string} words
 * @param {boolean} showsFrame
 */
function showTip({ clientX }, words, showsFrame) {
    const tip = find("tip");
    tip.hidden = false;
    tip.style.left = `${clamp(clientX, 90, innerWidth - 90)}px`;
    find("tip-words").textContent = words;
    find("tip-frame").hidden = !showsFrame;
}

/**
 * @param {PointerEvent} press
 * @param {Span} span
 * @param {"start" | "end"} edge
 */
function trim(press, span, edge) {
    const { layout } = state;
    const { fps } = layout;
    const marks = [state.frame, ...edgesBeside(span)];
    // The player shows all of the source, so that following the handle is only a seek.
    const { before, after } = edits.slack(span, fps);
    const runs = hasPicture(span) && Number.isFinite(before + after);
    const untrimmed = () => edits.part(span, -before, before + span.length + after, fps);
    const whole = runs
        ? edits.alone(edits.pinned(layout.timeline, state.film), untrimmed())
        : undefined;
    const follow = (/** @type {number} */ asked, /** @type {PointerEvent} */ event) => {
        const from = edge === "start" ? span.start : endOf(span);
        const move = edits.possibleTrim(layout, span, edge, snapped(asked, [from], marks, event));
        if (whole) peek(whole, before + move + (edge === "end" ? span.length - 1 : 0));
        // The gap closes only at the end, so that the handle stays under the pointer.
        const opens = edge === "start" && span.list === "clips" && move > 0;
        gesture.shift = ({ list, index }) =>
            opens && list === "clips" && index >= span.index ? move : 0;
        sketch(edits.fitted(edits.trim(layout, span, edge, move), layout));
        const growth = edge === "start" ? -move : move;
        const change = `${growth < 0 ? "−" : "+"}${(Math.abs(growth) / fps).toFixed(2)}`;
        showTip(event, `${lengthInWords((span.length + growth) / fps)}  (${change})`, runs);
    };
    track(press, follow, (isKept) => {
        find("tip").hidden = true;
        if (isKept) edit();
        else revert();
        const trimmed = state.layout[span.list][span.index];
        peek();
        seek(edge === "start" ? trimmed.start : endOf(trimmed) - 1);
    });
}

/**
 * Where among the main clips a frame falls.
 * @param {Span[]} clips
 * @param {number} frame
 */
function slotAt(clips, frame) {
    return clips.filter((span) => span.start + span.length / 2 < frame).length;
}

/**
 * @param {PointerEvent} press
 * @param {Span} span
 */
function moveClip(press, span) {
    const others = state.layout.clips.filter((other) => other !== span);
    const room = span.length - span.overlap;
    let slot = span.index;
    const follow = (/** @type {number} */ move) => {
        slot = slotAt(others, move < 0 ? span.start + move : endOf(span) + move);
        gesture.isLifted = ({ list, index }) => list === "clips" && index === span.index;
        gesture.shift = ({ list, index }) => {
            if (list !== "clips") return 0;
            if (index === span.index) return move;
            if (index < span.index) return index >= slot ? room : 0;
            return index <= slot ? -room : 0;
        };
        redraw();
    };
    track(press, follow, (isKept) => isKept && reorder(span, slot));
}

/**
 * @param {PointerEvent} press
 * @param {Span} span
 */
function moveLayer(press, span) {
    const [{ layout }, marks] = [state, [state.frame, ...edgesBeside(span)]];
    const follow = (/** @type {number} */ asked, /** @type {PointerEvent} */ event) => {
        const move = snapped(asked, [span.start, endOf(span)], marks, event);
        sketch(edits.moveLayer(layout, span, span.start + move));
    };
    track(press, follow, (isKept) => (isKept ? edit() : revert()));
}

/** @param {PointerEvent} press */
function begin(press) {
    const target = /** @type {HTMLElement} */ (press.target);
    if (press.button !== 0 || target.closest("button")) return;
    const { list, index } = /** @type {HTMLElement?} */ (target.closest(".clip"))?.dataset ?? {};
    if (list !== "clips" && list !== "layers") return scrub(press);
    // This may finish an edit in the inspector, so the layout is read after it.
    select({ list, index: Number(index) });
    const [span, { edge }] = [state.layout[list][Number(index)], target.dataset];
    if (edge === "start" || edge === "end") {
        pause();
        return trim(press, span, edge);
    }
    if (!covers(span, state.frame) && laneOf(span) !== "music") seek(Math.floor(frameAt(press)));
    (list === "clips" ? moveClip : moveLayer)(press, span);
}

/** @param {() => {top: number, bottom: number}} mainLane */
function acceptMedia(mainLane) {
    const sheet = find("sheet");
    const landing = (/** @type {DragEvent} */ event) => {
        const { clips, frames } = state.layout;
        const y = event.clientY - find("strips").getBoundingClientRect().top;
        const slot = y >= mainLane().top || !frames ? slotAt(clips, frameAt(event)) : undefined;
        const frame = snapped(frameAt(event), [0], [state.frame, ...edgesBeside()], event);
        const isAbove = slot === undefined || (y > mainLane().bottom && frames > 0);
        showGuide(isAbove ? frame : (clips[slot]?.start ?? frames));
        return { slot: isAbove ? undefined : slot, frame };
    };
    sheet.addEventListener("dragover", (event) => {
        if (!event.dataTransfer?.types.includes(mediaType)) return;
        event.preventDefault();
        landing(event);
    });
    sheet.addEventListener("dragleave", () => showGuide());
    sheet.addEventListener("drop", (event) => {
        const media = state.media.find(({ id }) => id === event.dataTransfer?.getData(mediaType));
        if (!media) return;
        const { slot, frame } = landing(event);
        showGuide();
        if (media.width && slot !== undefined) addClip({ source: media.source }, slot);
        else addLayer(edits.layerOf(media), frame);
    });
}

/**
 * @param {() => void} redrawTimeline
 * @param {() => {top: number, bottom: number}} mainLane
 */
export function startGestures(redrawTimeline, mainLane) {
    redraw = redrawTimeline;
    find("sheet").addEventListener("pointerdown", begin);
    acceptMedia(mainLane);
    watch(["picture"], () => {
        if (state.picture && !find("tip").hidden) {
            paint(find("tip-frame", HTMLCanvasElement), state.picture.bitmap);
        }
    });
}
