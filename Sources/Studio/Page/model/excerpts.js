// Timelines that are only shown, and never saved.
import { atOf, idMaker } from "./attachments.js";
import { clipAt, endOf } from "./layout.js";
import { rounded } from "./time.js";

/** How many clips and seconds an excerpt reaches back and on, at the least. */
const reach = { back: 20, on: 80, seconds: 30 };

/**
 * A timeline with the same frames from `from` up to `to`, which lie around `frame`, and black for
 * most of the rest. So a long film's preview is built as quickly as a short one's.
 * @param {Layout} layout
 * @param {number} frame
 */
export function excerpt(layout, frame) {
    const { timeline, clips, fps } = layout;
    const indexAt = (/** @type {number} */ time) => clipAt(layout, frame + time * fps)?.index ?? 0;
    const first = Math.max(Math.min(indexAt(0) - reach.back, indexAt(-reach.seconds)), 0);
    const last = Math.max(indexAt(0) + reach.on, indexAt(reach.seconds));
    const isPinned = timeline.output.size?.includes("x") && timeline.output.fps;
    // A film takes what it does not state from its first video.
    const model = isPinned ? undefined : clips.find(({ media }) => media?.duration && media.width);
    const kept = clips.filter(
        (span) => span === model || (span.index >= first && span.index <= last),
    );
    if (kept.length === clips.length) return { timeline, from: -Infinity, to: Infinity };

    const gap = (/** @type {number} */ length) =>
        length > 0 ? [{ color: "black", duration: rounded(length / fps) }] : [];
    const main = kept.flatMap((span, place) => {
        const before = kept[place - 1];
        if (before?.index === span.index - 1) return [span.clip];
        const filler = gap(span.start - (before ? endOf(before) : 0));
        return [...filler, { ...span.clip, transition: undefined }];
    });
    const from = first ? clips[first].start + clips[first].overlap : -Infinity;
    const to = clips[last + 1]?.start ?? Infinity;
    const start = idMaker(timeline)();
    const layers = layout.layers
        .filter((span) => span.clip.id || (span.start < to && endOf(span) > from))
        // Only an attached layer can start before the film does.
        .map((span) => ({ ...span.clip, attach: start, at: atOf(span, span.start, fps) }));
    const all = [...main, ...gap(layout.frames - endOf(kept[kept.length - 1]))].map(
        (clip, index) => ({ ...clip, id: index ? undefined : start }),
    );
    return { timeline: { ...timeline, clips: all, layers }, from, to };
}

/**
 * A film of one clip by itself, with nothing to hide its picture.
 * @param {Timeline} timeline
 * @param {Clip} clip
 * @returns {Timeline}
 */
export function alone(timeline, clip) {
    const none = undefined;
    const place = { at: none, attach: none, duck: none, voice: none, transition: none };
    // These may name layers, and there are none.
    const isFree = (/** @type {unknown} */ part) => !/"@/.test(JSON.stringify(part));
    const own = { mask: none, effects: clip.effects?.filter(isFree), fadeIn: 0, fadeOut: 0 };
    const output = { ...timeline.output, effects: timeline.output.effects?.filter(isFree) };
    return { output, clips: [{ ...clip, ...place, ...own }], layers: [] };
}

/**
 * @param {Timeline} timeline
 * @returns {Timeline}
 */
export function withoutEffects({ output, clips, layers }) {
    const plain = (/** @type {Clip} */ clip) => ({
        ...clip,
        effects: undefined,
        timeline: clip.timeline && withoutEffects(clip.timeline),
    });
    const bare = { ...output, effects: undefined };
    return { output: bare, clips: clips.map(plain), layers: layers.map(plain) };
}
