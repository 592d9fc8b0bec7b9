// Exports run in the server, so this view only starts them and polls their progress.
import { lay } from "../model/layout.js";
import { isSameShape, reshaped, shapes } from "../model/shapes.js";
import { clock, rounded, timecode } from "../model/time.js";
import { exportQuery } from "../session/ahead.js";
import { address, call } from "../session/api.js";
import { openFilm } from "../session/editing.js";
import { recall, remember } from "../session/memory.js";
import { pause } from "../session/playback.js";
import { current, hasRange, projectPath, select, state, update, watch } from "../session/store.js";
import { notify } from "../ui/dialogs.js";
import { fill, find, icon, make } from "../ui/dom.js";
import { capitalized, dateInWords } from "../ui/words.js";

/**
 * @typedef {object} Export
 * @property {string} preset
 * @property {string} title
 * @property {string} summary
 * @property {"none" | "running" | "done" | "failed"} state
 * @property {number} [fraction]
 * @property {number} [secondsLeft]
 * @property {number} [bytes]
 * @property {string} [started]
 * @property {boolean} [old]
 * @property {Fault} [error]
 */

const path = `${projectPath}/exports`;
const dialog = find("export", HTMLDialogElement);
/** @type {Map<string, {item: HTMLElement, stage: string, looks: string}>} */
const rows = new Map();
let timer = 0;

const [rangeMenu, qualityMenu, loudnessMenu] = ["range", "quality", "loudness"].map((name) =>
    find(`export-${name}`, HTMLSelectElement),
);
const seenName = `shapes ${state.project.id}`;
/** @type {Set<string>} The presets that are ticked, to be exported together. */
const chosen = new Set();

/** @type {(preset: string) => preset is Shape} */
const isShape = (preset) => Object.hasOwn(shapes, preset);

/** @param {string} preset */
function needsReframing(preset) {
    return isShape(preset) && !isSameShape(state.film, shapes[preset]);
}

/** An export of another shape cannot be made until the player has shown that. */
const isUnseen = (/** @type {string} */ preset) =>
    needsReframing(preset) && !recall(seenName)?.includes(preset);

/** @param {string[]} presets */
async function start(presets) {
    const { root, layout, film, range, frame } = state;
    const [first = 0, end] = rangeMenu.value === "marked" ? range : [];
    const timeOf = (/** @type {number} */ number) => rounded(number / layout.fps);
    const query = { ...exportQuery(), start: timeOf(first), ...(end && { end: timeOf(end) }) };
    const films = presets.filter((preset) => preset !== "still");
    const reframed = films
        .filter(isShape)
        .map((shape) => [shape, reshaped(lay(root, layout), shape, film)]);
    if (films.length)
        await call("POST", path, { ...query, presets: films.join() }, Object.fromEntries(reframed));
    if (films.length < presets.length)
        await call("POST", `${path}/still`, { start: timeOf(frame) });
    // The next export is likely to be of the same kind, and so is rendered ahead.
    const preset = presets.find((name) => ["720p", "1080p", "4k", "hdr"].includes(name));
    if (preset) update({ exporting: { ...state.exporting, preset } });
    await refresh();
}

/** @param {Shape} shape */
function reframe(shape) {
    dialog.close();
    select(current());
    update({ shape });
}

/**
 * Its state, or `old` if anything that it was made from has changed since.
 * @param {Export} job
 */
function stageOf({ state: stage, old }) {
    return stage === "done" && old ? "old" : stage;
}

/** @param {Export} job */
async function saveToVideos(job) {
    const saved = await call("POST", `${path}/${job.preset}/save`);
    fill(find("export-note"), `Saved as ${saved.path}`);
}

/** @param {Export} job */
function buttons(job) {
    const [stage, { preset }] = [stageOf(job), job];
    const cancel = () => call("POST", `${path}/${preset}/cancel`).then(refresh);
    if (stage === "running") return [make("button", { click: cancel }, "Cancel")];
    const begin = make("button", { class: "start", click: () => start([preset]) }, "Export");
    const look =
        isShape(preset) &&
        needsReframing(preset) &&
        make(
            "button",
            { click: () => reframe(preset) },
            isUnseen(preset) ? "See and reframe" : "Reframe",
        );
    const ways = [look, !isUnseen(preset) && begin];
    if (stage === "none") return ways;
    if (stage === "failed") return [make("button", { click: cancel }, "Dismiss"), ...ways];
    const link = { class: "button", href: address(`${path}/${preset}/file`), download: true };
    const download = make("a", link, icon("download"), "Download");
    (stage === "old" ? begin : download).classList.add("primary");
    const save = make("button", { click: () => saveToVideos(job) }, "Save to Videos");
    return stage === "old" ? [save, download, ...ways] : [...ways, save, download];
}

