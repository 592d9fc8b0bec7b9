// What the pointer does on the timeline: scrubbing, selecting, moving, and dropping media.
import { layerOf, moveLayers } from "../../model/edits.js";
import { laneOf } from "../../model/lanes.js";
import { covers, endOf, lay } from "../../model/layout.js";
import { addClip, addLayer } from "../../session/actions.js";
import { raised, reorder } from "../../session/cutting.js";
import { edit, revert, sketch } from "../../session/editing.js";
import { pause, seek } from "../../session/playback.js";
import { isSelected, select, selectedSpans, state, watch } from "../../session/store.js";
import { find, paint } from "../../ui/dom.js";
import { mediaType } from "../media.js";
import { markedTrim } from "../source.js";
import { arrange, frameAt, gap, gesture, lanes, pixelsPerFrame } from "./arrangement.js";
import { position, redraw, spanOf } from "./timeline.js";
import { edgesBeside, showGuide, snapped, track } from "./tracking.js";
import { roll, slip, trim } from "./trimming.js";

/** @param {MouseEvent} event */
const heightAt = ({ clientY }) => clientY - find("strips").getBoundingClientRect().top;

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
 * A drag from an empty place selects all that its rectangle touches. A click moves the playhead.
 * @param {PointerEvent} press
 */
