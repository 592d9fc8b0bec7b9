// A grid of the current frame under each effect. A click adds that effect.
import { alone, part } from "../model/edits.js";
import { clipAt, nameOf } from "../model/layout.js";
import { clamp } from "../model/time.js";
import { addEffect, draft, isForFilm } from "../session/actions.js";
import { selected, state, watch } from "../session/store.js";
import { fill, find, inWords, make, whenQuiet } from "../ui/dom.js";
import { paint } from "./player.js";

/** @type {{effect: Effect, item: HTMLElement, canvas: HTMLCanvasElement, shows?: string}[]} */
let tiles = [];
let isDrawing = false;

/**
 * What to call an effect, which may be a file.
 * @param {string} name
 */
export function effectTitle(name) {
    return name.includes("/") ? name.slice(name.lastIndexOf("/") + 1) : inWords(name);
}

function listEffects() {
    const own = state.media.filter(({ kind }) => kind === "effect");
    const effects = [
        ...own.map(({ source = "" }) => ({ name: source, summary: "", example: undefined })),
        ...state.effects.filter(
            ({ name, kind }) => !["transition", "broken"].includes(kind) && !name.includes("/"),
        ),
    ];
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
    const span = isForFilm() ? clipAt(layout, frame) : selected();
    if (!span || state.panel !== "effects" || state.rate || state.fault) return undefined;
    const clip = part(span, 0, span.length, layout.fps);
    const filling = span.list === "layers" && { scale: undefined, position: undefined };
    return {
        clip: { ...clip, ...filling },
        frame: clamp(frame - span.start, 0, span.length - 1),
        output: { size: state.film.size.join("x"), fps: state.film.fps },
    };
}

/** Draws one tile after another, and leaves off when the picture changes under it. */
async function drawTiles() {
    const shown = subject();
    if (!shown || isDrawing) return;
    const [{ clip, frame, output }, key] = [shown, JSON.stringify(shown)];
    isDrawing = true;
    for (const tile of tiles.filter(({ shows }) => shows !== key)) {
        if (JSON.stringify(subject()) !== key) break;
        const effects = [...(clip.effects ?? []), tile.effect];
        const timeline = alone({ output, clips: [], layers: [] }, { ...clip, effects });
        // An effect that cannot be drawn keeps its tile, and says why when it is added.
        await draft(timeline, frame, 144).then(
            (bitmap) => paint(tile.canvas, bitmap),
            () => {},
        );
        tile.shows = key;
    }
    isDrawing = false;
    if (tiles.some(({ shows }) => shows !== JSON.stringify(subject()))) drawSoon();
}

const drawSoon = whenQuiet(300, drawTiles);

export function startEffects() {
    find("effect-search").addEventListener("input", filter);
    watch(["effects", "media"], listEffects);
    watch(["effects", "media", "layout", "selection", "frame", "rate", "panel", "fault"], drawSoon);
    watch(["layout", "selection"], () => {
        const span = selected();
        find("effect-target").textContent = !span || isForFilm() ? "the whole film" : nameOf(span);
    });
}
