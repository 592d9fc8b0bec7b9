// Each edit is a pure function from a layout to a new timeline. Positions are frames of the film.
import {
    attached,
    containedLayers,
    idMaker,
    isAttachedTo,
    isSoundOf,
    mapAttached,
    placed,
} from "./attachments.js";
import { cueHalves } from "./captions.js";
import { mapParts } from "./keyframes.js";
import { endOf, hasPicture, isCue, lay, overlaps, stillSeconds } from "./layout.js";
import { noted } from "./notes.js";
import { part, pieces, spareFrames } from "./parts.js";
import { spliced, write } from "./paths.js";
import { clamp, rounded } from "./time.js";

/**
 * Shortens or drops the transitions that an edit has left no room for.
 * @param {Timeline} timeline
 * @param {Basis} basis
 */
export function fitted(timeline, basis) {
    let room = 0;
    const clips = lay(timeline, basis).clips.map(({ clip, length, overlap }) => {
        const fitting = Math.min(overlap, room, length);
        room = length - fitting;
        if (fitting === overlap) return clip;
        if (fitting === 0) return { ...clip, transition: undefined };
        return write(clip, ["transition", "duration"], rounded(fitting / basis.fps));
    });
    const isSame = clips.every((clip, index) => clip === timeline.clips[index]);
    return isSame ? timeline : { ...timeline, clips };
}

/**
 * Finishes any edit. No clip changes its place in a list by this.
 * @param {Timeline} timeline
 * @param {Basis} basis
 */
export function tidied(timeline, basis) {
    return lay(attached(lay(fitted(timeline, basis), basis)), basis);
}

/**
 * The timeline with some keys of one clip changed.
 * @param {Layout} layout
 * @param {Span} span
 * @param {Clip} changes
 */
export function changed({ timeline }, { list, index, clip }, changes) {
    return write(timeline, [list, index], { ...clip, ...changes });
}

/**
 * How far an edge can really move, when it is asked to move by `move` frames.
 * @param {Layout} layout
 * @param {Span} span
 * @param {Edge} edge
 * @param {number} move
 */
export function possibleTrim(layout, span, edge, move) {
    const { before, after } = spareFrames(span, layout.fps);
    if (edge === "end") return clamp(move, 1 - span.length, after);
    const room = span.list === "layers" ? Math.max(span.start, 0) : Infinity;
    return clamp(move, -Math.min(before, room), span.length - 1);
}

/**
 * Layers stay over the same picture. If that is cut away, a caption goes with it, and any other
 * layer moves onto what is left.
 * @param {Layout} layout
 * @param {Span} span
 * @param {Edge} edge
 * @param {number} asked
 */
export function trim(layout, span, edge, asked) {
    const [{ timeline, fps }, move] = [layout, possibleTrim(layout, span, edge, asked)];
    if (move === 0) return timeline;
    const [head, length] = edge === "start" ? [move, span.length - move] : [0, span.length + move];
    const clip = part(span, head, length, fps);
    if (span.list === "layers") {
        const moved = head ? placed(clip, span.start + head, fps) : clip;
        return write(timeline, ["layers", span.index], moved);
    }
    const layers = mapAttached(layout, span, (layer, old) => {
        const offset = old - head;
        if (isSoundOf(layer, span) || old < 0 || old >= span.length) return { offset };
        if (!isCue(layer)) {
            return { offset: Math.max(offset < length ? offset : length - layer.length, 0) };
        }
        const limit = edge === "end" && move < 0 ? length : Infinity;
        const [from, to] = [Math.max(offset, 0), Math.min(offset + layer.length, limit)];
        return from < to ? { offset: from, duration: rounded((to - from) / fps) } : undefined;
    });
    return { ...write(timeline, ["clips", span.index], clip), layers };
}

/**
 * Whether a cut at a frame would leave all else as it is, which inside a transition it would not.
 * @param {Layout} layout
 * @param {Span} span
 * @param {number} frame
 */
export function canSplit({ clips }, span, frame) {
    const next = span.list === "clips" ? clips[span.index + 1] : undefined;
    return (
        frame >= span.start + Math.max(span.overlap, 1) &&
        frame <= endOf(span) - Math.max(next?.overlap ?? 0, 1)
    );
}

/**
 * @param {Layout} layout
 * @param {Span} span
 * @param {number} frame The first frame of the second part.
 * @returns {Timeline}
 */
