// A grid of the current frame under each effect and transition. A click adds that one.
import { alone } from "../model/excerpts.js";
import { pinned } from "../model/format.js";
import { clipAt, nameOf } from "../model/layout.js";
import { part } from "../model/parts.js";
import { clamp } from "../model/time.js";
import { addEffect, loadEffects, selectedPicture, setTransition } from "../session/actions.js";
import { drawFrame } from "../session/artwork.js";
import { selectedSpans, state, watch } from "../session/store.js";
import { notify } from "../ui/dialogs.js";
import { fill, find, icon, make, whenQuiet } from "../ui/dom.js";
import { effectTitle } from "../ui/words.js";

/** The built-in effects by their use. Any other is among the last of these. */
const groups = {
    Correct: `exposure contrast brightness highlights-shadows levels auto-levels curves
        lift-gamma-gain temperature saturation vibrance hue`,
    Looks: "chrome fade noir sepia monochrome invert",
    "Light and lens": "bloom halation vignette grain chromatic-aberration lens-distortion",
    Repair: "sharpen denoise deflicker",
    Motion: "motion-blur trails",
    Hide: "blur pixelate chroma-key",
    Transitions: "",
    "For testing": "test-chart show-invalid",
    More: "",
};

/** A corrector changes nothing until it is set. Only these have defaults that do. */
const neutral = new Map([["vibrance", { amount: 0 }]]);

/**
 * `shows` stands for the picture that it was last drawn on.
 * @typedef {{info: EffectInfo, item: HTMLElement, canvas: HTMLCanvasElement, shows?: string}} Tile
 */

/** @type {Tile[]} */
let tiles = [];
let isDrawing = false;

/** @param {EffectInfo} info */
function groupOf({ name, kind, file }) {
    if (kind === "transition") return "Transitions";
    if (file) return /\.(cube|3dl|png|tiff?)$/i.test(file) ? "LUTs" : "Your own";
    return (
        Object.entries(groups).find(([, names]) => names.split(/\s+/).includes(name))?.[0] ?? "More"
    );
}

/** The main clip that a transition would lead into. */
function incoming() {
    const [span, { layout }] = [selectedPicture(), state];
    const own = span?.list === "clips" ? span : clipAt(layout, state.frame);
    return layout.clips[Math.max(own?.index ?? 0, 1)];
}

/** @param {EffectInfo} info */
function add({ name, kind, file }) {
    if (kind !== "transition")
        return addEffect({ name, params: file ? undefined : neutral.get(name) });
    if (incoming()) return setTransition(incoming(), { name });
    notify("A transition lies between two clips. Add or split one first.");
}

function listEffects() {
    tiles = state.effects
        .filter(({ kind }) => kind !== "sound" && kind !== "broken")
        .map((info) => {
            const canvas = make("canvas", { width: 16, height: 9 });
            const button = make(
                "button",
                { class: "tile", title: info.summary, click: () => add(info) },
                make("span", { class: "face" }, icon("effects"), canvas),
                make("span", { class: "name" }, effectTitle(info.name)),
            );
            return { info, canvas, item: make("li", {}, button) };
        });
    const sections = ["LUTs", "Your own", ...Object.keys(groups)].map((title) => {
        const items = tiles.filter(({ info }) => groupOf(info) === title).map(({ item }) => item);
        const list = make("ul", { class: "grid" }, ...items);
        return make("section", { "aria-label": title }, make("h3", {}, title), list);
    });
    fill(find("effect-grid"), ...sections);
    filter();
}

function filter() {
    const words = find("effect-search", HTMLInputElement).value.trim().toLowerCase();
    for (const { item, info } of tiles) {
        const text = `${item.textContent} ${info.name} ${info.summary} ${groupOf(info)}`;
        item.hidden = !text.toLowerCase().includes(words);
    }
    drawSoon();
}

/** The clip and its frame that the tiles show, and the two clips of a transition. */
function subject() {
    const { layout, frame } = state;
    const own = selectedPicture();
    const span = own && !own.clip.adjustment ? own : clipAt(layout, frame);
    if (!span || state.panel !== "effects" || state.rate || state.fault) return undefined;
    const clip = part(span, 0, span.length, layout.fps);
    const filling = span.list === "layers" && { scale: undefined, position: undefined };
    const next = incoming();
    const pair = next ? [layout.clips[next.index - 1], next] : [span];
    return {
        clip: { ...clip, ...filling },
        frame: clamp(frame - span.start, 0, span.length - 1),
        pair: pair.map((side) => part(side, side.length >> 1, 1, layout.fps)),
        empty: pinned({ output: {}, clips: [], layers: [] }, state.film),
    };
}

/**
 * A tile shows its effect with the settings of its example, since many do nothing without.
 * @param {Tile} tile
 * @param {NonNullable<ReturnType<typeof subject>>} shown
 */
function drawTile({ info, canvas }, { clip, frame, pair, empty }) {
    const effect = { name: info.name, params: info.example };
    if (info.kind !== "transition") {
        const effects = [...(clip.effects ?? []), effect];
        return drawFrame(canvas, alone(empty, { ...clip, effects }), frame);
    }
    const held = { speed: 0, duration: 1, out: undefined, loop: undefined };
    const [from, to] = [pair[0], pair[1] ?? { color: "#ff8a4c" }].map(
        (side) => alone(empty, { ...side, ...held, id: undefined }).clips[0],
    );
    const clips = [from, { ...to, transition: { ...effect, duration: 1 } }];
    return drawFrame(canvas, { ...empty, clips }, Math.floor(0.4 * state.layout.fps));
}

/** Draws the tiles that can be seen, one by one, and leaves off when the picture changes. */
async function drawTiles() {
    const shown = subject();
    if (!shown || isDrawing) return;
    const key = JSON.stringify(shown);
    const isDue = (/** @type {Tile} */ { item, shows }) => {
        const [own, list] = [item, find("effect-grid")].map((each) => each.getBoundingClientRect());
        return shows !== key && own.height > 0 && own.bottom > list.top && own.top < list.bottom;
    };
    isDrawing = true;
    for (let tile; (tile = tiles.find(isDue)) && JSON.stringify(subject()) === key; ) {
        // An effect that cannot be drawn keeps its tile, and says why when it is added.
        await drawTile(tile, shown).catch(() => {});
        tile.shows = key;
    }
    isDrawing = false;
    if (JSON.stringify(subject()) !== key) drawSoon();
}

const drawSoon = whenQuiet(300, drawTiles);

export function startEffects() {
    find("effect-search").addEventListener("input", filter);
    find("effect-grid").addEventListener("scroll", drawSoon);
    /** @type {string | undefined} */
    let files;
    watch(["media"], () => {
        const latest = state.media.filter(({ kind }) => kind === "effect").map(({ id }) => id);
        if (files !== latest.join()) loadEffects();
        files = latest.join();
    });
    watch(["effects"], listEffects);
    watch(["layout", "selection", "frame", "rate", "panel", "fault"], drawSoon);
    watch(["layout", "selection"], () => {
        const [span, { length }] = [selectedPicture(), selectedSpans()];
        const one = span ? nameOf(span) : "the whole film";
        find("effect-target").textContent = length > 1 ? `${length} clips` : one;
    });
}
