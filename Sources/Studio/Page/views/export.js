// Exports run in the server, so this view only starts them and asks how they stand.
import { clock } from "../model/time.js";
import { address, call } from "../session/api.js";
import { projectPath, state, watch } from "../session/store.js";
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
 * @property {Fault} [error]
 */

const path = `${projectPath}/exports`;
const dialog = find("export", HTMLDialogElement);
/** @type {Map<string, {item: HTMLElement, stage: string}>} */
const rows = new Map();
let timer = 0;

/** @param {string} route */
async function order(route) {
    await call("POST", `${path}/${route}`);
    await refresh();
}

/**
 * Its state, or `old` if the project has been edited since its file was made.
 * @param {Export} job
 */
function stageOf({ state: stage, started = "" }) {
    return stage === "done" && started < state.project.modified ? "old" : stage;
}

/** @param {Export} job */
async function saveToVideos(job) {
    const saved = await call("POST", `${path}/${job.preset}/save`);
    fill(find("export-note"), `Saved as ${saved.path}`);
}

/** @param {Export} job */
function buttons(job) {
    const stage = stageOf(job);
    const cancel = () => order(`${job.preset}/cancel`);
    if (stage === "running") return [make("button", { click: cancel }, "Cancel")];
    const start = make("button", { class: "start", click: () => order(job.preset) }, "Export");
    if (stage === "none" || stage === "failed") return [start];
    const link = { class: "button", href: address(`${path}/${job.preset}/file`), download: true };
    const download = make("a", link, icon("download"), "Download");
    (stage === "old" ? start : download).classList.add("primary");
    const save = make("button", { click: () => saveToVideos(job) }, "Save to Videos");
    return stage === "old" ? [save, download, start] : [start, save, download];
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
        old: `${size} · made before your last edit`,
        failed: capitalized(error?.message ?? ""),
    }[stageOf(job)];
}

/** @param {Export} job */
function showRow(job) {
    const [old, stage] = [rows.get(job.preset), stageOf(job)];
    const item = old?.item ?? find("presets").appendChild(make("li", { "aria-label": job.title }));
    if (old?.stage !== stage) {
        const hadFocus = item.contains(document.activeElement);
        const bar = stage === "running" && make("progress", { "aria-label": "Progress" });
        const words = make("div", {}, make("strong", {}, job.title), make("span"), bar);
        fill(item, words, ...buttons(job));
        item.dataset.state = stage;
        if (hadFocus) /** @type {HTMLElement} */ (item.lastElementChild).focus();
    }
    const outcome = { done: "is ready", failed: "has failed", none: "", running: "" }[job.state];
    if (old?.stage === "running" && outcome && !dialog.open) {
        notify(`The ${job.title} export ${outcome}.`, { label: "Show", action: openExport });
    }
    item.querySelector("span")?.replaceChildren(remark(job));
    item.querySelector("progress")?.setAttribute("value", String(job.fraction ?? 0));
    rows.set(job.preset, { item, stage });
}

/** What is exported is the saved project, so nothing starts while an edit is on its way. */
function holdBack() {
    for (const button of dialog.querySelectorAll(".start")) {
        button.toggleAttribute("disabled", state.saving !== "saved");
    }
}

/** @param {Export[]} jobs */
function show(jobs) {
    jobs.forEach(showRow);
    holdBack();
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
        throw error;
    }
}

export function openExport() {
    fill(find("export-note"), "An export goes on if you close this tab.");
    dialog.showModal();
    return refresh();
}

export function startExport() {
    watch(["saving"], holdBack);
    watch(["project"], () => dialog.open && refresh());
    return refresh();
}
