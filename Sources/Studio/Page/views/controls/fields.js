// What a control needs to know of a key, and short ways to say it.
import { rounded, seconds } from "../../model/time.js";

/** @typedef {{shown: (value: any) => any, stored: (value: any) => any}} Conversion */

/**
 * A parameter, or a key of the timeline. A dot in its name leads into an object.
 * @typedef {object} Extras
 * @property {boolean} [isAnimated]
 * @property {Conversion} [convert] Between the timeline's value and the user's.
 * @property {string[]} [letters] What to call a vector's numbers.
 * @property {string[]} [excludes] Keys that cannot be set beside it.
 * @property {string} [placeholder]
 */

/** @typedef {Parameter & Extras} Field */

/** @type {(change: (value: number) => number) => (value: any) => any} */
const each = (change) => (value) =>
    Array.isArray(value) ? value.map(change) : change(seconds(value));

export const percent = {
    unit: "%",
    convert: {
        shown: each((fraction) => rounded(100 * fraction)),
        stored: each((hundredths) => rounded(hundredths / 100)),
    },
};

/** A gain. The slider's lower end is silence. */
export const decibels = {
    unit: "dB",
    convert: {
        shown: each((gain) => Math.max(Number((20 * Math.log10(gain)).toFixed(2)), -60)),
        stored: each((level) => (level > -60 ? rounded(10 ** (level / 20)) : 0)),
    },
};

/** @type {(name: string, usual: Value, range: Field["range"], more?: Partial<Field>) => Field} */
export const number = (name, usual, range, more) => ({
    name,
    type: "float",
    default: usual,
    range,
    ...more,
});

/** @type {(name: string, label: string, labels: Record<string, string>) => Field} */
export const menu = (name, label, labels) => {
    const choices = Object.keys(labels);
    return { name, label, type: "int", default: choices[0], choices, labels };
};

/** @type {(name: string, label: string, list: string) => Field} */
export const words = (name, label, list) => {
    const choices = list.split(" ");
    return { name, label, type: "int", default: choices[0], choices };
};

/** @type {(name: string, label: string, usual?: boolean) => Field} */
export const flag = (name, label, usual = false) => ({ name, label, type: "bool", default: usual });

/** @type {(name: string, label: string, usual: string, type?: string) => Field} */
export const color = (name, label, usual, type = "vec4") => ({
    name,
    label,
    type,
    color: true,
    default: usual,
});

/** @type {(name: string, label: string, placeholder?: string) => Field} Empty, it is left out. */
export const line = (name, label, placeholder) => ({
    ...{ name, label, type: "line", default: "", placeholder },
    convert: { shown: String, stored: (text) => text.trim() || undefined },
});

/** @type {(name: string, label: string) => Field} */
export const time = (name, label) => ({ name, label, type: "time", default: 0 });

/**
 * The names of a project's files of some kinds, by their sources.
 * @param {Media[]} media
 * @param {string[]} kinds
 * @returns {Record<string, string>}
 */
export function filesOf(media, ...kinds) {
    const wanted = media.filter(({ kind }) => kinds.includes(kind ?? ""));
    return Object.fromEntries(wanted.map(({ source, name }) => [source, name]));
}

/** The units that a shader has no way to state, by the names of its parameters. */
const units = new Map(Object.entries({ degrees: "°", kelvin: "K", stops: "EV" }));

/**
 * The field for an effect's parameter. One that the film's sound drives has none.
 * @param {Parameter} parameter
 * @param {Media[]} media
 * @returns {Field[]}
 */
export function fieldsFor(parameter, media) {
    const { name, type, control, range, pixels, summary } = parameter;
    if (control === "audio" || control === "spectrum") return [];
    if (control === "curve") return [parameter];
    if (type === "sampler2D") {
        const { choices, labels } = menu(name, "", {
            "": "Its own",
            ...filesOf(media, "still", "video"),
        });
        return [{ name, type, summary, default: "", choices, labels }];
    }
    // Only a list of up to four numbers takes keyframes.
    const field = { ...parameter, isAnimated: !/mat|\[/.test(type) };
    if (control === "point") return [{ ...field, ...percent, range: range ?? [-1, 2] }];
    if (control === "angle") return [{ ...field, unit: "°", range: range ?? [-360, 360] }];
    return [{ ...field, unit: parameter.unit ?? (pixels ? "px" : units.get(name)) }];
}
