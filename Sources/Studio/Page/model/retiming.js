// Edits of when a clip's source plays: rolls, slips, speeds, freezes, and sound on its own.
import { idMaker, mapAttached, placed } from "./attachments.js";
import { canSplit, changed, possibleTrim, split } from "./edits.js";
import { isKeyed, mapKeys, valueAt } from "./keyframes.js";
import { isCue, lay, sourceTime } from "./layout.js";
import { part, spareFrames, withPicturesLater } from "./parts.js";
import { spliced, write } from "./paths.js";
import { distanceAfter, timeToPlay } from "./speed.js";
import { clamp, frames, rounded, seconds } from "./time.js";

/**
 * How far the cut before a main clip can really move. Both clips keep room for their transitions.
 * @param {Layout} layout
 * @param {Span} span
 * @param {number} move
 */
export function possibleRoll(layout, span, move) {
    const [before, after] = [layout.clips[span.index - 1], layout.clips[span.index + 1]];
    const least = before.overlap + span.overlap - before.length;
    const most = span.length - span.overlap - (after?.overlap ?? 0);
    const first = possibleTrim(layout, before, "end", clamp(move, least, most));
    return possibleTrim(layout, span, "start", first);
}

/**
 * Moves the cut before a main clip, and nothing else.
 * @param {Layout} layout
 * @param {Span} span
 * @param {number} asked
 */
export function roll(layout, span, asked) {
    const [{ timeline, fps }, move] = [layout, possibleRoll(layout, span, asked)];
    if (move === 0) return timeline;
    const before = layout.clips[span.index - 1];
    const pair = [
        part(before, 0, before.length + move, fps),
        part(span, move, span.length - move, fps),
    ];
    const layers = mapAttached(layout, span, (_, offset) => ({ offset: offset - move }));
    return { ...timeline, clips: spliced(timeline.clips, before.index, 2, ...pair), layers };
}

/**
 * Shows frames that come so much later in a clip, in the same place.
 * @param {Layout} layout
 * @param {Span} span
 * @param {number} asked
 */
export function slip(layout, span, asked) {
    const [{ fps }, { clip, media }] = [layout, span];
    const { before, after } = spareFrames(span, fps);
    if (!Number.isFinite(before + after) || asked === 0) return layout.timeline;
    const [start, reach] = [seconds(clip.in), distanceAfter(clip, span.length / fps)];
    const move = distanceAfter(clip, asked / fps) * (clip.reverse ? -1 : 1);
    const time = clamp(start + move, 0, Math.max((media?.duration ?? 0) - reach, start)) - start;
    const slipped = { ...withPicturesLater(clip, time), in: start + time };
    return changed(layout, span, part({ ...span, clip: slipped }, 0, span.length, fps));
}

/**
 * Plays the same stretch of the source at another speed. Keyframes and layers stay on its moments.
 * @param {Layout} layout
 * @param {Span} span
 * @param {Time | Key[]} speed
 */
export function retimed(layout, span, speed) {
    const { timeline, fps } = layout;
    if (span.clip.loop) return changed(layout, span, { speed });
    // With a duration, a new speed would change which part of the source plays.
    const old = part(span, 0, span.length, fps);
    const later = (/** @type {number} */ time) => timeToPlay({ speed }, distanceAfter(old, time));
    const keyed = mapKeys(old, (keys) =>
        keys.map((key) => ({ ...key, at: rounded(later(seconds(key.at))) })),
    );
    const out = old.out ?? (span.media?.duration && Math.floor(span.media.duration * 1e6) / 1e6);
    const ramp = isKeyed(speed) && { out, audioLead: undefined, audioTail: undefined };
    const layers = mapAttached(layout, span, (layer, offset) => {
        const [from, to] = [offset, offset + layer.length].map((at) =>
            frames(later(at / fps), fps),
        );
        const duration = rounded(Math.max(to - from, 1) / fps);
        return { offset: from, ...(isCue(layer) && { duration }) };
    });
    return write({ ...timeline, layers }, [span.list, span.index], { ...keyed, speed, ...ramp });
}

