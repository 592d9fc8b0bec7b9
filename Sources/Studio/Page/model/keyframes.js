import { channelsOf, hexOf } from "./color.js";
import { rounded, seconds } from "./time.js";

/**
 * @param {unknown} value
 * @returns {value is Key[]}
 */
export function isKeyed(value) {
    return Array.isArray(value) && Object.hasOwn(value[0] ?? {}, "at");
}

/**
 * The key on the frame at `time`, if there is one.
 * @param {Animated} value
 * @param {number} time
 * @param {number} fps
 */
export function keyAt(value, time, fps) {
    if (!isKeyed(value)) return undefined;
    return value.find((key) => Math.abs(seconds(key.at) - time) < 0.5 / fps);
}

/**
 * @param {Value} from
 * @param {Value} to
 * @param {number} fraction
 * @returns {Value}
 */
function mix(from, to, fraction) {
    if (typeof from === "number" && typeof to === "number") return from + (to - from) * fraction;
    if (Array.isArray(from) && Array.isArray(from[0]) && Array.isArray(to)) {
        const points = from.map((point, index) => mix(point, to[index] ?? point, fraction));
        return /** @type {number[][]} */ (points);
    }
    if (typeof from === "boolean" || /^[^#\d-]/.test(String(from))) return from;
    const ends = channelsOf(to);
    const mixed = channelsOf(from).map((low, index) => low + ((ends[index] ?? 1) - low) * fraction);
    return typeof from === "string" ? hexOf(mixed) : mixed;
}

/**
 * @param {Animated} value
 * @param {number} time
 * @returns {Value}
 */
export function valueAt(value, time) {
    if (!isKeyed(value)) return value;
    const later = value.findIndex((key) => seconds(key.at) > time + 1e-6);
    if (later <= 0) return value[later < 0 ? value.length - 1 : 0].value;
    const [from, to] = [value[later - 1], value[later]];
    const fraction = Math.max(time - seconds(from.at), 0) / (seconds(to.at) - seconds(from.at));
    const smooth = fraction * fraction * (3 - 2 * fraction);
    const eased = { hold: 0, smooth }[from.ease ?? ""] ?? fraction;
    return mix(from.value, to.value, eased);
}

/**
 * The value with a key at `time`, which replaces one on the same frame.
 * @param {Animated} value
 * @param {number} time
 * @param {number} fps
 * @param {Partial<Key>} changes
 * @returns {Key[]}
 */
export function withKey(value, time, fps, changes = {}) {
    const old = keyAt(value, time, fps);
    const others = isKeyed(value) ? value.filter((key) => key !== old) : [];
    const key = { at: rounded(time), value: valueAt(value, time), ...old, ...changes };
    return [...others, key].sort((first, second) => seconds(first.at) - seconds(second.at));
}

/**
 * A value that is changed at `time`: by a key there if it is animated, and otherwise throughout.
 * @param {Animated} old
 * @param {number} time
 * @param {number} fps
 * @param {Value} value
 */
export function changedAt(old, time, fps, value) {
    return isKeyed(old) ? withKey(old, time, fps, { value }) : value;
}

/**
 * Without its last key, a value stays as that key had it.
 * @param {Key[]} keys
 * @param {Key} gone
 */
export function withoutKey(keys, gone) {
    return keys.length > 1 ? keys.filter((key) => key !== gone) : gone.value;
}

/**
 * The value with each of its keys' values changed, or with none, itself.
 * @param {Animated} value
 * @param {(value: Value) => Value} change
 * @returns {Animated}
 */
export function mapValues(value, change) {
    if (!isKeyed(value)) return change(value);
    return value.map((key) => ({ ...key, value: change(key.value) }));
}

/**
 * A copy of a clip in which `change` has replaced any parts that it gives something for. A nested
 * film, a transition, a title's words and the user's own metadata are not the clip's parts.
 * @template {object} Owner
 * @param {Owner} clip
 * @param {(value: any) => unknown} change
 * @returns {Owner}
 */
export function mapParts(clip, change) {
    /** @type {(value: any) => any} */
    const visit = (value) => change(value) ?? inside(value);
    /** @type {(value: any) => any} */
    const inside = (value) => {
        if (Array.isArray(value)) return value.map(visit);
        if (typeof value !== "object" || !value) return value;
        const members = Object.entries(value).map(([name, own]) => {
            if (name === "metadata") {
                return [name, own?.studio ? { ...own, studio: inside(own.studio) } : own];
            }
            const isApart = value === clip && ["timeline", "transition", "text"].includes(name);
            return [name, isApart ? own : visit(own)];
        });
        return Object.fromEntries(members);
    };
    return inside(clip);
}

/**
 * A copy of a clip with each of its lists of keys changed.
 * @param {Clip} clip
 * @param {(keys: Key[]) => Key[]} change
 */
export function mapKeys(clip, change) {
    return mapParts(clip, (value) => (isKeyed(value) ? change(value) : undefined));
}

/**
 * The times of all of a clip's keys.
 * @param {Clip} clip
 */
export function keyTimes(clip) {
    /** @type {Set<number>} */
    const times = new Set();
    mapKeys(clip, (keys) => {
        for (const key of keys) times.add(seconds(key.at));
        return keys;
    });
    return [...times];
}
