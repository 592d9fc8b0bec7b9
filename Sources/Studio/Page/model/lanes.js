// The rows that layers are drawn in. Of two pictures that meet, the one in front is the higher.
import { endOf, hasPicture, isCue, overlaps } from "./layout.js";

/** @param {Span} span */
export function laneOf(span) {
    if (span.list === "clips") return "clips";
    if (isCue(span)) return "captions";
    return hasPicture(span) ? "layers" : "music";
}

/**
 * Packs clips into as few rows as keep them apart.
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
 * The rows of pictures from the lowest up. Each lies just above all that it is in front of.
 * @param {Layout} layout
 */
export function stackOf({ layers }) {
    /** @type {Span[][]} */
    const rows = [];
    for (const span of layers.filter((layer) => laneOf(layer) === "layers")) {
        let row = rows.length;
        while (row > 0 && !rows[row - 1].some((other) => overlaps(other, span))) row--;
        (rows[row] ??= []).push(span);
    }
    return rows;
}

/**
 * The order of the layers after some have gone up by so many rows, or down.
 * @param {Layout} layout
 * @param {Span[]} spans
 * @param {number} rise
 * @returns {number[]} For each place in the new list, the index that its layer had.
 */
export function restacked(layout, spans, rise) {
    const { layers } = layout;
    if (rise === 0) return layers.map(({ index }) => index);
    const heights = layers.map((span) => (isCue(span) ? Number.MAX_VALUE : -Number.MAX_VALUE));
    const moving = new Set(spans.map(({ index }) => index));
    for (const [height, row] of stackOf(layout).entries()) {
        for (const { index } of row) {
            heights[index] = height + (moving.has(index) ? rise + Math.sign(rise) / 2 : 0);
        }
    }
    return [...heights.keys()].sort((first, second) => heights[first] - heights[second]);
}
