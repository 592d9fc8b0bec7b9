// Makes seeded random edits with the page's own functions. It prints each one with the timeline
// that came of it and where the page thinks that its clips land, for the engine to judge.
import * as edits from "../../../Sources/Studio/Page/model/edits.js";
import { lay } from "../../../Sources/Studio/Page/model/layout.js";
import { write } from "../../../Sources/Studio/Page/model/paths.js";
import { seconds } from "../../../Sources/Studio/Page/model/time.js";

const [fps, ...files] = process.argv.slice(2);
const library = files.map((file) => {
    const [source, duration] = file.split("=");
    return { source, duration: duration ? seconds(duration) : undefined };
});
const basis = { fps: seconds(fps), media: new Map(library.map((file) => [file.source, file])) };

let seed = 7;
const below = (count) => (seed = (seed * 48_271) % 2_147_483_647) % count;
const pick = (list) => list[below(list.length)];
const set = (layout, span, key, value) => write(layout.timeline, ["clips", span.index, key], value);

const plain = library.map(({ source }) => ({ source }));
const nested = [{}, { fps: 25 }].map((output) => ({ timeline: { output, clips: plain.slice(0, 2) } }));

const moves = {
    add: (layout, span) => edits.addClip(layout, pick([...plain, ...nested]), span.index),
    trim: (layout, span) => edits.trim(layout, span, pick(["start", "end"]), below(81) - 40),
    split: (layout, span) =>
        span.length > 1 && edits.split(layout, span, span.start + 1 + below(span.length - 1)),
    remove: (layout, span) => layout.clips.length > 3 && edits.remove(layout, span),
    reorder: (layout, span) => edits.reorder(layout, span.index, below(layout.clips.length)),
    speed: (layout, span) => set(layout, span, "speed", pick([0.5, 1, 1.37, 2, "1/3"])),
    reverse: (layout, span) => set(layout, span, "reverse", !span.clip.reverse),
    transition: (layout, span) => set(layout, span, "transition", { name: "wipe", duration: 0.5 }),
};

let layout = lay({ output: { fps }, clips: [{ source: library[0].source }], layers: [] }, basis);
const steps = [];
while (steps.length < 150) {
    const [move, span] = [pick(Object.keys(moves)), pick(layout.clips)];
    const isTimed = span.media.duration || !["speed", "reverse"].includes(move);
    const timeline = isTimed && moves[move](layout, span);
    if (!timeline) continue;
    layout = lay(edits.fitted(timeline, basis), basis);
    const frames = layout.clips.map(({ start, length }) => [start, start + length]);
    steps.push({ move, index: span.index, timeline: JSON.stringify(layout.timeline), frames });
}
process.stdout.write(JSON.stringify(steps));