/**
 * Turns a clip's looping on or off. Each round plays what the clip did.
 * @param {Layout} layout
 * @param {Span} span
 * @param {boolean} loop
 */
export function looped(layout, span, loop) {
    const none = undefined;
    if (!loop) return changed(layout, span, { loop: none, duration: none });
    const duration = rounded(span.length / layout.fps);
    const once = part(span, 0, span.length, layout.fps);
    return changed(layout, span, { ...once, loop, duration, audioLead: none, audioTail: none });
}

/**
 * Holds a frame of a main clip for two seconds, after which the clip goes on.
 * @param {Layout} layout
 * @param {Span} span
 * @param {number} frame
 */
export function freeze(layout, span, frame) {
    const [{ fps }, head] = [layout, frame - span.start];
    const isInside = canSplit(layout, span, frame);
    const timeline = isInside ? split(layout, span, frame) : layout.timeline;
    const still = mapKeys(span.clip, (keys) => [{ at: 0, value: valueAt(keys, head / fps) }]);
    const none = undefined;
    const held = {
        ...still,
        ...{ id: none, out: none, loop: none, reverse: none, transition: none },
        ...{ fadeIn: none, fadeOut: none, audioLead: none, audioTail: none },
        in: Math.max(rounded(sourceTime(span, head + Number(Boolean(span.clip.reverse)), fps)), 0),
        speed: 0,
        duration: 2,
    };
    const index = span.index + Number(head > 0);
    return { ...timeline, clips: spliced(timeline.clips, index, 0, held) };
}

/**
 * Makes a clip's sound a layer of its own, with any J or L cut and cross-fades that it had.
 * @param {Layout} layout
 * @param {Span} span
 */
export function detachSound(layout, span) {
    const [{ timeline, fps }, { clip }, isMain] = [layout, span, span.list === "clips"];
    const { before, after } = spareFrames(span, fps);
    const lead = Math.min(frames(seconds(clip.audioLead), fps), before, Math.max(span.start, 0));
    const tail = Math.min(frames(seconds(clip.audioTail), fps), after);
    const whole = /** @type {Record<string, unknown>} */ (
        part(span, -lead, span.length + lead + tail, fps)
    );
    const keys = `source timeline in out duration speed reverse loop volume pan channels audioTrack
        audioEffects duck voice`.split(/\s+/);
    const next = isMain ? layout.clips[span.index + 1] : undefined;
    /** @type {(fade: Time | undefined, overlap?: number) => Time | undefined} */
    const fade = (own, overlap) => own ?? (overlap ? rounded(overlap / fps) : undefined);
    const sound = {
        ...Object.fromEntries(keys.map((key) => [key, whole[key]])),
        video: false,
        fadeIn: fade(clip.fadeIn, span.overlap),
        fadeOut: fade(clip.fadeOut, next?.overlap),
    };
    const id = isMain ? (clip.id ?? idMaker(timeline)()) : clip.id;
    // Music goes on ducking under it.
    const layer = isMain
        ? { ...sound, voice: true, attach: id, at: rounded(-lead / fps) }
        : placed(sound, span.start, fps);
    const silent = { id, audio: false, audioLead: undefined, audioTail: undefined };
    const muted = changed(layout, span, silent);
    return { ...muted, layers: [...muted.layers, layer] };
}

/**
 * Plays another file in a clip's place, for as much of its length as that has.
 * @param {Layout} layout
 * @param {Span} span
 * @param {string} source
 */
export function replaced(layout, span, source) {
    const fresh = { source, in: undefined, out: undefined, duration: undefined, loop: undefined };
    const tracks = { audioTrack: undefined, channels: undefined, speed: undefined };
    const other = lay(changed(layout, span, { ...fresh, ...tracks }), layout);
    const own = other[span.list][span.index];
    const length = own.media?.duration ? Math.min(span.length, own.length) : span.length;
    return changed(other, own, part(own, 0, length, layout.fps));
}
