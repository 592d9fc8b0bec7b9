// Each edit is a pure function from a layout to a new timeline. Positions are frames of the film.
import { mapKeys } from "./keyframes.js";
import { endOf, isSubtitles, lay, stillSeconds } from "./layout.js";
import { moved, spliced, write } from "./paths.js";
import { clamp, frames, rounded, seconds } from "./time.js";

/**
 * Gives a timeline from the server the one form that the page works with.
 * @param {Partial<Timeline>} timeline
 * @returns {Timeline}
 */
export function normalized(timeline) {
    /** @type {<Owner extends {effects?: Effect[]}>(owner: Owner) => Owner} */
    const spelledOut = (owner) => ({
        ...owner,
        effects: owner.effects?.map((name) => (typeof name === "string" ? { name } : name)),
    });
    return {
        ...timeline,
        output: spelledOut(timeline.output ?? {}),
        clips: (timeline.clips ?? []).map(spelledOut),
        layers: (timeline.layers ?? []).map(spelledOut),
    };
}

/**
 * Where the source ends, for a clip that plays through it once.
 * @param {Span} span
 */
export function sourceEnd(span) {
    if (span.clip.loop || seconds(span.clip.speed ?? 1) === 0) return undefined;
    return isSubtitles(span) ? Infinity : (span.media?.duration ?? undefined);
}

/**
 * How many frames a clip can grow at its start and at its end.
 * @param {Span} span
 * @param {number} fps
 */
export function slack(span, fps) {
    const end = sourceEnd(span);
    if (end === undefined) return { before: Infinity, after: Infinity };
    const [start, speed] = [seconds(span.clip.in), seconds(span.clip.speed ?? 1)];
    const early = Math.floor((start / speed) * fps + 0.01);
    const late = Math.max(frames((end - start) / speed, fps) - span.length, 0);
    return span.clip.reverse ? { before: late, after: early } : { before: early, after: late };
}

/**
 * The clip that plays `length` frames of a span, from `head` frames in. Its keyframes stay on the
 * same moments of the source.
 * @param {Span} span
 * @param {number} head
 * @param {number} length
 * @param {number} fps
 * @returns {Clip}
 */
export function part(span, head, length, fps) {
    const clip = mapKeys(span.clip, (keys) =>
        keys.map((key) => ({ ...key, at: rounded(seconds(key.at) - head / fps) })),
    );
    const end = sourceEnd(span);
    if (end === undefined) {
        return { ...clip, out: clip.loop ? clip.out : undefined, duration: rounded(length / fps) };
    }
    const step = seconds(clip.speed ?? 1) / fps;
    const start = seconds(clip.in) + (clip.reverse ? span.length - head - length : head) * step;
    const out = rounded(start + length * step);
    return {
        ...clip,
        // Rounding this up could cost a clip that runs to the source's end its last frame.
        in: Math.max(Math.floor(start * 1e6 + 1e-3) / 1e6, 0),
        out: out < end ? out : undefined,
        duration: undefined,
    };
}

/**
 * A layer that starts at a frame, and is still attached to what it was.
 * @param {Layout} layout
 * @param {Clip} clip
 * @param {number} start
 */
function startingAt(layout, clip, start) {
    const base = clip.attach && layout.clips.find((span) => span.clip.id === clip.attach)?.start;
    return { ...clip, at: rounded((Math.max(start, 0) - (base || 0)) / layout.fps) };
}

/**
 * How far an edge can really move, when it is asked to move by `move` frames.
 * @param {Layout} layout
 * @param {Span} span
 * @param {"start" | "end"} edge
 * @param {number} move
 */
export function possibleTrim(layout, span, edge, move) {
    const { before, after } = slack(span, layout.fps);
    if (edge === "end") return clamp(move, 1 - span.length, after);
    const room = span.list === "layers" ? Math.max(span.start, 0) : Infinity;
    return clamp(move, -Math.min(before, room), span.length - 1);
}

/**
 * @param {Layout} layout
 * @param {Span} span
 * @param {"start" | "end"} edge
 * @param {number} asked
 */
export function trim(layout, span, edge, asked) {
    const move = possibleTrim(layout, span, edge, asked);
    const [head, length] = edge === "start" ? [move, span.length - move] : [0, span.length + move];
    const clip = part(span, head, length, layout.fps);
    const placed = span.list === "layers" ? startingAt(layout, clip, span.start + head) : clip;
    return write(layout.timeline, [span.list, span.index], placed);
}

