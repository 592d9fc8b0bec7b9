// Where a clip's picture lies in the frame, by the rules of docs/timeline.md.
import { clamp } from "./time.js";

/**
 * A clip's width and height as shares of the frame's, at a scale of 1.
 * @param {Span} span
 * @param {Film} film
 */
function extentOf({ clip, media }, film) {
    if (!media?.width || !media.height || clip.fit === "stretch") return [1, 1];
    const [left, top, right, bottom] = clip.crop ?? [0, 0, 0, 0];
    const sides = [
        (media.width * (1 - left - right)) / film.width,
        (media.height * (1 - top - bottom)) / film.height,
    ];
    const fitting = clip.fit === "cover" ? Math.min(...sides) : Math.max(...sides);
    return sides.map((side) => side / fitting);
}

/**
 * The nearest position at which a main clip still fills the frame, along each axis that it can.
 * @param {number[]} position
 * @param {Span} span
 * @param {number} scale
 * @param {Film} film
 */
export function withoutBars(position, span, scale, film) {
    return extentOf(span, film).map((share, axis) => {
        const [extent, anchor] = [share * scale, span.clip.anchor?.[axis] ?? 0.5];
        // Rounding leaves a clip of the film's own shape a little short of filling it.
        if (span.list === "layers" || extent < 0.995) return position[axis];
        const [low, high] = [1 - extent * (1 - anchor), extent * anchor];
        return low < high ? clamp(position[axis], low, high) : (low + high) / 2;
    });
}
