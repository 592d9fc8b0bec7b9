// The keys of a clip and of the film that the inspector has controls for.
import { inWords } from "../ui/words.js";

/** @typedef {Parameter & {isAnimated?: boolean}} Field A dot in its name leads into an object. */

/** @type {(name: string, usual: number, range: Field["range"], more?: Partial<Field>) => Field} */
const number = (name, usual, range, more) => ({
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

/** @type {(name: string, label: string, words: string) => Field} */
const words = (name, label, list) => {
    const choices = list.split(" ");
    return { name, label, type: "int", default: choices[0], choices };
};

/** @type {(name: string, label: string, usual?: boolean) => Field} */
const flag = (name, label, usual = false) => ({ name, label, type: "bool", default: usual });

/** @type {(name: string, label: string, usual: string) => Field} */
const color = (name, label, usual) => ({ name, label, type: "vec3", color: true, default: usual });

const isAnimated = true;

export const easing = words("ease", "Ease", "linear smooth hold");

export const fit = words("fit", "Fit", "contain cover stretch blur");

/** @type {Field[]} */
export const picture = [
    fit,
    number("scale", 1, [0, 10], { isAnimated }),
    { name: "position", type: "vec2", default: [0.5, 0.5], range: [-1, 2], isAnimated },
    number("rotation", 0, [-360, 360], { isAnimated, summary: "Degrees clockwise." }),
    number("opacity", 1, [0, 1], { isAnimated }),
];
export const blend = words("blend", "Blend", "normal multiply screen overlay add");
export const solid = color("color", "Colour", "#000000");

export const fades = ["fadeIn", "fadeOut"].map((name) =>
    number(name, 0, [0, 30], { summary: "Seconds over which picture and sound fade." }),
);
export const speed = number("speed", 1, [0.1, 16]);
export const reverse = flag("reverse", "Reverse");

export const sound = [flag("audio", "Play", true), number("volume", 1, [0, 4], { isAnimated })];
export const duck = number("duck", 0, [0, 40], {
    summary: "Decibels by which it drops while the main clips sound.",
});

export const transitionLength = number("transition.duration", 1, [0.1, 10], { label: "Seconds" });

/**
 * An effect's image is chosen among the project's stills.
 * @param {Parameter} parameter
 * @param {Media[]} media
 */
export function offered(parameter, media) {
    if (parameter.type !== "sampler2D") return parameter;
    const { name, summary } = parameter;
    return { ...menu(name, inWords(name), { "": "Its own", ...filesOf("still", media) }), summary };
}

/** @type {(wanted: string, media: Media[]) => Record<string, string>} */
const filesOf = (wanted, media) =>
    Object.fromEntries(
        media.filter(({ kind }) => kind === wanted).map(({ source, name }) => [source, name]),
    );

/** @type {Field} */
export const text = { name: "text", type: "text", default: "" };

export const encoding = menu("encoding", "Encoding", {
    "": "Unicode",
    "windows-1252": "Western",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "windows-1258": "Vietnamese",
    "windows-874": "Thai",
    cp932: "Japanese",
    cp949: "Korean",
    gb18030: "Simplified Chinese",
    big5: "Traditional Chinese",
});

/**
 * @param {number} size The usual height of a line.
 * @param {Media[]} media
 */
export function style(size, media) {
    const corners = "top-left top top-right left right bottom-left bottom bottom-right";
    return [
        menu("style.font", "Font", {
            "": "Sans serif",
            serif: "Serif",
            monospace: "Monospace",
            ...filesOf("font", media),
        }),
        number("style.size", size, [8, 1000], { label: "Size" }),
        color("style.color", "Colour", "#ffffff"),
        flag("style.bold", "Bold"),
        flag("style.italic", "Italic"),
        words("style.align", "Align", `center ${corners}`),
        number("style.outline", 0, [0, 40], { label: "Outline" }),
        number("style.shadow", 0, [0, 40], { label: "Shadow" }),
        menu("style.box", "Box", { "": "None", "#00000099": "Shaded", "#000000": "Black" }),
    ];
}

/**
 * A size as in 1920 × 1080, with its shape if that is a simple one.
 * @param {string} size
 */
function sizeInWords(size) {
    const [width, height] = size.split("x").map(Number);
    if (!height) return size;
    const shape = ["16:9", "9:16", "1:1"].find((name) => {
        const [across, down] = name.split(":").map(Number);
        return Math.abs(width / height - across / down) < 0.005;
    });
    return `${width} × ${height}${shape ? ` (${shape})` : ""}`;
}

/** @param {string} [own] The size that the film has. */
export function filmSize(own) {
    const usual = ["1280x720", "1920x1080", "3840x2160", "1080x1920", "1080x1080"];
    const sizes = [...usual, ...(own ? [own] : [])].map((size) => [size, sizeInWords(size)]);
    return menu("size", "Size", { "": "As the first clip", ...Object.fromEntries(sizes) });
}

export const film = [
    {
        ...menu("fps", "Frame rate", {
            "": "As the first clip",
            "24000/1001": "23.976",
            "30000/1001": "29.97",
            "60000/1001": "59.94",
        }),
        choices: ["", "24000/1001", "24", "25", "30000/1001", "30", "50", "60000/1001", "60"],
    },
    color("background", "Background", "#000000"),
];
