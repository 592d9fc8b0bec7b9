// Copies of clips, which can be put anywhere in a film.
import { containedLayers, idMaker, placed } from "./attachments.js";
import { isCue, lay } from "./layout.js";
import { spliced } from "./paths.js";
import { frames } from "./time.js";

/**
 * Main clips in their order, and layers with their starts in seconds from that of the whole.
 * @typedef {{clips: Clip[], layers: {clip: Clip, time: number}[]}} CopiedClips
 */

/**
 * Main clips bring the layers that lie within them.
 * @param {Layout} layout
 * @param {Span[]} spans
 * @returns {CopiedClips}
 */
export function copied(layout, spans) {
    const taken = new Set([...spans, ...containedLayers(layout, spans)]);
    const [clips, layers] = [layout.clips, layout.layers].map((list) =>
        list.filter((span) => taken.has(span)),
    );
    const first = clips[0]?.start ?? Math.min(...layers.map(({ start }) => start));
    return {
        clips: clips.map(({ clip }) => clip),
        layers: layers.map(({ clip, start }) => ({ clip, time: (start - first) / layout.fps })),
    };
}

/**
 * Puts main clips before the one at `index`, with their layers. Layers alone start at `frame`.
 * @param {Layout} layout
 * @param {CopiedClips} originals
 * @param {number} index
 * @param {number} frame
 */
export function pasted(layout, originals, index, frame) {
    const newID = idMaker(layout.timeline);
    const ids = new Map(originals.clips.flatMap(({ id }) => (id ? [[id, newID()]] : [])));
    const copies = originals.clips.map((clip) => ({ ...clip, id: ids.get(clip.id ?? "") }));
    const clips = spliced(layout.timeline.clips, index, 0, ...copies);
    const origin = copies.length
        ? lay({ ...layout.timeline, clips }, layout).clips[index].start
        : frame;
    const taken = new Set(layout.layers.map(({ clip }) => clip.id));
    const added = originals.layers.map(({ clip, time }) => {
        // A layer that was cut keeps its id, by which it may be a matte.
        const copy = { ...clip, id: taken.has(clip.id) ? undefined : clip.id };
        const [attach, start] = [ids.get(clip.attach ?? ""), origin + frames(time, layout.fps)];
        return attach ? { ...copy, attach } : placed(copy, start, layout.fps);
    });
    // They lie over all but the captions.
    const { layers } = layout.timeline;
    const place = layout.layers.find(isCue)?.index ?? layers.length;
    return { ...layout.timeline, clips, layers: spliced(layers, place, 0, ...added) };
}

/**
 * Gives some clips the picture and sound effects of another, in place of their own.
 * @param {Layout} layout
 * @param {Span[]} spans
 * @param {Clip} model
 */
export function withEffectsOf({ timeline }, spans, { effects, audioEffects }) {
    const lists = { clips: [...timeline.clips], layers: [...timeline.layers] };
    for (const { list, index, clip } of spans) {
        lists[list][index] = { ...clip, effects, audioEffects };
    }
    return { ...timeline, ...lists };
}
