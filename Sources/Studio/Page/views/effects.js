// A grid of the current frame under each effect. A click adds that effect.
import { alone, part, pinned } from "../model/edits.js";
import { clipAt, nameOf } from "../model/layout.js";
import { clamp } from "../model/time.js";
import { addEffect, loadEffects, selectedPicture } from "../session/actions.js";
import { request } from "../session/api.js";
import { projectPath, state, watch } from "../session/store.js";
import { fill, find, make, paint, whenQuiet } from "../ui/dom.js";
import { effectTitle } from "../ui/words.js";

/** @type {{effect: Effect, item: HTMLElement, canvas: HTMLCanvasElement, shows?: string}[]} */
let tiles = [];
let isDrawing = false;

function listEffects() {
    const effects = state.effects.filter(({ kind }) => !["transition", "broken"].includes(kind));
    tiles = effects.map(({ name, summary, example }) => {
        const effect = { name, params: example };
        const canvas = make("canvas", { width: 16, height: 9 });
        const button = make(
            "button",
            { class: "tile", title: summary, click: () => addEffect(effect) },
            make("span", { class: "face" }, canvas),
            make("span", { class: "name" }, effectTitle(name)),
        );
        return { effect, canvas, item: make("li", {}, button) };
    });
    fill(find("effect-grid"), ...tiles.map(({ item }) => item));
    filter();
}

function filter() {
    const words = find("effect-search", HTMLInputElement).value.trim().toLowerCase();
    for (const { item } of tiles) {
        const text = `${item.textContent} ${item.querySelector("button")?.title}`;
        item.hidden = !text.toLowerCase().includes(words);
    }
}

/** The clip and its frame that the tiles show. */
function subject() {
    const { layout, frame } = state;
    const span = selectedPicture() ?? clipAt(layout, frame);
    if (!span || state.panel !== "effects" || state.rate || state.fault) return undefined;
    const clip = part(span, 0, span.length, layout.fps);
    const filling = span.list === "layers" && { scale: undefined, position: undefined };
    return {
        clip: { ...clip, ...filling },
        frame: clamp(frame - span.start, 0, span.length - 1),
        empty: pinned({ output: {}, clips: [], layers: [] }, state.film),
    };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Timeline} timeline
 * @param {number} frame
 */
async function drawFrame(canvas, timeline, frame) {
    const path = `${projectPath}/frames/${frame}`;
    const response = await request("POST", path, { size: "144p" }, timeline);
    paint(canvas, await createImageBitmap(await response.blob()));
}

/** Draws one tile after another, and leaves off when the picture changes under it. */
async function drawTiles() {
    const shown = subject();
    if (!shown || isDrawing) return;
    const [{ clip, frame, empty }, key] = [shown, JSON.stringify(shown)];
    isDrawing = true;
    for (const tile of tiles.filter(({ shows }) => shows !== key)) {
        if (JSON.stringify(subject()) !== key) break;
        const effects = [...(clip.effects ?? []), tile.effect];
        const timeline = alone(empty, { ...clip, effects });
        // An effect that cannot be drawn keeps its tile, and says why when it is added.
        await drawFrame(tile.canvas, timeline, frame).catch(() => {});
        tile.shows = key;
    }
    isDrawing = false;
    if (tiles.some(({ shows }) => shows !== JSON.stringify(subject()))) drawSoon();
}

const drawSoon = whenQuiet(300, drawTiles);

export function startEffects() {
    find("effect-search").addEventListener("input", filter);
    /** @type {string | undefined} */
    let files;
    watch(["media"], () => {
        const latest = state.media.filter(({ kind }) => kind === "effect").map(({ id }) => id);
        if (files !== latest.join()) loadEffects();
        files = latest.join();
    });
    watch(["effects"], listEffects);
    watch(["effects", "layout", "selection", "frame", "rate", "panel", "fault"], drawSoon);
    watch(["layout", "selection"], () => {
        const span = selectedPicture();
        find("effect-target").textContent = span ? nameOf(span) : "the whole film";
    });
}
