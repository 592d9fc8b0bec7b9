// Where each clip lands, by the rules of docs/timeline.md. The page works this out for itself so
// that a drag never waits for the server.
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
    const [start, speed] = [seconds(clip.in), seconds(clip.speed ?? 1)];
    const duration = clip.duration === undefined ? undefined : seconds(clip.duration);
    const asked =
        clip.out === undefined ? start + (duration ?? Infinity) * speed : seconds(clip.out);
    const out = Math.min(asked, media?.duration ?? Infinity);
    if (speed > 0 && !clip.loop && out < Infinity) return count((out - start) / speed);
    return duration === undefined ? (room ?? count(stillSeconds)) : count(duration);
}

/**
 * The file that a clip plays. A nested film counts as one, with no id.
 * @param {Clip} clip
 * @param {Basis} basis
 * @returns {Media | undefined}
 */
function mediaOf({ source, timeline }, basis) {
    if (!timeline) return basis.media.get(source);
    const fps = seconds(timeline.output?.fps ?? basis.fps);
    const film = lay({ ...timeline, layers: timeline.layers ?? [] }, { ...basis, fps });
    const [width, height] = timeline.output?.size?.split("x").map(Number) ?? [];
    return {
        id: "",
        name: timeline.title ?? "Nested film",
        state: "ready",
        error: null,
        source: "",
        kind: "video",
        duration: film.frames / fps,
        width: width || null,
        height: height || null,
        sound: [...film.clips, ...film.layers].some(({ media }) => media?.sound),
        missing: false,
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
 * The main clip that shows most at a frame.
 * @param {Layout} layout
 * @param {number} frame
 * @returns {Span | undefined}
 */
export function clipAt(layout, frame) {
    const later = layout.clips.findIndex((span) => span.start + span.overlap / 2 > frame);
    return layout.clips[(later < 0 ? layout.clips.length : later) - 1];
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
export function laneOf(span) {
    if (span.list === "clips") return "clips";
    if (span.clip.text !== undefined || isSubtitles(span)) return "titles";
    return hasPicture(span) ? "layers" : "music";
}

/** @param {Span} span */
export function nameOf({ clip, media }) {
    return clip.text ?? media?.name ?? clip.source?.split("/").pop() ?? "Colour";
}

/**
 * The source time that a clip shows `offset` frames after its start.
 * @param {Span} span
 * @param {number} offset
 * @param {number} fps
 */
export function sourceTime({ clip, media, length }, offset, fps) {
    const [start, step] = [seconds(clip.in), seconds(clip.speed ?? 1) / fps];
    const whole = seconds(clip.out ?? media?.duration ?? Infinity) - start;
    const period = clip.loop ? whole : length * step;
    const played = clip.loop ? (offset * step) % period : offset * step;
    return start + (clip.reverse ? period - played : played);
}

/**
 * Shares out clips among as few rows as keep them apart.
 * @param {Span[]} spans
 */
export function rowsOf(spans) {
    /** @type {Span[][]} */
    const rows = [];
    for (const span of [...spans].sort((first, second) => first.start - second.start)) {
        const free = rows.find((row) => endOf(row[row.length - 1]) <= span.start);
        if (free) free.push(span);
        else rows.push([span]);
    }
    return rows;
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
