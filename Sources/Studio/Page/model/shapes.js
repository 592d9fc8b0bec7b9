// The film in another shape, as for a vertical export. Each clip is framed for that by itself,
// and what the user changes there is noted beside its own keys.
import { resized } from "./format.js";
import { Placement } from "./framing.js";
import { isKeyed } from "./keyframes.js";
import { notesOf } from "./notes.js";
import { rounded, seconds } from "./time.js";

/** @type {Record<Shape, Size & {title: string}>} By the names of their presets. */
export const shapes = {
    vertical: { title: "Vertical", width: 1080, height: 1920 },
    square: { title: "Square", width: 1080, height: 1080 },
};

/**
 * @param {Size} first
 * @param {Size} second
 */
export function isSameShape(first, second) {
    return Math.abs(first.width / first.height - second.width / second.height) < 0.01;
}

/**
 * The film of a clip, if that takes the shape of the film around it, as a group does.
 * @param {Clip} clip
 */
function groupOf({ timeline, fit = "contain" }) {
    return fit === "contain" && !timeline?.output?.size ? timeline : undefined;
}

/**
 * Fills the new frame, zoomed as far as the old was, about what lay in the middle of that.
 * @param {Span} span
 * @param {number} time
 * @param {Size} film
 * @param {Size} frame
 */
function filling(span, time, film, frame) {
    const old = new Placement(span, time, film);
    const covering = (/** @type {Clip} */ keys) => {
        const clip = {
            ...span.clip,
            fit: "cover",
            anchor: undefined,
            position: undefined,
            ...keys,
        };
        return new Placement({ ...span, clip }, time, frame);
    };
    const zoom = Math.max(old.scale * Math.min(...old.extents), 1);
    const scale = zoom / Math.min(...covering({}).extents);
    const [next, centre] = [covering({ scale }), old.inFrame([0.5, 0.5])];
    const position = old.extents.map((unscaled, axis) => {
        const extent = unscaled * old.scale;
        const offset = extent > 1 ? (centre[axis] - 0.5) / extent : 0;
        return 0.5 + offset * next.extents[axis] * scale;
    });
    return { scale: rounded(scale), position: next.withoutBars(position).map(rounded) };
}

/**
 * The keys by which a clip is framed unless the user says otherwise. An inset or a title has none.
 * @param {Span} span
 * @param {Size} film
 * @param {Size} frame
 * @returns {Clip}
 */
function automatic(span, film, frame) {
    const { clip, media } = span;
    const first = new Placement(span, 0, film);
    const fills = span.list === "clips" || Math.min(...first.extents) * first.scale > 0.995;
    if (!fills || clip.fit === "stretch" || clip.fit === "blur" || groupOf(clip)) return {};
    if (!media?.width) return clip.timeline && span.list === "clips" ? { fit: "cover" } : {};
    const keys = [clip.scale, clip.position].filter(isKeyed).flat();
    const moments = [...new Map(keys.map((key) => [seconds(key.at), key]))]
        .sort(([one], [other]) => one - other)
        .map(([time, { at, ease }]) => ({ at, ease, ...filling(span, time, film, frame) }));
    const animated = (/** @type {"scale" | "position"} */ name) =>
        moments.map((moment) => ({ at: moment.at, ease: moment.ease, value: moment[name] }));
    const moves = keys.length > 0 && { scale: animated("scale"), position: animated("position") };
    return { fit: "cover", anchor: undefined, ...(moves || filling(span, 0, film, frame)) };
}

/**
 * A clip as it is framed in a shape.
 * @param {Span} span
 * @param {Shape} shape
 * @param {Size} film
 * @returns {Clip}
 */
export function framedFor(span, shape, film) {
    const own = notesOf(span.clip)[shape];
    return { ...span.clip, ...automatic(span, film, shapes[shape]), ...own };
}

/**
 * A film's clips and layers in a shape, and those of its groups.
 * @param {Layout} layout
 * @param {Shape} shape
 * @param {Size} film
 * @returns {Pick<Timeline, "clips" | "layers">}
 */
function framedClips(layout, shape, film) {
    const framed = (/** @type {Span} */ span) => {
        const clip = framedFor(span, shape, film);
        const [group, inside] = [groupOf(clip), span.media?.layout];
        if (!group || !inside) return clip;
        return { ...clip, timeline: { ...group, ...framedClips(inside, shape, film) } };
    };
    return { clips: layout.clips.map(framed), layers: layout.layers.map(framed) };
}

/**
 * @param {Layout} layout
 * @param {Shape} shape
 * @param {Size} film
 * @returns {Timeline}
 */
export function reshaped(layout, shape, film) {
    const [{ timeline }, { width, height }] = [layout, shapes[shape]];
    if (isSameShape(film, shapes[shape])) return timeline;
    const sized = resized(timeline, `${width}x${height}`, film);
    return { ...sized, ...framedClips(layout, shape, film) };
}
