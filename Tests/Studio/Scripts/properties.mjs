// What must hold for the page's pure functions, whatever the film. The argument names one property.
import assert from "node:assert/strict";
import { cue, subRip, withCues } from "../../../Sources/Studio/Page/model/captions.js";
import { curveThrough } from "../../../Sources/Studio/Page/model/curve.js";
import * as edits from "../../../Sources/Studio/Page/model/edits.js";
import { excerpt } from "../../../Sources/Studio/Page/model/excerpts.js";
import { Placement, cropped } from "../../../Sources/Studio/Page/model/framing.js";
import { valueAt } from "../../../Sources/Studio/Page/model/keyframes.js";
import { restacked, stackOf } from "../../../Sources/Studio/Page/model/lanes.js";
import {
    covers,
    lay,
    layNested,
    overlaps,
    sourceTime,
} from "../../../Sources/Studio/Page/model/layout.js";
import { retimed } from "../../../Sources/Studio/Page/model/retiming.js";
import { framedFor, shapes } from "../../../Sources/Studio/Page/model/shapes.js";
import { timecode, typedFrame } from "../../../Sources/Studio/Page/model/time.js";
import { below, pick, randomEdits, speeds } from "./random-edits.mjs";

const fps = 30;
const media = new Map([
    ["wide.mp4", { duration: 4, width: 1920, height: 1080, sound: true }],
    ["tall.mp4", { duration: 3, width: 1080, height: 1920, sound: true }],
    ["still.png", { duration: null, width: 800, height: 600 }],
]);
const basis = { fps, media };
const film = { width: 1920, height: 1080 };
const layOut = (clips, layers = []) => edits.tidied({ output: { fps }, clips, layers }, basis);
const times = (count) => [...Array(count).keys()];
const fraction = () => below(1001) / 1000;

function near(found, wanted, limit = 1e-4) {
    const [own, others] = [[found].flat(), [wanted].flat()];
    assert.equal(own.length, others.length);
    const index = own.findIndex((value, at) => !(Math.abs(value - others[at]) <= limit));
    assert.equal(index, -1, `${own[index]} is not ${others[index]}`);
}

/** The edits of one kind among many, in films that stay short. */
function* editsOf(...kinds) {
    let count = 0;
    for (const step of times(25).flatMap(() => [...randomEdits(fps, basis, 60)])) {
        if (kinds.includes(step.move) && ++count) yield step;
    }
    assert.ok(count > 30 * kinds.length, `there were only ${count}`);
}

const startsOf = ({ layers }) => layers.map(({ start }) => start);
/** The frames that layers cover, one layer after another. */
const framesOf = ({ layers }) =>
    layers.flatMap(({ start, length }) => times(length).map((k) => start + k));
const ownerOf = ({ clips }, layer) => clips.find(({ clip }) => clip.id === layer.clip.attach);

/** A main clip's opacity and gain at each frame, by the rules of docs/timeline.md and sound.md. */
function levels({ clips }) {
    return clips.flatMap(({ clip, length, media: { sound } }) =>
        times(length).flatMap((k) => {
            const fade = (frames, time) => (time ? Math.min(frames / fps / time, 1) : 1);
            const level = (value, left) =>
                valueAt(value ?? 1, k / fps) * fade(k, clip.fadeIn) * fade(left, clip.fadeOut);
            return [
                level(clip.opacity, length - 1 - k),
                sound ? level(clip.volume, length - k) : 0,
            ];
        }),
    );
}