/**
 * @param {Layout} layout
 * @param {Span} span
 * @param {number} frame The first frame of the second part.
 */
export function split(layout, span, frame) {
    const { timeline, fps } = layout;
    const head = frame - span.start;
    const first = { ...part(span, 0, head, fps), fadeOut: undefined };
    const rest = part(span, head, endOf(span) - frame, fps);
    const second = { ...rest, id: undefined, transition: undefined, fadeIn: undefined };
    const placed = span.list === "layers" ? startingAt(layout, second, frame) : second;
    return { ...timeline, [span.list]: spliced(timeline[span.list], span.index, 1, first, placed) };
}

/**
 * Layers that were attached to the clip stay where they are.
 * @param {Layout} layout
 * @param {Span} span
 */
export function remove(layout, span) {
    const layers = layout.layers.map(({ clip, start }) =>
        span.list === "clips" && clip.attach && clip.attach === span.clip.id
            ? startingAt(layout, { ...clip, attach: undefined }, start)
            : clip,
    );
    const timeline = { ...layout.timeline, layers };
    return { ...timeline, [span.list]: spliced(timeline[span.list], span.index, 1) };
}

/**
 * @param {Layout} layout
 * @param {number} from
 * @param {number} to
 */
export function reorder({ timeline }, from, to) {
    return { ...timeline, clips: moved(timeline.clips, from, to) };
}

/**
 * @param {Layout} layout
 * @param {Span} span
 * @param {number} start
 */
export function moveLayer(layout, span, start) {
    return write(layout.timeline, ["layers", span.index], startingAt(layout, span.clip, start));
}

/**
 * @param {Layout} layout
 * @param {Clip} clip
 * @param {number} index
 */
export function addClip({ timeline }, clip, index) {
    return { ...timeline, clips: spliced(timeline.clips, index, 0, clip) };
}

/**
 * @param {Layout} layout
 * @param {Clip} clip
 * @param {number} start
 */
export function addLayer(layout, clip, start) {
    const { timeline } = layout;
    return { ...timeline, layers: [...timeline.layers, startingAt(layout, clip, start)] };
}

/**
 * The layer that a file becomes: a picture is an inset.
 * @param {Media} media
 * @returns {Clip}
 */
export function layerOf({ source, width, duration }) {
    if (!width) return { source };
    const length = duration ? undefined : stillSeconds;
    return { source, scale: 0.35, position: [0.78, 0.25], duration: length };
}

/**
 * Shortens or drops the transitions that an edit has left no room for.
 * @param {Timeline} timeline
 * @param {Basis} basis
 */
export function fitted(timeline, basis) {
    let room = 0;
    const clips = lay(timeline, basis).clips.map(({ clip, length, overlap }) => {
        const fitting = Math.min(overlap, room, length);
        room = length - fitting;
        if (fitting === overlap) return clip;
        if (fitting === 0) return { ...clip, transition: undefined };
        return write(clip, ["transition", "duration"], rounded(fitting / basis.fps));
    });
    return { ...timeline, clips };
}

/**
 * Writes down the size and the rate that a film has from its first video, so that they stay when
 * clips change places.
 * @param {Timeline} timeline
 * @param {Film} film
 * @returns {Timeline}
 */
export function pinned(timeline, { width, height, fps }) {
    return { ...timeline, output: { size: `${width}x${height}`, fps, ...timeline.output } };
}

/**
 * A film of one clip by itself, with nothing to hide its picture.
 * @param {Timeline} timeline
 * @param {Clip} clip
 * @returns {Timeline}
 */
export function alone(timeline, clip) {
    const none = undefined;
    const bare = { at: none, attach: none, duck: none, transition: none, fadeIn: 0, fadeOut: 0 };
    return { ...timeline, clips: [{ ...clip, ...bare }], layers: [] };
}

/**
 * @param {Timeline} timeline
 * @returns {Timeline}
 */
export function withoutEffects(timeline) {
    const plain = (/** @type {Clip} */ clip) => ({ ...clip, effects: undefined });
    const { output, clips, layers } = timeline;
    return { output: plain(output), clips: clips.map(plain), layers: layers.map(plain) };
}
