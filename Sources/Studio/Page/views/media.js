// The project's files, as tiles.
import { layerOf } from "../model/edits.js";
import { lengthInWords } from "../model/time.js";
import { addLayer, addMedia } from "../session/actions.js";
import { call } from "../session/api.js";
import {
    artwork,
    aspectOf,
    drawFrame,
    drawThumbnail,
    drawWave,
    stripOf,
    waveOf,
} from "../session/artwork.js";
import { projectPath, state, update, watch } from "../session/store.js";
import { fill, find, icon, iconButton, make, pen } from "../ui/dom.js";
import { capitalized } from "../ui/words.js";
import { markedTrim, viewSource } from "./source.js";

/** The type under which a media item's id is dragged to the timeline. */
export const mediaType = "application/x-halation-media";

/** @type {WeakMap<Element, () => void>} How to paint each tile's canvas. */
const painters = new WeakMap();
/** @type {Set<Element>} Only these fetch their thumbnails. */
const inSight = new Set();
const paintTiles = () => inSight.forEach((canvas) => painters.get(canvas)?.());
const watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
        if (isIntersecting) inSight.add(target);
        else inSight.delete(target);
    }
    paintTiles();
});

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Media} media
 */
function paintTile(canvas, media) {
    const [context, { width, height }, duration] = [pen(canvas), canvas, media.duration ?? 0];
    const [strip, wave] = [media.width && stripOf(media), media.kind === "sound" && waveOf(media)];
    // Until there is something to draw, the icon behind the canvas shows.
    context.fillStyle = "#0c0c0d";
    if (strip || wave) context.fillRect(0, 0, width, height);
    if (strip) {
        const narrow = Math.min(height * aspectOf(strip), width);
        const box = { x: (width - narrow) / 2, y: 0, width: narrow, height };
        drawThumbnail(context, strip, duration / 3, box);
    }
    if (!wave) return;
    context.fillStyle = "#58b98a";
    const box = { x: 0, y: height / 6, width, height: (2 * height) / 3 };
    drawWave(context, wave, (x) => (duration * x) / width, box);
}

/**
 * A LUT or a shader is shown on the test chart, once. One that cannot be keeps its icon.
 * @param {HTMLCanvasElement} canvas
 * @param {Media} media
 */
function paintEffect(canvas, { source }) {
    painters.delete(canvas);
    const clip = { color: "black", effects: [{ name: "test-chart" }, { name: source }] };
    drawFrame(canvas, { output: { size: "256x144" }, clips: [clip], layers: [] }, 0).catch(
        () => {},
    );
}

/**
 * @param {string} name
 * @param {string} condition
 * @param {import("../ui/dom.js").Child[]} content
 */
export function tile(name, condition, ...content) {
    return make(
        "li",
        { class: "tile", "data-state": condition },
        make("div", { class: "face" }, ...content),
        make("span", { class: "name", title: name }, name),
    );
}

/** @param {Media} media */
async function forget(media) {
    await call("DELETE", `${projectPath}/media/${media.id}`);
    update({ media: state.media.filter(({ id }) => id !== media.id) });
}

/**
 * @param {string} name
 * @param {string} reason
 * @param {() => unknown} dismiss
 */
export function failedTile(name, reason, dismiss) {
    const tools = make("div", { class: "tools" }, iconButton("close", `Remove ${name}`, dismiss));
    const words = make("p", { title: reason }, capitalized(reason));
    return tile(name, "failed", make("strong", {}, "Failed"), words, tools);
}

/** @param {Media} media */
function mediaTile(media) {
    const { name, kind, duration, error } = media;
    if (media.state === "loading") return tile(name, "loading", make("progress"));
    if (error || media.missing) {
        const reason = error?.message ?? "The file has moved. Run halation project relink.";
        return failedTile(name, reason, () => forget(media));
    }
    const canvas = make("canvas", { width: 256, height: 144 });
    painters.set(canvas, () => (kind === "effect" ? paintEffect : paintTile)(canvas, media));
    watcher.observe(canvas);
    const hasPicture = Boolean(media.width);
    const plays = hasPicture || kind === "sound";
    const badge = duration ? lengthInWords(duration) : capitalized(kind ?? "");
    const add = () => addMedia(media, markedTrim(media));
    const inset = () =>
        addLayer({ ...layerOf(media), ...markedTrim(media) }, hasPicture ? state.frame : 0);
    const view = () => viewSource(media);
    const sign = { sound: "music", effect: "effects", subtitles: "captions", font: "title" };
    const element = tile(
        name,
        "ready",
        icon(new Map(Object.entries(sign)).get(kind ?? "") ?? "film"),
        canvas,
        Boolean(duration) &&
            make("button", { class: "view", "aria-label": `View ${name}`, click: view }),
        make("span", { class: "badge" }, badge),
        make(
            "div",
            { class: "tools" },
            kind !== "font" && iconButton("plus", `Add ${name} to the film`, add),
            (hasPicture || kind === "subtitles") &&
                iconButton("layers", `Add ${name} as a layer`, inset),
            iconButton("trash", `Remove ${name}`, () => forget(media)),
        ),
    );
    element.draggable = plays;
    element.addEventListener("dragstart", (event) =>
        event.dataTransfer?.setData(mediaType, media.id),
    );
    return element;
}

export function startMedia() {
    /** @type {Map<string, HTMLElement>} A tile is kept for as long as its file is the same. */
    let tiles = new Map();
    watch(["media"], () => {
        const keyed = state.media.map((media) => ({ media, key: JSON.stringify(media) }));
        tiles = new Map(keyed.map(({ media, key }) => [key, tiles.get(key) ?? mediaTile(media)]));
        fill(find("bin"), ...tiles.values());
    });
    artwork.addEventListener("load", paintTiles);
}
