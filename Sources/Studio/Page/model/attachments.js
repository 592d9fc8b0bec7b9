// Layers are attached to the main clip under their start, and so move with it. An edit may leave a
// layer loose, at a frame of the film that it makes. `attached` then finds its clip.
import { clipAt, endOf, hasPicture, isCue } from "./layout.js";
import { notesOf } from "./notes.js";
import { frames, rounded, seconds } from "./time.js";

/**
 * A function that gives ids which no clip of a timeline has.
 * @param {Timeline} timeline
 */
export function idMaker({ clips, layers }) {
    const taken = new Set([...clips, ...layers].map(({ id }) => id));
    let number = 0;
    return () => {
        while (taken.has(`clip-${++number}`));
        return `clip-${number}`;
    };
}

/**
 * A loose layer that starts at a frame.
 * @param {Clip} clip
 * @param {number} start
 * @param {number} fps
 * @returns {Clip}
 */
export function placed(clip, start, fps) {
    return { ...clip, attach: undefined, at: rounded(Math.max(start, 0) / fps) };
}

/**
 * The `at` that puts a layer so many frames on. A picture starts on a frame, and a sound on the
 * sample nearest its time, which may lie between two.
 * @param {Span} layer
 * @param {number} offset
 * @param {number} fps
 */
export function atOf(layer, offset, fps) {
    const time = hasPicture(layer) ? 0 : seconds(layer.clip.at);
    return rounded(time + (offset - frames(time, fps)) / fps);
}

/**
 * Music or a logo that starts with the film belongs to all of it, and so does what counts from its
 * end.
 * @param {Span} span
 */
function belongsToFilm(span) {
    const { clip, media, start } = span;
    const isEndless = clip.duration === undefined && (clip.loop || !media?.duration);
    const isBed = start === 0 && (isEndless || !hasPicture(span));
    return notesOf(clip).isFree ?? (isBed || seconds(clip.at) < 0);
}

/**
 * The timeline with each loose layer attached where it lies.
 * @param {Layout} layout
 */
export function attached(layout) {
    const { timeline, fps } = layout;
    const loose = layout.layers.filter((span) => !span.clip.attach && !belongsToFilm(span));
    if (!loose.length || !layout.clips.length) return timeline;
    const [clips, layers, newID] = [[...timeline.clips], [...timeline.layers], idMaker(timeline)];
    for (const layer of loose) {
        const { clip, index, start } = layer;
        const owner = clipAt(layout, start) ?? layout.clips[0];
        const id = clips[owner.index].id ?? newID();
        clips[owner.index] = { ...clips[owner.index], id };
        layers[index] = { ...clip, attach: id, at: atOf(layer, start - owner.start, fps) };
    }
    return { ...timeline, clips, layers };
}

/**
 * @param {Span} layer
 * @param {Span} span
 */
export function isAttachedTo({ clip }, span) {
    return span.list === "clips" && clip.attach !== undefined && clip.attach === span.clip.id;
}

/**
 * The layers that lie within some clips and are attached to them, and so go where they go.
 * @param {Layout} layout
 * @param {Span[]} spans
 */
export function containedLayers({ layers }, spans) {
    const owners = new Map(spans.map((span) => [span.clip.id, span]));
    return layers.filter((layer) => {
        const owner = owners.get(layer.clip.attach);
        if (!owner || !isAttachedTo(layer, owner)) return false;
        return isCue(layer) || isSoundOf(layer, owner) || endOf(layer) <= endOf(owner);
    });
}

/**
 * Whether a layer is a clip's own sound, detached.
 * @param {Span} layer
 * @param {Span} span
 */
export function isSoundOf({ clip }, span) {
    return clip.video === false && clip.source === span.clip.source;
}

/**
 * The film's layers, with those of one clip moved. `move` is told where each lies in that clip, and
 * gives its new offset and any other changes, or nothing to drop it.
 * @param {Layout} layout
 * @param {Span} span
 * @param {(layer: Span, offset: number) => (Clip & {offset: number}) | undefined} move
 */
export function mapAttached({ layers, fps }, span, move) {
    return layers.flatMap((layer) => {
        if (!isAttachedTo(layer, span)) return [layer.clip];
        const moved = move(layer, layer.start - span.start);
        if (!moved) return [];
        const { offset, ...changes } = moved;
        return [{ ...layer.clip, ...changes, at: atOf(layer, offset, fps) }];
    });
}
