import { clamp } from "./time.js";

/**
 * A colour's red, green, blue and perhaps alpha, from 0 to 1.
 * @param {Value} color
 * @returns {number[]}
 */
export function channelsOf(color) {
    if (typeof color !== "string") return Array.isArray(color) ? color : Array(3).fill(color);
    const digits = { black: "000", white: "fff", transparent: "0000" }[color] ?? color.slice(1);
    const pairs = digits.length > 4 ? digits : digits.replace(/./g, "$&$&");
    return (pairs.match(/../g) ?? []).map((pair) => parseInt(pair, 16) / 255);
}

/** @param {number[]} channels */
export function hexOf(channels) {
    const bytes = channels.map((channel) => Math.round(clamp(channel, 0, 1) * 255));
    return "#" + bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