export function split(layout, span, frame) {
    const [{ timeline, fps }, head] = [layout, frame - span.start];
    // Each part keeps its own stretch of the clip's detached sound.
    const sound = layout.layers.find(
        (layer) =>
            isAttachedTo(layer, span) && isSoundOf(layer, span) && canSplit(layout, layer, frame),
    );
    if (sound) {
        const parted = tidied(split(layout, sound, frame), layout);
        return split(parted, parted.clips[span.index], frame);
    }
    const parts = pieces(span, head, layout);
    if (span.list === "layers") {
        const words = isCue(span) ? cueHalves(span.clip.text ?? "", head / span.length) : [];
        const clips = parts.map(({ clip, head: from }, index) => {
            const own = words.length ? { ...clip, text: words[index] } : clip;
            // The rest of what lies under the whole film stays with its start.
            const kept = span.clip.attach ? own : noted(own, { isFree: true });
            return index ? placed(kept, span.start + from, fps) : own;
        });
        return { ...timeline, layers: spliced(timeline.layers, span.index, 1, ...clips) };
    }
    const newID = idMaker(timeline);
    const layers = mapAttached(layout, span, (_, offset) => {
        const owner = parts.filter((piece) => piece.head <= offset).pop() ?? parts[0];
        owner.clip.id ??= newID();
        return { offset: offset - owner.head, attach: owner.clip.id };
    });
    const clips = spliced(timeline.clips, span.index, 1, ...parts.map(({ clip }) => clip));
    return { ...timeline, clips, layers };
}

/**
 * Layers that lie within a clip go with it. One that reaches further then starts at the cut.
 * @param {Layout} layout
 * @param {Span[]} spans
 */
export function remove(layout, spans) {
    const gone = new Set([...spans, ...containedLayers(layout, spans)]);
    const staying = layout.clips.filter((span) => !gone.has(span));
    const timeline = { ...layout.timeline, clips: staying.map(({ clip }) => clip) };
    const rest = lay(fitted(timeline, layout), layout);
    const owners = new Map(layout.clips.map((span) => [span.clip.id, span]));
    const layers = layout.layers
        .filter((layer) => !gone.has(layer))
        .map(({ clip, length }) => {
            const owner = clip.attach === undefined ? undefined : owners.get(clip.attach);
            if (!owner || !gone.has(owner)) return clip;
            const next = rest.clips[staying.findIndex(({ index }) => index > owner.index)];
            return placed(clip, next?.start ?? rest.frames - length, layout.fps);
        });
    return { ...timeline, layers };
}

/**
 * Moves some main clips together, to stand after `slot` of the others.
 * @param {Layout} layout
 * @param {Span[]} spans
 * @param {number} slot
 */
export function reorder({ timeline, clips }, spans, slot) {
    const moving = new Set(spans);
    const those = (/** @type {boolean} */ moves) =>
        clips.filter((span) => moving.has(span) === moves).map(({ clip }) => clip);
    return { ...timeline, clips: spliced(those(false), slot, 0, ...those(true)) };
}

/**
 * @param {Layout} layout
 * @param {Span[]} spans
 * @param {number} asked
 */
export function moveLayers({ timeline, fps }, spans, asked) {
    const move = spans.reduce((most, { start }) => Math.max(most, -Math.max(start, 0)), asked);
    const layers = [...timeline.layers];
    for (const { index, clip, start } of move ? spans : []) {
        layers[index] = placed(clip, start + move, fps);
    }
    return { ...timeline, layers };
}

/**
 * @param {Layout} layout
 * @param {Clip} clip
 * @param {number} index
 */
export function addClip({ timeline }, clip, index) {
    return { ...timeline, clips: spliced(timeline.clips, index, 0, clip) };
}

/**
 * A new layer lies on top, but under the captions, and a picture under the titles that it meets.
 * @param {Layout} layout
 * @param {Clip} clip
 * @param {number} start
 */
export function addLayer(layout, clip, start) {
    const { timeline } = layout;
    const layer = placed(clip, start, layout.fps);
    const [own] = lay({ ...timeline, layers: [layer] }, layout).layers;
    const isAbove = (/** @type {Span} */ span) =>
        isCue(span) ||
        (span.clip.text !== undefined && clip.text === undefined && overlaps(span, own));
    const above = hasPicture(own) && !isCue(own) ? layout.layers.find(isAbove) : undefined;
    const index = above?.index ?? timeline.layers.length;
    return { ...timeline, layers: spliced(timeline.layers, index, 0, layer) };
}

/**
 * The layer that a file becomes: a picture is an inset.
 * @param {Media} media
 * @returns {Clip}
 */
export function layerOf({ source, width, duration }) {
    if (!width) return { source };
    const length = duration ? undefined : stillSeconds;
    return { source, scale: 0.35, position: [0.78, 0.25], duration: length };
}

/**
 * Gives a clip another id, and all that names it too. One that is taken, or none, changes nothing.
 * @param {Layout} layout
 * @param {Span} span
 * @param {string} id
 * @returns {Timeline}
 */
export function renamed(layout, span, id) {
    const { clips, layers, timeline } = layout;
    if (!id || [...clips, ...layers].some(({ clip }) => clip.id === id)) return timeline;
    const [old, named] = [span.clip.id, changed(layout, span, { id })];
    if (old === undefined) return named;
    /** @type {<Owner extends Clip>(owner: Owner) => Owner} */
    const relinked = (owner) => ({
        ...mapParts(owner, (value) => (value === `@${old}` ? `@${id}` : undefined)),
        ...(span.list === "clips" && owner.attach === old && { attach: id }),
    });
    const output = relinked(/** @type {any} */ (named.output));
    return {
        ...named,
        output,
        clips: named.clips.map(relinked),
        layers: named.layers.map(relinked),
    };
}
