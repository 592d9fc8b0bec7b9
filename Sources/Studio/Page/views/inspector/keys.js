// The keys of a clip and of the film, as the inspector shows them.
import { channelsOf } from "../../model/color.js";
import {
    color,
    decibels,
    filesOf,
    flag,
    line,
    menu,
    number,
    percent,
    words,
} from "../controls/fields.js";

/** @typedef {import("../controls/fields.js").Field} Field */

const isAnimated = true;
const middle = [0.5, 0.5];
const moving = { ...percent, isAnimated };
const rotation = number("rotation", 0, [-360, 360], { unit: "°", isAnimated });

export const fit = words("fit", "Fit", "contain cover stretch blur");
export const crop = number("crop", [0, 0, 0, 0], [0, 0.98], {
    ...percent,
    letters: ["left", "top", "right", "bottom"],
});

/**
 * A crop that leaves some of the picture.
 * @param {number[]} fractions
 */
export function possibleCrop(fractions) {
    return fractions.map((fraction, side) =>
        side < 2 ? fraction : Math.min(fraction, 0.99 - fractions[side - 2]),
    );
}

export const framing = [
    fit,
    number("scale", 1, [0, 10], moving),
    number("position", middle, [-1.5, 2.5], moving),
    rotation,
    number("anchor", middle, [-1, 2], { ...percent, summary: "The point that it turns about." }),
    crop,
];
export const opacity = number("opacity", 1, [0, 1], moving);
export const blend = words("blend", "Blend", "normal multiply screen overlay add");
export const solid = color("color", "Colour", "#000000");

export const maskShape = [
    words("shape", "Shape", "ellipse rectangle"),
    number("center", middle, [-1, 2], { ...moving, label: "Centre" }),
    number("size", middle, [0.01, 4], moving),
    rotation,
];
/** @type {Field} They are moved in the player, and this is for their keyframes. */
export const maskPoints = {
    ...{ name: "points", type: "label", default: [], isAnimated },
    convert: { shown: (points) => `${points.length} in the player`, stored: (value) => value },
};
export const maskColor = [
    color("color", "Colour", "#00b333", "vec3"),
    number("tolerance", 0.15, [0, 1], moving),
];
/** @type {Field} */
export const matte = { name: "matte", type: "sampler2D", default: "" };
export const maskEdge = [number("feather", 0, [0, 1], moving), flag("invert", "Invert")];

export const fades = ["fadeIn", "fadeOut"].map((name) =>
    number(name, 0, [0, 30], { unit: "s", summary: "Of both the picture and the sound." }),
);
export const speed = number("speed", 1, [0.1, 16], { unit: "×", isAnimated });
export const reverse = flag("reverse", "Reverse");
export const retime = menu("retime", "Frames", { nearest: "Nearest", blend: "Blended" });
export const transitionLength = number("transition.duration", 1, [0.1, 10], {
    label: "Overlap",
    unit: "s",
});

export const sound = [
    flag("audio", "Play", true),
    number("volume", 1, [0, 10 ** (24 / 20)], { ...decibels, isAnimated }),
    number("pan", 0, [-1, 1], { ...moving, summary: "From the left to the right." }),
];
export const layerSound = [
    number("duck", 0, [0, 40], {
        unit: "dB",
        excludes: ["voice"],
        summary: "How far it drops while the main clips or a voice sound.",
    }),
    { ...flag("voice", "Voice"), excludes: ["duck"], summary: "Other layers duck under it." },
];
export const soundOverlap = [
    number("audioLead", 0, [0, 10], { label: "Starts early", unit: "s", summary: "A J cut." }),
    number("audioTail", 0, [0, 10], { label: "Ends late", unit: "s", summary: "An L cut." }),
];

/** @param {string} text */
const numbersIn = (text) => text.match(/\d{1,4}/g)?.map(Number);

/** @type {Field[]} */
export const tracks = [
    {
        ...line("audioTrack", "Track", "The default"),
        excludes: ["channels"],
        summary: "Which sound track plays, from 0.",
        convert: { shown: String, stored: (text) => numbersIn(text)?.[0] },
    },
    {
        ...line("channels", "Channels", "All"),
        excludes: ["audioTrack"],
        summary: "The channels that play, from 0, as in 0, 1.",
        convert: { shown: String, stored: numbersIn },
    },
];

export const video = flag("video", "Picture", true);
/** @type {Field} */
export const stabilize = {
    ...flag("stabilize", "Stabilise"),
    convert: { shown: Boolean, stored: (isOn) => (isOn ? {} : undefined) },
};
export const smoothing = number("stabilize.smoothing", 1, [0.1, 10], {
    label: "Smoothing",
    unit: "s",
});

/**
 * @param {Media[]} media
 * @returns {Field[]}
 */
