// Prints random edits, each with the timeline that came of it and where the page thinks that its
// clips land, for the engine to judge.
import { seconds } from "../../../Sources/Studio/Page/model/time.js";
import { randomEdits } from "./random-edits.mjs";

const [fps, ...files] = process.argv.slice(2);
const library = files.map((file) => {
    const [source, duration] = file.split("=");
    return [source, { duration: duration ? seconds(duration) : null, sound: source === "a.mp4" }];
});
const media = new Map(library);

const edits = randomEdits(fps, { fps: seconds(fps), media }, 150);
const steps = [...edits].map(({ move, span, after }) => ({
    move,
    index: span.index,
    timeline: JSON.stringify(after.timeline),
    frames: [...after.clips, ...after.layers].map(({ start, length }) => [
        start,
        Math.min(start + length, after.frames),
    ]),
}));
process.stdout.write(JSON.stringify(steps));
