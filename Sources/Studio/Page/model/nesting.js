// Nested films: making one, and editing inside one. A nest is the places that lead to it.
import { atOf, containedLayers, idMaker, isAttachedTo, placed } from "./attachments.js";
import { fitted } from "./edits.js";
import { endOf, hasPicture, layNested, overlaps } from "./layout.js";
import { spliced, write } from "./paths.js";
import { rounded, seconds } from "./time.js";

/**
 * The film that a nest leads to, if there still is one.
 * @param {Timeline} root
 * @param {Place[]} nest
 */
export function filmAt(root, nest) {
    /** @type {Timeline | undefined} */
    let film = root;
    for (const { list, index } of nest) film = film?.[list][index]?.timeline;
    return film;
}

/**
 * What the film in a nest takes from those around it, to play alone as it does in them.
 * @param {Timeline} root
 * @param {Place[]} nest
 * @param {Output} own
 */
export function inherited(root, nest, own) {
    const around = nest.map((_, depth) => filmAt(root, nest.slice(0, depth))?.output ?? {});
    const outputs = [...around, own].reverse();
    const { size, referenceSize } = outputs.find((output) => output.size) ?? {};
    const { fps } = outputs.find((output) => output.fps) ?? {};
    const reference = own.referenceSize ?? referenceSize;
    return { ...own, size, referenceSize: reference, fps, color: root.output.color };
}

/**
 * The whole timeline after an edit in a nest. A trim that the shorter film has no room for goes.
 * @param {Timeline} timeline
 * @param {Place[]} nest
 * @param {Timeline} edited
 * @param {Basis} basis
 * @returns {Timeline}
 */
export function withFilmAt(timeline, [place, ...deeper], edited, basis) {
    if (!place) return edited;
    const own = { ...basis, fps: seconds(timeline.output.fps ?? basis.fps) };
    const [path, clip] = [[place.list, place.index], timeline[place.list][place.index]];
    const film = withFilmAt(clip.timeline ?? edited, deeper, edited, own);
    const { frames, fps } = layNested(film, own);
    const within = (/** @type {Time | undefined} */ time) =>
        seconds(time) < frames / fps - 1e-6 ? time : undefined;
    const trimmed = { ...clip, timeline: film, in: within(clip.in), out: within(clip.out) };
    return fitted(write(timeline, path, trimmed), own);
}

/**
 * Layers alone become a layer, with nothing behind them.
 * @param {Layout} layout
 * @param {Span[]} spans
 * @param {string} title
 */
function groupedLayers({ timeline, layers, fps }, spans, title) {
    const start = Math.max(Math.min(...spans.map((span) => span.start)), 0);
    const duration = rounded((Math.max(...spans.map(endOf)) - start) / fps);
    const film = {
        title,
        output: { background: "transparent" },
        clips: [{ color: "transparent", duration }],
        layers: spans.map((span) => placed(span.clip, span.start - start, fps)),
    };
    const kept = layers.flatMap((span) => {
        if (span === spans[spans.length - 1]) return [placed({ timeline: film }, start, fps)];
        return spans.includes(span) ? [] : [span.clip];
    });
    return { ...timeline, layers: kept };
}

/**
 * The layers that go into a group with a run of main clips: the chosen ones that lie within it, and
 * its clips' own wherever that leaves the picture as it is.
 * @param {Layout} layout
 * @param {Span[]} run
 * @param {Span[]} chosen
 */
function layersWithin(layout, run, chosen) {
    const [first, last] = [run[0], run[run.length - 1]];
    const own = new Set(containedLayers(layout, run));
    // A layer in the group would take part in a transition at either end.
    const start = first.start + first.overlap;
    const end = endOf(last) - (layout.clips[last.index + 1]?.overlap ?? 0);
    /** @type {[Span[], Span[]]} */
    const [inside, outside] = [[], []];
    for (const layer of layout.layers) {
        const liesIn = (/** @type {number} */ from, /** @type {number} */ to) =>
            layer.start >= from && endOf(layer) <= to;
        const covers = (/** @type {Span} */ other) =>
            hasPicture(layer) && hasPicture(other) && overlaps(layer, other);
        const goes = chosen.includes(layer)
            ? liesIn(first.start, endOf(last))
            : own.has(layer) && !layer.clip.id && liesIn(start, end) && !outside.some(covers);
        (goes ? inside : outside).push(layer);
    }
    return inside;
}

/**
 * Makes one nested film of some clips, and of any main clips between them.
 * @param {Layout} layout
 * @param {Span[]} spans
 * @param {string} title
 * @returns {Timeline}
 */
export function grouped(layout, spans, title) {
    const { timeline, fps } = layout;
    const [main, chosen] = [layout.clips, layout.layers].map((list) =>
        list.filter((span) => spans.includes(span)),
    );
    if (!main.length) return groupedLayers(layout, chosen, title);
    const [first, last] = [main[0], main[main.length - 1]];
    const run = layout.clips.slice(first.index, last.index + 1);
    const inside = layersWithin(layout, run, chosen);
    const isOfRun = (/** @type {Span} */ layer) => run.some((span) => isAttachedTo(layer, span));
    const film = {
        title,
        output: { background: timeline.output.background },
        clips: run.map(({ clip }, index) => (index ? clip : { ...clip, transition: undefined })),
        layers: inside.map((span) =>
            isOfRun(span) ? span.clip : placed(span.clip, span.start - first.start, fps),
        ),
    };
    const id = idMaker(timeline)();
    const layers = layout.layers.flatMap((layer) => {
        if (inside.includes(layer)) return [];
        if (!isOfRun(layer)) return [layer.clip];
        return [{ ...layer.clip, attach: id, at: atOf(layer, layer.start - first.start, fps) }];
    });
    const clip = { id, timeline: film, transition: first.clip.transition };
    return { ...timeline, clips: spliced(timeline.clips, first.index, run.length, clip), layers };
}
