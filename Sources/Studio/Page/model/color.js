import { clamp } from "./time.js";

/**
 * A colour's red, green, blue and perhaps alpha, from 0 to 1.
 * @param {Value} color
 * @returns {number[]}
 */
export function channelsOf(color) {
    if (typeof color !== "string") {
        return Array.isArray(color) ? color.map(Number) : Array(3).fill(color);
    }
    const digits = { black: "000", white: "fff", transparent: "0000" }[color] ?? color.slice(1);
    const pairs = digits.length > 4 ? digits : digits.replace(/./g, "$&$&");
    return (pairs.match(/../g) ?? []).map((pair) => parseInt(pair, 16) / 255);
}

/** @param {number[]} channels */
export function hexOf(channels) {
    const bytes = channels.map((channel) => Math.round(clamp(channel, 0, 1) * 255));
    return "#" + bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The weights of red, green and blue in luma, by BT.709. */
const weights = [0.2126, 0.7152, 0.0722];

/**
 * A colour's luma, and its Cb and Cr, which a vectorscope and a colour wheel show across and up.
 * @param {ArrayLike<number>} color
 */
export function lumaAndChroma(color) {
    const luma = weights[0] * color[0] + weights[1] * color[1] + weights[2] * color[2];
    return [
        luma,
        (color[2] - luma) / (2 - 2 * weights[2]),
        (color[0] - luma) / (2 - 2 * weights[0]),
    ];
}

/** @param {number[]} parts As `lumaAndChroma` gives them. */
export function colorOf([luma, cb, cr]) {
    const [red, blue] = [luma + cr * (2 - 2 * weights[0]), luma + cb * (2 - 2 * weights[2])];
    return [red, (luma - weights[0] * red - weights[2] * blue) / weights[1], blue];
}