/** @param {Export} job */
function tickBox({ preset, title }) {
    const attributes = {
        type: "checkbox",
        "aria-label": `Select ${title}`,
        disabled: isUnseen(preset),
    };
    const box = make("input", { ...attributes, checked: chosen.has(preset) });
    box.addEventListener("change", () => {
        chosen[box.checked ? "add" : "delete"](preset);
        showStartButtons();
    });
    return box;
}

/** @param {Export} job */
function remark(job) {
    const { summary, fraction = 0, secondsLeft, bytes = 0, started = "", error } = job;
    const left = secondsLeft === undefined ? "" : ` · ${clock(secondsLeft)} left`;
    const size = bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(2)} GB`;
    return {
        none: summary,
        running: `${Math.floor(fraction * 100)}%${left}`,
        done: `${size} · made ${dateInWords(started)}`,
        old: `${size} · made before your last change`,
        failed: capitalized(error?.message ?? ""),
    }[stageOf(job)];
}

/** @param {Export} job */
function showRow(job) {
    const [old, stage] = [rows.get(job.preset), stageOf(job)];
    const item = old?.item ?? find("presets").appendChild(make("li", { "aria-label": job.title }));
    // The address of its file changes with the server's token.
    const looks = [
        stage,
        isUnseen(job.preset),
        needsReframing(job.preset),
        location.pathname,
    ].join();
    if (old?.looks !== looks) {
        const hadFocus = item.contains(document.activeElement);
        const bar = stage === "running" && make("progress", { "aria-label": "Progress" });
        const words = make("div", {}, make("strong", {}, job.title), make("span"), bar);
        fill(item, tickBox(job), words, make("p", {}, ...buttons(job)));
        item.dataset.state = stage;
        if (hadFocus) /** @type {HTMLElement} */ (item.querySelector("p > :last-child")).focus();
    }
    const outcome = { done: "is ready", failed: "has failed", none: "", running: "" }[job.state];
    const isNews = old ? old.stage === "running" : job.error?.code === "interrupted";
    if (isNews && outcome && !dialog.open) {
        notify(`The ${job.title} export ${outcome}.`, { label: "Show", action: openExport });
    }
    item.querySelector("span")?.replaceChildren(remark(job));
    item.querySelector("progress")?.setAttribute("value", String(job.fraction ?? 0));
    rows.set(job.preset, { item, stage, looks });
}

/** What is exported is the saved project, so nothing starts while an edit is on its way. */
function showStartButtons() {
    for (const button of dialog.querySelectorAll(".start")) {
        button.toggleAttribute("disabled", state.saving !== "saved");
    }
    find("export-chosen").hidden = chosen.size === 0;
    find("export-chosen").textContent = `Export ${chosen.size} selected`;
}

/** @param {Export[]} jobs */
function show(jobs) {
    jobs.forEach(showRow);
    showStartButtons();
    const running = jobs.find((job) => job.state === "running");
    const percent = Math.floor((running?.fraction ?? 0) * 100);
    find("export-label").textContent = running ? `Exporting ${percent}%` : "Export";
    clearTimeout(timer);
    if (running) timer = setTimeout(refresh, 400);
}

async function refresh() {
    try {
        show(await call("GET", path));
    } catch (error) {
        find("export-label").textContent = "Export";
        if (state.isOnline) throw error;
    }
}

function showRanges() {
    const [{ range, layout }, marked] = [state, rangeMenu.options[1]];
    const ends = [range[0] ?? 0, range[1] ?? layout.frames].map((end) => timecode(end, layout.fps));
    marked.disabled = !hasRange();
    marked.text = marked.disabled ? "From in to out (not marked)" : ends.join(" to ");
    rangeMenu.value = marked.disabled ? "whole" : "marked";
}

export function openExport() {
    pause();
    if (state.nest.length) openFilm([]);
    showRanges();
    qualityMenu.value = state.exporting.quality;
    loudnessMenu.value = state.exporting.loudness;
    fill(find("export-note"), "An export goes on if you close this tab.");
    dialog.showModal();
    return refresh();
}

export function startExport() {
    for (const menu of [qualityMenu, loudnessMenu]) {
        menu.addEventListener("change", () => {
            const [quality, loudness] = [qualityMenu.value, loudnessMenu.value];
            update({ exporting: { ...state.exporting, quality, loudness } });
        });
    }
    find("export-chosen").addEventListener("click", () => start([...chosen]));
    watch(["shape"], () => {
        if (state.shape)
            remember(seenName, [...new Set([...(recall(seenName) ?? []), state.shape])]);
    });
    watch(["saving"], showStartButtons);
    watch(["project"], () => dialog.open && refresh());
    watch(["isOnline"], () => state.isOnline && refresh());
}
