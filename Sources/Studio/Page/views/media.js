// The project's files, and the import of new ones.
import { layerOf } from "../model/edits.js";
import { lengthInWords } from "../model/time.js";
import { addLayer, addMedia } from "../session/actions.js";
import { Refusal, address, call, upload } from "../session/api.js";
import { artwork, drawThumbnail, drawWave, stripOf, waveOf } from "../session/artwork.js";
import { projectPath, state, update, watch } from "../session/store.js";
import { notify } from "../ui/dialogs.js";
import { capitalized, fill, find, guardLeaving, icon, iconButton, make, pen } from "../ui/dom.js";

/** The type under which a medium's id is dragged to the timeline. */
export const mediaType = "application/x-halation-media";

/** Files go one at a time, so that they join the timeline in the order of their picking. */
let queue = Promise.resolve();

/** @type {Map<Element, () => void>} How to paint each thumbnail that is in sight. */
const inSight = new Map();
/** @type {WeakMap<Element, Media>} */
const mediaOf = new WeakMap();
const watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
        const media = mediaOf.get(target);
        inSight.delete(target);
        if (!media || !isIntersecting) continue;
        inSight.set(target, () => paintTile(/** @type {HTMLCanvasElement} */ (target), media));
        inSight.get(target)?.();
    }
});

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Media} media
 */
function paintTile(canvas, media) {
    const [context, { width, height }, duration] = [pen(canvas), canvas, media.duration ?? 0];
    const strip = media.size && stripOf(media);
    if (strip) {
        const narrow = Math.min(
            (height * strip.bitmap.width) / strip.count / strip.bitmap.height,
            width,
        );
        drawThumbnail(context, strip, duration / 3, {
            x: (width - narrow) / 2,
            y: 0,
            width: narrow,
            height,
        });
    }
    const wave = media.kind === "sound" && waveOf(media);
    if (!wave) return;
    context.fillStyle = "#58b98a";
    const box = { x: 0, y: height / 6, width, height: (2 * height) / 3 };
    drawWave(context, wave, (x) => (duration * x) / width, box);
}

/**
 * @param {string} name
 * @param {string} condition
 * @param {import("../ui/dom.js").Child[]} content
 */
function tile(name, condition, ...content) {
    return make(
        "li",
        { class: "tile", "data-state": condition },
        make("div", { class: "face" }, ...content),
        make("span", { class: "name", title: name }, name),
    );
}

/** @param {Media} media */
async function forget(media) {
    update({ media: await call("DELETE", `${projectPath}/media/${media.id}`) });
}

/**
 * @param {string} name
 * @param {string} reason
 * @param {() => unknown} dismiss
 */
function failedTile(name, reason, dismiss) {
    const tools = make("div", { class: "tools" }, iconButton("close", `Remove ${name}`, dismiss));
    const words = make("p", { title: reason }, capitalized(reason));
    return tile(name, "failed", make("strong", {}, "Failed"), words, tools);
}

/** @param {Media} media */
function mediaTile(media) {
    const { name, kind, duration, size, error } = media;
    if (media.state === "loading") return tile(name, "loading", make("progress"));
    if (error || media.missing) {
        const reason = error?.message ?? "The file has moved. Run halation project relink.";
        return failedTile(name, reason, () => forget(media));
    }
    const canvas = make("canvas", { width: 256, height: 144 });
    mediaOf.set(canvas, media);
    watcher.observe(canvas);
    const element = tile(
        name,
        "ready",
        size || kind === "sound" ? canvas : icon(kind === "effect" ? "effects" : "title"),
        make(
            "span",
            { class: "badge" },
            duration ? lengthInWords(duration) : capitalized(kind ?? ""),
        ),
        make(
            "div",
            { class: "tools" },
            kind !== "font" && iconButton("plus", `Add ${name} to the film`, () => addMedia(media)),
            size && iconButton("layers", `Add ${name} as a layer`, () => addLayer(layerOf(media))),
            iconButton("trash", `Remove ${name}`, () => forget(media)),
        ),
    );
    element.draggable = Boolean(size) || kind === "sound";
    element.addEventListener("dragstart", (event) =>
        event.dataTransfer?.setData(mediaType, media.id),
    );
    return element;
}

/** @param {File} file */
function importFile(file) {
    const stop = new AbortController();
    const bar = make("progress", { value: 0, "aria-label": `Import of ${file.name}` });
    const cancel = iconButton("close", `Cancel ${file.name}`, () => {
        stop.abort();
        element.remove();
    });
    const element = tile(file.name, "loading", bar, make("div", { class: "tools" }, cancel));
    find("uploads").append(element);
    const send = async () => {
        const url = address(`${projectPath}/media`, { name: file.name });
        const media = await upload(url, file, stop.signal, (share) =>
            share < 1 ? (bar.value = share) : bar.removeAttribute("value"),
        );
        update({ media: [...state.media.filter(({ id }) => id !== media.id), media] });
        if (media.error) notify(`${file.name}: ${media.error.message}`, { isError: true });
        if (media.kind !== "effect") addMedia(media);
        element.remove();
    };
    queue = queue
        .then(() => (stop.signal.aborted ? undefined : send()))
        .catch((error) => {
            if (!(error instanceof Refusal)) return reportError(error);
            const failed = failedTile(file.name, error.message, () => failed.remove());
            element.replaceWith(failed);
        });
}

/** @param {Iterable<File>} files */
function importFiles(files) {
    update({ panel: "media" });
    for (const file of files) importFile(file);
}

function acceptDrops() {
    const hasFiles = (/** @type {DragEvent} */ event) =>
        event.dataTransfer?.types.includes("Files");
    const zone = find("drop-zone");
    addEventListener("dragenter", (event) => hasFiles(event) && (zone.hidden = false));
    zone.addEventListener("dragleave", () => (zone.hidden = true));
    addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
    addEventListener("drop", (event) => {
        if (!hasFiles(event)) return;
        event.preventDefault();
        zone.hidden = true;
        importFiles(event.dataTransfer?.files ?? []);
    });
}

export function startMedia() {
    const input = find("files", HTMLInputElement);
    input.addEventListener("change", () => {
        importFiles([...(input.files ?? [])]);
        input.value = "";
    });
    acceptDrops();
    /** @type {WeakMap<Media, HTMLElement>} */
    const tiles = new WeakMap();
    watch(["media"], () => {
        for (const media of state.media) tiles.set(media, tiles.get(media) ?? mediaTile(media));
        fill(find("bin"), ...state.media.map((media) => tiles.get(media)));
    });
    artwork.addEventListener("load", () => inSight.forEach((repaint) => repaint()));
    guardLeaving(() => Boolean(find("uploads").querySelector("progress")));
}