const properties = {
    "a split keeps each frame's opacity and gain, and each layer's place"() {
        for (const { before, after } of editsOf("split")) {
            assert.equal(after.frames, before.frames);
            assert.deepEqual(framesOf(after), framesOf(before));
            near(levels(after), levels(before));
        }
    },

    "a roll and a slip move no layer, and keep the film's length"() {
        for (const { before, after } of editsOf("roll", "slip")) {
            assert.equal(after.frames, before.frames);
            assert.deepEqual(startsOf(after), startsOf(before));
        }
    },

    "a group moves no layer, whether that goes inside or not, and keeps the film's length"() {
        for (const { span, before, after } of editsOf("group")) {
            const inside = startsOf(layNested(after.clips[span.index].clip.timeline, basis));
            const starts = [...startsOf(after), ...inside.map((start) => start + span.start)];
            assert.equal(after.frames, before.frames);
            assert.deepEqual(starts.sort(), startsOf(before).sort());
        }
    },

    "a group's captions are saved where they show, at any speed and either way"() {
        const timeline = {
            clips: [{ source: "wide.mp4" }],
            layers: [{ ...cue("a", 1, {}), at: 1 }],
        };
        for (const [keys, wanted] of [
            [{}, "00:00:04,000 --> 00:00:05,000"],
            [{ in: 1.5, speed: 0.5 }, "00:00:03,000 --> 00:00:04,000"],
            [{ reverse: true }, "00:00:05,000 --> 00:00:06,000"],
            [{ in: 2 }, undefined],
        ]) {
            assert.equal(
                subRip(layOut([{ source: "tall.mp4" }, { timeline, ...keys }])).split("\n")[1],
                wanted,
            );
        }
    },

    "a layer keeps its place in its clip through any edit of other clips"() {
        const kinds = ["add", "trim", "remove", "reorder", "transition", "speed"];
        for (const { span, before, after } of editsOf(...kinds)) {
            for (const layer of before.layers.filter(({ clip }) => clip.text)) {
                const owner = ownerOf(before, layer);
                if (owner === span) continue;
                const { text, attach } = layer.clip;
                const moved = after.layers.find(
                    ({ clip }) => clip.text === text && clip.attach === attach,
                );
                assert.equal(moved.start - ownerOf(after, moved).start, layer.start - owner.start);
            }
        }
    },

    "a trim leaves a title over the same picture, or else on what is left of its clip"() {
        for (const _ of times(300)) {
            const [start, edge] = [below(120), pick(["start", "end"])];
            const before = layOut([{ source: "wide.mp4" }, { source: "tall.mp4" }], [
                { text: "a", at: start / fps, duration: 1 },
            ]);
            const move = below(119) * (edge === "start" ? 1 : -1);
            const {
                clips: [clip],
                layers: [title],
            } = lay(edits.trim(before, before.clips[0], edge, move), basis);
            const kept = start - (edge === "start" ? move : 0);
            assert.ok(covers(clip, title.start));
            if (covers(clip, kept)) assert.equal(title.start, kept);
        }
    },

    "a new speed leaves keys on the same moments of the source"() {
        for (const _ of times(200)) {
            const scale = [{ at: 0, value: 1 }, { at: fraction() * 1.5, value: 2 }];
            const before = layOut([
                { source: "wide.mp4", in: fraction(), speed: pick(speeds), scale },
            ]);
            const after = lay(retimed(before, before.clips[0], pick(speeds)), basis);
            const moment = ({ clips: [span] }) =>
                sourceTime(span, span.clip.scale[1].at * fps, fps);
            near(moment(after), moment(before));
        }
    },

    "of two layers that meet, the later lies in a higher row, and raising one passes the other"() {
        for (const _ of times(200)) {
            const layers = times(8).map((text) => ({
                text: `${text}`,
                at: 3 * fraction(),
                duration: 1,
            }));
            const layout = layOut([{ source: "wide.mp4" }], layers);
            const rowOf = (span) => stackOf(layout).findIndex((row) => row.includes(span));
            const [moving, rise] = [pick(layout.layers), pick([-1, 1])];
            const order = restacked(layout, [moving], rise);
            for (const low of layout.layers) {
                const later = layout.layers.slice(low.index + 1);
                for (const high of later.filter((own) => overlaps(own, low))) {
                    assert.ok(rowOf(high) > rowOf(low));
                    const passes =
                        moving === (rise > 0 ? low : high) && rowOf(high) === rowOf(low) + 1;
                    assert.equal(order.indexOf(low.index) > order.indexOf(high.index), passes);
                }
            }
        }
    },

    "an excerpt shows the film's own clips in all the frames that it claims"() {
        const clips = times(400).map((index) => ({
            source: pick(["wide.mp4", "tall.mp4"]),
            in: index / 1000,
            duration: 0.5 + fraction(),
            transition: index % 3 === 1 ? { name: "wipe", duration: 0.2 } : undefined,
        }));
        const layers = times(200).map((text) => ({
            text: `${text}`,
            at: 350 * fraction(),
            duration: 9 * fraction() + 0.1,
        }));
        const whole = layOut(clips, layers);
        const shown = (layout, frame) =>
            [...layout.clips, ...layout.layers]
                .filter((span) => covers(span, frame))
                .map(({ clip, start }) => [clip.in, clip.text, start]);
        for (const frame of [0, whole.frames - 1, ...times(30).map(() => below(whole.frames))]) {
            const { timeline, from, to } = excerpt(whole, frame);
            const part = lay(timeline, basis);
            assert.ok(from <= frame && frame < to && part.clips.length < 150);
            assert.equal(part.frames, whole.frames);
            for (const own of [Math.max(from, 0), frame, Math.min(to, whole.frames) - 1]) {
                assert.deepEqual(shown(part, own), shown(whole, own));
            }
        }
    },

    "a crop leaves the rest of the picture where it was"() {
        for (const _ of times(200)) {
            const keys = {
                scale: 0.2 + fraction(),
                rotation: 360 * fraction(),
                fit: pick(["contain", "cover"]),
            };
            const [span] = layOut([{ source: pick([...media.keys()]), ...keys }]).clips;
            const crop = times(4).map(() => 0.45 * fraction());
            const next = { ...span, clip: { ...span.clip, ...cropped(span, crop, film) } };
            const point = [fraction(), fraction()];
            near(...[next, span].map((own) => new Placement(own, 0, film).fromSource(point)));
        }
    },

    "in another shape a main clip leaves no bar, and a punch-in keeps its subject"() {
        for (const _ of times(300)) {
            const shape = pick(Object.keys(shapes));
            const keys = {
                scale: 0.5 + 3 * fraction(),
                position: [fraction(), fraction()],
                rotation: pick([0, 0, 90, 270]),
            };
            const [span] = layOut([{ source: pick([...media.keys()]), ...keys }]).clips;
            const next = new Placement(
                { ...span, clip: framedFor(span, shape, film) },
                0,
                shapes[shape],
            );
            for (const corner of [[0, 0], [1, 1]]) near(next.inClip(corner), [0.5, 0.5], 0.5001);
        }
        // Twice the size and moved by a quarter, it shows the point at 0.5 - 0.25 / 2.
        const [span] = layOut([{ source: "wide.mp4", scale: 2, position: [0.75, 0.25] }]).clips;
        const clip = framedFor(span, "vertical", film);
        near(
            new Placement({ ...span, clip }, 0, shapes.vertical).inClip([0.5, 0.5]),
            [0.375, 0.625],
        );
    },

    "a curve passes through its points, and stays between each two"() {
        for (const _ of times(200)) {
            const points = times(2 + below(5)).map((index) => [
                (index + 0.9 * fraction()) / 7,
                fraction(),
            ]);
            const curve = curveThrough(points);
            for (const [index, [x, y]] of points.entries()) {
                const [nextX, nextY] = points[index + 1] ?? [1, y];
                near(curve(x), y);
                near(
                    curve(x + fraction() * (nextX - x)),
                    (y + nextY) / 2,
                    Math.abs(nextY - y) / 2 + 1e-9,
                );
            }
        }
    },

    "a timecode that is typed back is the same frame, and other text is no time"() {
        for (const rate of [24, 25, 30000 / 1001, 60000 / 1001]) {
            for (const frame of times(300).map(() => below(500_000))) {
                assert.equal(typedFrame(timecode(frame, rate), rate, 0), frame);
            }
        }
        const typed = [
            "1:02.5", "62,5", " 2 s", "+10f", "-1", "", "1::2", "abc", "1e9", "99:00:00",
        ];
        const none = Array(5).fill(undefined);
        assert.deepEqual(
            typed.map((text) => typedFrame(text, 30, 100)),
            [1875, 1875, 60, 110, 70, ...none],
        );
    },

    "the times of an SRT file that is read back give the same frames"() {
        for (const rate of [24, 30000 / 1001, 60]) {
            const own = { fps: rate, media };
            const layers = times(100).map((index) => ({
                ...cue("a", (1 + below(20)) / rate, {}),
                at: (997 * index) / rate,
            }));
            const timeline = { output: {}, clips: [{ color: "black", duration: 5000 }], layers };
            const layout = lay(timeline, own);
            const cues = [...subRip(layout).matchAll(/(.*) --> (.*)/g)].map((found) => {
                const [start, end] = found
                    .slice(1)
                    .map((text) => Date.parse(`1970-01-01T${text.replace(",", ".")}Z`) / 1000);
                return { start, end, text: "a" };
            });
            const back = lay(withCues({ ...timeline, layers: [] }, cues, {}, rate), own);
            const frames = (each) => each.layers.map(({ start, length }) => [start, length]);
            assert.deepEqual(frames(back), frames(layout));
        }
    },
};

const name = process.argv[2];
if (name) properties[name]();
else process.stdout.write(Object.keys(properties).join("\n"));
