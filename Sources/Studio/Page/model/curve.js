import { clamp } from "./time.js";

/**
 * The monotone cubic through some points, by Fritsch and Butland, which never overshoots them. It
 * is level before the first and after the last.
 * @param {number[][]} points With x rising.
 * @returns {(x: number) => number}
 */
export function curveThrough(points) {
    const widths = points.slice(1).map(([x], index) => x - points[index][0]);
    const slopes = widths.map((width, index) => (points[index + 1][1] - points[index][1]) / width);
    const tangents = points.map((_, index) => {
        const [before, after] = [slopes[index - 1], slopes[index]];
        if (before === undefined || after === undefined) return before ?? after;
        if (before * after <= 0) return 0;
        const [left, right] = [widths[index - 1], widths[index]];
        return (3 * (left + right)) / ((left + 2 * right) / before + (2 * left + right) / after);
    });
    return (x) => {
        const index = clamp(points.filter(([own]) => own <= x).length - 1, 0, widths.length - 1);
        const [[left, low], [, high], width] = [points[index], points[index + 1], widths[index]];
        const t = clamp((x - left) / width, 0, 1);
        const bend = (1 - t) * tangents[index] - t * tangents[index + 1];
        return low + (high - low) * t * t * (3 - 2 * t) + width * t * (1 - t) * bend;
    };
}

/**
 * The points with one moved, as far as its neighbours let it.
 * @param {number[][]} points
 * @param {number} index
 * @param {number[]} place
 */
export function withPointAt(points, index, [x, y]) {
    const gap = 0.01;
    const [low, high] = [
        (points[index - 1]?.[0] ?? -gap) + gap,
        (points[index + 1]?.[0] ?? 2) - gap,
    ];
    const own = low <= high ? clamp(x, low, Math.min(high, 1)) : points[index][0];
    const point = [own, clamp(y, 0, 1)].map((fraction) => Number(fraction.toFixed(4)));
    return points.map((old, number) => (number === index ? point : old));
}
