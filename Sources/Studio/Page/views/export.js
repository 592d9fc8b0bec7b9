// Exports run in the server, so this view only starts them and asks how they stand.
import { clock } from "../model/time.js";
import { address, call } from "../session/api.js";
import { projectPath, state, watch } from "../session/store.js";
import { notify } from "../ui/dialogs.js";
import { capitalized, dateInWords, fill, find, icon, iconButton, make } from "../ui/dom.js";

/**
 * @typedef {object} Export
 * @property {string} preset
 * @property {string} title
 * @property {string} summary
 * @property {"none" | "running" | "done" | "failed"} state
 * @property {number} [fraction]
 * @property {number} [secondsLeft]
 * @property {number} [bytes]
 * @property {number} [finished]
 * @property {Fault} [error]
 */

const path = `${projectPath}/exports`;
const dialog = find("export", HTMLDialogElement);
/** @type {Map<string, {item: HTMLElement, state: string}>} */
const rows = new Map();
let timer = 0;

/**
 * @param {string} method
 * @param {Export} job
 */
async function order(method, job) {
    show(await call(method, `${path}/${job.preset}`));
}

/** @param {Export} job */
async function saveToVideos(job) {
    const saved = await call("POST", `${path}/${job.preset}/save`);
    fill(find("export-note"), `Saved as ${saved.path}`);
}

/** @param {Export} job */
function buttons(job) {
    const start = () => order("PUT", job);
    if (job.state === "running")
        return [make("button", { click: () => order("DELETE", job) }, "Cancel")];
    if (job.state !== "done") return [make("button", { class: "start", click: start }, "Export")];
    const href = address(`${path}/${job.preset}/file`);
    const again = iconButton("redo", `Export ${job.title} again`, start);
    again.classList.add("start");
    return [
        again,
        make("button", { click: () => saveToVideos(job) }, "Save to Videos"),
        make("a", { class: "button primary", href, download: true }, icon("download"), "Download"),
    ];
}

/** @param {Export} job */
function remark({
    state: stage,
    summary,
    fraction = 0,
    secondsLeft,
    bytes = 0,
    finished = 0,
    error,
}) {
    const left = secondsLeft === undefined ? "" : ` · ${clock(secondsLeft)} left`;
    const size = bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(2)} GB`;
    return {
        none: summary,
        running: `${Math.floor(fraction * 100)}%${left}`,
        done: `${size} · made ${dateInWords(finished)}`,
        failed: capitalized(error?.message ?? ""),
    }[stage];
}

/** @param {Export} job */
function showRow(job) {
    const old = rows.get(job.preset);
    const item = old?.item ?? find("presets").appendChild(make("li", { "aria-label": job.title }));
    if (old?.state !== job.state) {
        const hadFocus = item.contains(document.activeElement);
        const bar = job.state === "running" && make("progress", { "aria-label": "Progress" });
        const words = make("div", {}, make("strong", {}, job.title), make("span"), bar);
        fill(item, words, ...buttons(job));
        item.dataset.state = job.state;
        if (hadFocus) /** @type {HTMLElement} */ (item.lastElementChild).focus();
    }
    if (
        old?.state === "running" &&
        job.state !== "running" &&
        job.state !== "none" &&
        !dialog.open
    ) {
        const outcome = job.state === "done" ? "is ready" : "has failed";
        notify(`The ${job.title} export ${outcome}.`, { label: "Show", action: openExport });
    }
    item.querySelector("span")?.replaceChildren(remark(job));
    item.querySelector("progress")?.setAttribute("value", String(job.fraction ?? 0));
    rows.set(job.preset, { item, state: job.state });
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
    return refresh();
}