function sweep(press) {
    const kept = press.shiftKey || press.ctrlKey || press.metaKey ? state.selection : [];
    const [{ boxes }, band] = [arrange(), find("sweep")];
    const placeOf = (/** @type {PointerEvent} */ event) => [
        frameAt(event) * pixelsPerFrame(),
        heightAt(event),
    ];
    const start = placeOf(press);
    const others = boxes.filter(({ span }) => !kept.length || !isSelected(span));
    const follow = (/** @type {number} */ _, /** @type {PointerEvent} */ event) => {
        const [[x, width], [y, height]] = placeOf(event).map((end, axis) => [
            Math.min(start[axis], end),
            Math.abs(start[axis] - end),
        ]);
        band.hidden = false;
        position(band, { x, y, width, height });
        const touched = others.filter(
            (box) =>
                box.x < x + width &&
                x < box.x + box.width &&
                box.y < y + height &&
                y < box.y + box.height,
        );
        select(...kept, ...touched.map(({ span }) => span));
    };
    const click = () => {
        pause();
        seek(Math.floor(frameAt(press)));
    };
    track(press, follow, () => (band.hidden = true), click);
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
 * @param {Span} span The one that is held, of all the selected main clips.
 * @param {() => void} click
 */
function moveClips(press, span, click) {
    const spans = selectedSpans().filter(({ list }) => list === "clips");
    const moving = new Set(spans.map(({ index }) => index));
    const { clips } = state.layout;
    const others = clips.filter(({ index }) => !moving.has(index));
    const [start, end] = [
        Math.min(...spans.map((own) => own.start)),
        Math.max(...spans.map(endOf)),
    ];
    let slot = span.index;
    const follow = (/** @type {number} */ move) => {
        slot = slotAt(others, move < 0 ? start + move : end + move);
        const shifts = clips.map(() => move);
        let next = 0;
        for (const own of [...others.slice(0, slot), ...spans, ...others.slice(slot)]) {
            if (!moving.has(own.index)) shifts[own.index] = next - own.overlap - own.start;
            next += own.length - own.overlap;
        }
        const owners = new Map(clips.map(({ clip, index }) => [clip.id ?? "", shifts[index]]));
        gesture.isLifted = ({ list, index }) => list === "clips" && moving.has(index);
        gesture.shift = ({ list, index, clip }) =>
            list === "clips" ? shifts[index] : (clip.attach && owners.get(clip.attach)) || 0;
        redraw();
    };
    track(press, follow, (isKept) => isKept && reorder(spans, slot), click);
}

/**
 * Layers go along with the pointer, and pictures also in front of others, or behind them.
 * @param {PointerEvent} press
 * @param {Span} span The one that is held, of all the selected layers.
 * @param {() => void} click
 */
function moveSelectedLayers(press, span, click) {
    const { layout, selection } = state;
    const spans = selectedSpans().filter(({ list }) => list === "layers");
    const marks = [state.frame, ...edgesBeside(...spans)];
    const follow = (/** @type {number} */ asked, /** @type {PointerEvent} */ event) => {
        const move =
            Math.abs(asked) * pixelsPerFrame() < 4
                ? 0
                : snapped(asked, [span.start, endOf(span)], marks, event);
        const rise = Math.round((press.clientY - event.clientY) / (lanes[1].height + gap));
        sketch(...raised(lay(moveLayers(layout, spans, move), layout), spans, rise));
    };
    const finish = (/** @type {boolean} */ isKept) => {
        if (isKept) return edit();
        revert();
        select(...selection);
    };
    track(press, follow, finish, click);
}

/**
 * With Ctrl a clip joins the selection or leaves it. With Shift, so do all on the way to it.
 * @param {Span} span
 * @param {MouseEvent} press
 */
function extendSelection(span, { shiftKey }) {
    const [spans, { layout }] = [selectedSpans(), state];
    const last = spans[spans.length - 1] ?? span;
    const isBetween = (/** @type {Span} */ other) =>
        laneOf(other) === laneOf(span) &&
        (other.start - last.start) * (other.start - span.start) <= 0;
    const added = shiftKey ? layout[span.list].filter(isBetween) : [];
    const rest = [...new Set([...spans, ...added])].filter((other) => other !== span);
    select(...rest, isSelected(span) && !shiftKey ? undefined : span);
}

/** @param {PointerEvent} press */
function begin(press) {
    const target = /** @type {HTMLElement} */ (press.target);
    if (press.button !== 0 || target.closest("button")) return;
    if (target.closest("#ruler")) return scrub(press);
    // This may finish an edit in the inspector, so the layout is read after it.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    const [span, { edge }] = [spanOf(target), target.dataset];
    if (!span) return sweep(press);
    if (press.shiftKey || press.ctrlKey || press.metaKey) return extendSelection(span, press);
    const click = () => {
        select(span);
        const isHeard = laneOf(span) === "music";
        if (!covers(span, state.frame) && !isHeard) seek(Math.floor(frameAt(press)));
    };
    // A finger scrolls over all but what is selected.
    if (press.pointerType === "touch" && !isSelected(span))
        return track(press, () => {}, undefined, click);
    if (edge === "start" || edge === "end" || state.tool === "slip") {
        pause();
        select(span);
        if (edge !== "start" && edge !== "end") return slip(press, span);
        const after = state.layout.clips[span.index + Number(edge === "end")];
        const rolls = state.tool === "roll" && span.list === "clips" && after?.index > 0;
        return rolls ? roll(press, after) : trim(press, span, edge);
    }
    if (!isSelected(span)) click();
    (span.list === "clips" ? moveClips : moveSelectedLayers)(press, span, click);
}

function acceptMedia() {
    const sheet = find("sheet");
    const landing = (/** @type {DragEvent} */ event) => {
        const { clips, frames } = state.layout;
        const [y, main] = [heightAt(event), arrange().bands[2]];
        const slot = y >= main.top || !frames ? slotAt(clips, frameAt(event)) : undefined;
        const frame = snapped(frameAt(event), [0], [state.frame, ...edgesBeside()], event);
        const isAbove = slot === undefined || (y > main.bottom && frames > 0);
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
        const marks = markedTrim(media);
        if (media.width && slot !== undefined) addClip({ source: media.source, ...marks }, slot);
        else addLayer({ ...layerOf(media), ...marks }, frame);
    });
}

export function startGestures() {
    find("sheet").addEventListener("pointerdown", begin);
    acceptMedia();
    watch(["picture"], () => {
        if (state.picture && !find("tip").hidden) {
            paint(find("tip-frame", HTMLCanvasElement), state.picture.bitmap);
        }
    });
}
