// Where each clip lands, by the rules of docs/timeline.md. The page works this out for itself so
// that a drag never waits for the server.
import { notesOf } from "./notes.js";
import { distanceAfter, isFrozen, timeToPlay } from "./speed.js";
import { frames, seconds } from "./time.js";

export const stillSeconds = 5;

/**
 * @param {Clip} clip
 * @param {Media | undefined} media
 * @param {number} fps
 * @param {number} [room] The frames that are left for a layer.
 */
function lengthOf(clip, media, fps, room) {
    const count = (/** @type {number} */ time) => Math.max(frames(time, fps), 1);
    const start = seconds(clip.in);
    const duration = clip.duration === undefined ? undefined : seconds(clip.duration);
    const reach = duration === undefined ? Infinity : distanceAfter(clip, duration);
    const out = Math.min(seconds(clip.out ?? start + reach), media?.duration ?? Infinity);
    const runsOut = !isFrozen(clip) && !clip.loop && out < Infinity;
    if (runsOut) return count(timeToPlay(clip, out - start));
    return duration === undefined ? (room ?? count(stillSeconds)) : count(duration);
}

/**
 * A nested film's own layout.
 * @param {Timeline} timeline
 * @param {Basis} basis That of the film around it.
 */
export function layNested(timeline, basis) {
    const fps = seconds(timeline.output?.fps ?? basis.fps);
    return lay({ ...timeline, layers: timeline.layers ?? [] }, { ...basis, fps });
}

/**
 * The file that a clip plays. A nested film counts as one, with no id.
 * @param {Clip} clip
 * @param {Basis} basis
 * @returns {Media | undefined}
 */
function mediaOf({ source, timeline }, basis) {
    if (!timeline) return basis.media.get(source);
    const film = layNested(timeline, basis);
    const [width, height] = timeline.output?.size?.split("x").map(Number) ?? [];
    return {
        id: "",
        name: timeline.title ?? "Nested film",
        state: "ready",
        error: null,
        source: "",
        kind: "video",
        duration: film.frames / film.fps,
        width: width || null,
        height: height || null,
        sound: [...film.clips, ...film.layers].some(({ media }) => media?.sound),
        missing: false,
        layout: film,
    };
}

/**
 * A layer keeps its whole length here, though the film cuts it off where the main clips end.
 * @param {Timeline} timeline
 * @param {Basis} basis
 * @returns {Layout}
 */
export function lay(timeline, { fps, media: library }) {
    let end = 0;
    /** @type {Span[]} */
    const clips = timeline.clips.map((clip, index) => {
        const media = mediaOf(clip, { fps, media: library });
        const { transition } = clip;
        const overlap = transition ? Math.max(frames(seconds(transition.duration), fps), 1) : 0;
        const [start, length] = [end - overlap, lengthOf(clip, media, fps)];
        end = start + length;
        return { list: "clips", index, clip, media, start, length, overlap };
    });
    const starts = new Map(clips.map((span) => [span.clip.id, span.start]));
    /** @type {Span[]} */
    const layers = timeline.layers.map((clip, index) => {
        const media = mediaOf(clip, { fps, media: library });
        const at = seconds(clip.at);
        const base = clip.attach === undefined ? (at < 0 ? end : 0) : starts.get(clip.attach);
        const start = (base ?? 0) + frames(at, fps);
        const length = lengthOf(clip, media, fps, Math.max(end - start, 1));
        return { list: "layers", index, clip, media, start, length, overlap: 0 };
    });
    return { timeline, fps, media: library, frames: end, clips, layers };
}

/** @param {Span} span */
export function endOf(span) {
    return span.start + span.length;
}

/**
 * @param {Span} span
 * @param {number} frame
 */
export function covers(span, frame) {
    return span.start <= frame && frame < endOf(span);
}

/**
 * @param {Span} first
 * @param {Span} second
 */
export function overlaps(first, second) {
    return first.start < endOf(second) && second.start < endOf(first);
}

/**
 * The main clip that shows most at a frame.
 * @param {Layout} layout
 * @param {number} frame
 * @returns {Span | undefined}
 */
export function clipAt({ clips }, frame) {
    let [low, high] = [0, clips.length];
    while (low < high) {
        const middle = (low + high) >> 1;
        if (clips[middle].start + clips[middle].overlap / 2 > frame) high = middle;
        else low = middle + 1;
    }
    return clips[low - 1];
}

/** @param {Span} span */
export function hasPicture({ clip, media }) {
    return clip.video !== false && media?.kind !== "sound";
}

/** @param {Span} span */
export function isSubtitles({ media }) {
    return media?.kind === "subtitles";
}

/** @param {Span} span */
export function isCue({ list, clip }) {
    return list === "layers" && notesOf(clip).isCaption === true;
}

/** @param {{clip: Clip, media?: Media}} span */
export function nameOf({ clip, media }) {
    const file = media?.name ?? clip.source?.split("/").pop();
    return clip.text ?? file ?? (clip.adjustment ? "Adjustment" : "Colour");
}

/**
 * The source time that a clip shows `offset` frames after its start.
 * @param {Span} span
 * @param {number} offset
 * @param {number} fps
 */
export function sourceTime({ clip, media, length }, offset, fps) {
    const start = seconds(clip.in);
    const whole = seconds(clip.out ?? media?.duration ?? Infinity) - start;
    const period = clip.loop ? whole : distanceAfter(clip, length / fps);
    const distance = distanceAfter(clip, offset / fps);
    const played = clip.loop ? distance % period : distance;
    return start + (clip.reverse ? period - played : played);
}

/**
 * The least move that brings one of `edges` onto one of `marks`, if one is within `reach`.
 * @param {number[]} edges
 * @param {number[]} marks
 * @param {number} reach
 */
export function snap(edges, marks, reach) {
    return edges
        .flatMap((edge) => marks.map((mark) => ({ mark, move: mark - edge })))
        .filter(({ move }) => Math.abs(move) <= reach)
        .sort((first, second) => Math.abs(first.move) - Math.abs(second.move))
        .shift();
}
