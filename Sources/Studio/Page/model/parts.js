// Parts of a clip that show just what the whole showed there.
import { isKeyed, mapKeys, mapParts, valueAt } from "./keyframes.js";
import { hasPicture, isSubtitles } from "./layout.js";
import { distanceAfter, isFrozen, timeToPlay } from "./speed.js";
import { frames, rounded, seconds } from "./time.js";

/**
 * Where the source ends, for a clip that plays through it once.
 * @param {Span} span
 */
function sourceEnd(span) {
    if (span.clip.loop || isFrozen(span.clip)) return undefined;
    return isSubtitles(span) ? Infinity : (span.media?.duration ?? undefined);
}

/**
 * How many frames a clip can grow at its start and at its end.
 * @param {Span} span
 * @param {number} fps
 */
export function spareFrames(span, fps) {
    const [{ clip, length }, end] = [span, sourceEnd(span)];
    if (end === undefined) return { before: Infinity, after: Infinity };
    const start = seconds(clip.in);
    const within = (/** @type {number} */ time) => Math.max(Math.floor(time * fps + 0.01), 0);
    const near = (/** @type {number} */ time) => Math.max(frames(time, fps), 0);
    if (!clip.reverse) {
        const after = near(timeToPlay(clip, end - start) - length / fps);
        return { before: within(-timeToPlay(clip, -start)), after };
    }
    const top = start + distanceAfter(clip, length / fps);
    const after = within(timeToPlay(clip, top) - length / fps);
    return { before: near(-timeToPlay(clip, top - end)), after };
}

/**
 * A clip whose mattes, and the videos that its effects read, start so many seconds later.
 * @param {Clip} clip
 * @param {number} time
 */
export function withPicturesLater(clip, time) {
    return mapParts(clip, (value) =>
        value?.source && value.in !== undefined
            ? { ...value, in: Math.max(rounded(seconds(value.in) + time), 0) }
            : undefined,
    );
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
    const [whole, end] = [span.clip, sourceEnd(span)];
    const clip = mapKeys(whole, (keys) =>
        keys.map((key) => ({ ...key, at: rounded(seconds(key.at) - head / fps) })),
    );
    if (end === undefined) {
        // Each round of a loop starts its ramp anew.
        const [out, speed] = [clip.loop ? clip.out : undefined, whole.speed];
        return { ...clip, out, speed, duration: rounded(length / fps) };
    }
    const [from, to, all] = [head, head + length, span.length].map((frame) =>
        distanceAfter(whole, frame / fps),
    );
    const start = seconds(clip.in) + (clip.reverse ? all - to : from);
    const out = rounded(start + to - from);
    // A ramp whose keys lie past the source's end is refused unless it has an `out`.
    const last = isKeyed(clip.speed) && end < Infinity ? Math.floor(end * 1e6) / 1e6 : undefined;
    return {
        ...withPicturesLater(clip, start - seconds(clip.in)),
        // Rounding this up could cost a clip that runs to the source's end its last frame.
        in: Math.max(Math.floor(start * 1e6 + 1e-3) / 1e6, 0),
        out: out < end ? out : last,
        duration: undefined,
    };
}

/**
 * The keys that give a function's value on each of some frames, without those on a straight line.
 * @param {(time: number) => number} valueOf
 * @param {number} first
 * @param {number} last
 * @param {number} fps
 */
function sampled(valueOf, first, last, fps) {
    const values = Array.from({ length: last - first + 1 }, (_, k) => valueOf((first + k) / fps));
    return values.flatMap((value, k) =>
        Math.abs(values[k - 1] + values[k + 1] - 2 * value) < 1e-9
            ? []
            : [{ at: rounded((first + k) / fps), value: rounded(value) }],
    );
}

/**
 * A fade always runs from nothing, so one that is to be cut becomes keys of opacity and volume.
 * @param {Span} span
 * @param {number[]} cuts
 * @param {Layout} layout
 * @returns {Clip}
 */
function withFadesAsKeys(span, cuts, { fps, frames: filmEnd }) {
    const { clip } = span;
    const length = Math.min(span.length, filmEnd - span.start);
    const [lead, tail] = [clip.audioLead, clip.audioTail].map((time) => seconds(time));
    const rise = cuts.some((cut) => cut / fps < seconds(clip.fadeIn)) && seconds(clip.fadeIn);
    const fall =
        cuts.some((cut) => cut < length && (length - cut) / fps < seconds(clip.fadeOut)) &&
        seconds(clip.fadeOut);
    if (!rise && !fall) return clip;
    /** @type {(value: Animated, start: number, end: number) => Key[]} */
    const faded = (value, start, end) => {
        const gain = (/** @type {number} */ time) =>
            Math.max(Math.min(rise ? (time - start) / rise : 1, 1), 0) *
            Math.max(Math.min(fall ? (end - time) / fall : 1, 1), 0);
        const valueOf = (/** @type {number} */ time) => Number(valueAt(value, time)) * gain(time);
        return sampled(valueOf, frames(start, fps), frames(end, fps), fps);
    };
    return {
        ...clip,
        fadeIn: rise ? undefined : clip.fadeIn,
        fadeOut: fall ? undefined : clip.fadeOut,
        ...(hasPicture(span) && { opacity: faded(clip.opacity ?? 1, 0, (length - 1) / fps) }),
        ...(span.media?.sound && { volume: faded(clip.volume ?? 1, -lead, length / fps + tail) }),
    };
}

/**
 * The clips that a span falls into when it is cut `head` frames in, each with its own head. A loop
 * that is cut in mid-round needs a third, for the rest of that round.
 * @param {Span} whole
 * @param {number} head
 * @param {Layout} layout
 */
export function pieces(whole, head, layout) {
    const [{ fps }, { loop, in: start, out }] = [layout, whole.clip];
    const end = Math.min(seconds(out ?? Infinity), whole.media?.duration ?? Infinity);
    const period =
        loop && end < Infinity && !isFrozen(whole.clip)
            ? Math.max(frames(timeToPlay(whole.clip, end - seconds(start)), fps), 1)
            : 1;
    const [phase, next] = [head % period, Math.ceil(head / period) * period];
    const cuts = phase && next < whole.length ? [head, next] : [head];
    const span = { ...whole, clip: withFadesAsKeys(whole, cuts, layout) };
    return [0, ...cuts].map((from, index) => {
        const length = (cuts[index] ?? span.length) - from;
        const once = () => {
            const round = { ...part(span, head - phase, period, fps), loop: undefined };
            return part({ ...span, clip: round, length: period }, phase, length, fps);
        };
        const none = undefined;
        const clip = {
            ...(phase && from === head ? once() : part(span, from, length, fps)),
            ...(index > 0 && { id: none, transition: none, fadeIn: none, audioLead: none }),
            ...(index < cuts.length && { fadeOut: none, audioTail: none }),
        };
        return { clip, head: from };
    });
}