export function sourceColor(media) {
    /** @type {(name: string, label: string, labels: Record<string, string>) => Field} */
    const tag = (name, label, labels) =>
        menu(`sourceColor.${name}`, label, { "": "As tagged", ...labels });
    const tables = media.filter(({ name }) => /\.(cube|3dl)$/i.test(name));
    const cameras = {
        ...{ "": "None", slog3: "Sony S-Log3", "slog3-sgamut3": "Sony S-Log3, S-Gamut3" },
        ...{ vlog: "Panasonic V-Log", clog3: "Canon Log 3", logc3: "ARRI LogC3" },
        ...{ logc4: "ARRI LogC4", flog: "Fujifilm F-Log", flog2: "Fujifilm F-Log2" },
        ...{ dlog: "DJI D-Log", nlog: "Nikon N-Log", "apple-log": "Apple Log" },
    };
    const luts = { "": "None", ...filesOf(tables, "effect") };
    const rare = { log100: "Log 100:1", log316: "Log 316:1", smpte428: "SMPTE 428" };
    return [
        { ...tag("camera", "Camera log", cameras), excludes: ["inputLut"] },
        { ...menu("inputLut", "Input LUT", luts), excludes: ["sourceColor.camera"] },
        tag("transfer", "Transfer", {
            sdr: "SDR",
            hlg: "HLG",
            pq: "PQ",
            linear: "Linear",
            ...rare,
        }),
        tag("primaries", "Primaries", { bt709: "BT.709", bt2020: "BT.2020", p3: "P3" }),
        tag("matrix", "Matrix", { bt601: "BT.601", bt709: "BT.709", bt2020: "BT.2020" }),
        tag("range", "Range", { limited: "Limited", full: "Full" }),
        tag("alpha", "Alpha", { straight: "Straight", premultiplied: "Premultiplied" }),
    ];
}

/** @type {Field} */
export const text = { name: "text", type: "text", default: "" };

const encoding = menu("encoding", "Encoding", {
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

export const subtitles = [
    encoding,
    { ...flag("burn", "Burn in", true), summary: "Otherwise they are a track of the export." },
    line("language", "Language", "Three letters, as eng"),
];

/**
 * The keys of a style, with the defaults of docs/text.md.
 * @param {Clip} clip
 * @param {number} side The shorter side of the size that lengths refer to.
 * @param {Media[]} media
 */
export function style(clip, side, media) {
    const isTitle = clip.text !== undefined;
    const size = Math.round(side / (isTitle ? 10 : 18));
    const outline = isTitle || clip.style?.box ? 0 : Number(clip.style?.size ?? size) / 16;
    /** @type {(name: string, label: string, usual: number, range: Field["range"]) => Field} */
    const length = (name, label, usual, range) =>
        number(`style.${name}`, usual, range, { label, unit: "px" });
    const fonts = { "": "Sans serif", serif: "Serif", monospace: "Monospace" };
    const places = "top-left top top-right left center right bottom-left bottom bottom-right";
    const seen = (/** @type {string} */ own) => (channelsOf(own)[3] === 0 ? undefined : own);
    const usual = [
        menu("style.font", "Font", { ...fonts, ...filesOf(media, "font") }),
        length("size", "Size", size, [4, 1000]),
        color("style.color", "Colour", "#ffffff"),
        flag("style.bold", "Bold"),
        flag("style.italic", "Italic"),
        { ...words("style.align", "Align", places), default: isTitle ? "center" : "bottom" },
        length("outline", "Outline", outline, [0, 40]),
        length("shadow", "Shadow", 0, [0, 40]),
        { ...color("style.box", "Box", "#00000000"), convert: { shown: String, stored: seen } },
    ];
    const more = [
        color("style.outlineColor", "Outline colour", "#000000"),
        color("style.shadowColor", "Shadow colour", "#00000099"),
        length("margin", "Margin", Math.round(side / 20), [0, 1000]),
        number("style.maxWidth", 1, [0.01, 1], { ...percent, label: "Max. width" }),
        words("style.overflow", "Too wide", "wrap shrink"),
    ];
    return { usual, more };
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

export const referenceSize = {
    ...line("referenceSize", "Lengths at", "The film's size"),
    summary: "The size that lengths in pixels refer to.",
};

export const format = [
    {
        ...menu("fps", "Frame rate", {
            "": "As the first clip",
            "24000/1001": "23.976",
            "30000/1001": "29.97",
            "60000/1001": "59.94",
        }),
        choices: ["", "24000/1001", "24", "25", "30000/1001", "30", "50", "60000/1001", "60"],
    },
    menu("color", "Colour", { sdr: "SDR", hlg: "HDR (HLG)", pq: "HDR (PQ)" }),
    color("background", "Background", "#000000"),
    line("timecode", "Starts at", "00:00:00:00"),
];
export const channels = words("channels", "Channels", "stereo mono 5.1 7.1");
