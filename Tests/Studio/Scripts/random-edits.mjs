// Seeded random edits, made with the page's own functions.
import { cue } from "../../../Sources/Studio/Page/model/captions.js";
import { copied, pasted } from "../../../Sources/Studio/Page/model/copying.js";
import * as edits from "../../../Sources/Studio/Page/model/edits.js";
import { endOf, lay } from "../../../Sources/Studio/Page/model/layout.js";
import { grouped } from "../../../Sources/Studio/Page/model/nesting.js";
import * as retiming from "../../../Sources/Studio/Page/model/retiming.js";
import { isFrozen } from "../../../Sources/Studio/Page/model/speed.js";

let seed = 7;
export const below = (count) => (seed = (seed * 48_271) % 2_147_483_647) % count;
export const pick = (list) => list[below(list.length)];

const ramp = (ease) => [
    { at: 0.1, value: 0.5, ease },
    { at: 0.6, value: 2 },
];
export const speeds = [0.5, 1, 1.37, 2, "1/3", ...["linear", "smooth", "hold"].map(ramp)];

const plays = ({ media, clip }) => media?.duration && !isFrozen(clip);
const frameIn = (span) => span.start + below(span.length);
const depthOf = ({ timeline }) => (timeline ? 1 + Math.max(...timeline.clips.map(depthOf)) : 0);
let titles = 0;

/** Each gives a timeline, or nothing if it does not suit the clip. */
const moves = {
    add(layout, span) {
        const plain = [...layout.media.keys()].map((source) => ({ source }));
        const nested = [{}, { fps: 25 }].map((output) => ({
            timeline: { output, clips: plain.slice(0, 2), layers: [] },
        }));
        return edits.addClip(layout, pick([...plain, ...nested]), span.index);
    },
    title: (layout, span) =>
        edits.addLayer(
            layout,
            { text: `${++titles}`, duration: 0.2 + below(9) / 10 },
            frameIn(span),
        ),
    caption: (layout, span) => edits.addLayer(layout, cue(`${++titles}`, 0.3, {}), frameIn(span)),
    trim: (layout, span) => edits.trim(layout, span, pick(["start", "end"]), below(81) - 40),
    split(layout, span) {
        const frame = frameIn(span);
        return edits.canSplit(layout, span, frame) && edits.split(layout, span, frame);
    },
    remove: (layout, span) => layout.clips.length > 3 && edits.remove(layout, [span]),
    reorder: (layout, span) => edits.reorder(layout, [span], below(layout.clips.length)),
    speed: (layout, span) => plays(span) && retiming.retimed(layout, span, pick(speeds)),
    reverse: (layout, span) =>
        plays(span) && edits.changed(layout, span, { reverse: !span.clip.reverse }),
    loop(layout, span) {
        if (!plays(span) || Array.isArray(span.clip.speed)) return undefined;
        const looping = lay(retiming.looped(layout, span, !span.clip.loop), layout);
        return edits.trim(looping, looping.clips[span.index], "end", span.length);
    },
    transition: (layout, span) =>
        edits.changed(layout, span, { transition: { name: "wipe", duration: 0.5 } }),
    fade: (layout, span) =>
        edits.changed(layout, span, { fadeIn: below(12) / 10, fadeOut: below(12) / 10 }),
    roll: (layout, span) => span.index > 0 && retiming.roll(layout, span, below(41) - 20),
    slip: (layout, span) => retiming.slip(layout, span, below(41) - 20),
    freeze: (layout, span) => plays(span) && retiming.freeze(layout, span, frameIn(span)),
    detach: (layout, span) => span.media.sound && retiming.detachSound(layout, span),
    duplicate: (layout, span) => pasted(layout, copied(layout, [span]), span.index + 1, 0),
    group(layout, span) {
        const spans = layout.clips.slice(span.index, span.index + 2);
        return spans.every(({ clip }) => !depthOf(clip)) && grouped(layout, spans, "Group");
    },
};

/** Makes `count` edits one after another, and yields each with the layouts before and after. */
export function* randomEdits(fps, basis, count) {
    const [source] = basis.media.keys();
    let before = lay({ output: { fps }, clips: [{ source }], layers: [] }, basis);
    while (count > 0) {
        const [move, span] = [pick(Object.keys(moves)), pick(before.clips)];
        const timeline = moves[move](before, span);
        if (!timeline) continue;
        const after = edits.tidied(timeline, basis);
        // The engine warns of a layer that lies outside the film.
        const isInside = (layer) => layer.start < after.frames && endOf(layer) > 0;
        if (!after.layers.every(isInside)) continue;
        yield { move, span, before, after };
        [before, count] = [after, count - 1];
    }
}
