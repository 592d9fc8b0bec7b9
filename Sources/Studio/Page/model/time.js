/** @param {Time} [time] */
export function seconds(time = 0) {
    if (typeof time === "number") return time;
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
 * The frame that some typed text means: seconds, as in 62.5 or 1:02.5, or a timecode of four
 * fields, or frames, as in 12f. After a sign it counts from `origin`.
 * @param {string} text
 * @param {number} fps
 * @param {number} origin
 * @returns {number | undefined}
 */
export function typedFrame(text, fps, origin) {
    const [, sign, rest] = /^([-+]?)\s*(.*)$/s.exec(text.trim().replace(",", ".")) ?? [];
    const count = (/** @type {string} */ fields) =>
        fields.split(":").reduce((sum, field) => sum * 60 + Number(field), 0);
    const label = /^(\d+:\d+:\d+)[:;](\d+)$/.exec(rest);
    let frame;
    if (label) frame = Math.ceil(count(label[1]) * fps - 1e-6) + Number(label[2]);
    else if (/^\d+ ?f$/i.test(rest)) frame = parseInt(rest);
    else if (/^(\d+:){0,2}\d*\.?\d+ ?s?$/.test(rest))
        frame = frames(count(rest.split("s")[0]), fps);
    // No film lasts longer than a day.
    if (frame === undefined || frame > 86_400 * fps) return undefined;
    return sign ? origin + Number(`${sign}1`) * frame : frame;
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
