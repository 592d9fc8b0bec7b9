/** @param {Time} [time] */
export function seconds(time = 0) {
    const [numerator, denominator = 1] = String(time).split("/").map(Number);
    return numerator / denominator;
}

/**
 * The nearest whole number of frames, with halves up as in the engine's exact arithmetic.
 * @param {number} time
 * @param {number} fps
 */
export function frames(time, fps) {
    return Math.floor(time * fps + 0.5 + 1e-9);
}

/**
 * A timeline keeps decimals to the microsecond.
 * @param {number} time
 */
export function rounded(time) {
    return Math.round(time * 1e6) / 1e6;
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
    return Math.max(low, Math.min(value, high));
}

/** @param {number} value */
function twoDigits(value) {
    return String(Math.floor(value)).padStart(2, "0");
}

/**
 * Hours, minutes, seconds and frames. Seconds are true ones, also at 29.97 frames a second.
 * @param {number} frame
 * @param {number} fps
 */
export function timecode(frame, fps) {
    const whole = Math.floor(frame / fps + 1e-9);
    const rest = frame - Math.ceil(whole * fps - 1e-6);
    return [whole / 3600, (whole / 60) % 60, whole % 60, rest].map(twoDigits).join(":");
}

/**
 * A time as in 1:05 or 1:02:05.
 * @param {number} time
 */
export function clock(time) {
    const whole = Math.round(time);
    const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
    const head = hours ? `${hours}:${twoDigits(minutes)}` : minutes;
    return `${head}:${twoDigits(whole % 60)}`;
}

/**
 * A length as in 2.5 s or 1:05.
 * @param {number} time
 */
export function lengthInWords(time) {
    return time < 60 ? `${Number(time.toFixed(time < 1 ? 2 : 1))} s` : clock(time);
}
