// What surrounds the views: the title bar, the tabs of the left panel, and the timeline's own bar.
import { filmAt } from "../model/nesting.js";
import { clamp } from "../model/time.js";
import { call } from "../session/api.js";
import { openFilm } from "../session/editing.js";
import { save } from "../session/saving.js";
import { projectPath, state, update, watch } from "../session/store.js";
import { drag, fill, find, leaveByKeys, make } from "../ui/dom.js";

function startTitle() {
    const input = find("title", HTMLInputElement);
    watch(["project"], () => {
        document.title = `${state.project.title} · Halation`;
        if (document.activeElement !== input) input.value = state.project.title;
    });
    leaveByKeys(input, () => (input.value = state.project.title));
    input.addEventListener("change", async () => {
        try {
            const { title, modified } = await call("PATCH", projectPath, { title: input.value });
            // The revision that comes with it could hide another tab's edit.
            update({ project: { ...state.project, title, modified } });
        } finally {
            input.value = state.project.title;
        }
    });
}

function showSaving() {
    const { saving, isOnline, isSketching } = state;
    const retry = make("button", { class: "warning", click: save }, "Not saved. Try again");
    const lost =
        saving === "saved" ? "Reconnecting…" : "Reconnecting… Edits are kept in this browser";
    const usual = saving === "saved" && !isSketching ? "Saved" : "Saving…";
    const offline = !isOnline && make("span", { class: "warning" }, lost);
    fill(find("saving"), saving === "failed" ? retry : offline || usual);
}

function showNest() {
    const { root, nest } = state;
    const steps = [undefined, ...nest].map((_, depth) => {
        const path = nest.slice(0, depth);
        const title = depth ? (filmAt(root, path)?.title ?? "Nested film") : "Main film";
        return make(
            "button",
            { disabled: depth === nest.length, click: () => openFilm(path) },
            title,
        );
    });
    find("nest").hidden = nest.length === 0;
    fill(find("nest"), ...steps);
}

function showAhead() {
    const { ahead, rendersAhead, layout, project, nest } = state;
    const stage = rendersAhead && ahead?.revision === project.revision ? ahead.state : "none";
    const ready = (ahead?.ready ?? []).reduce((sum, [start, end]) => sum + end - start, 0);
    const percent = Math.min(Math.floor((100 * ready) / layout.frames), 99);
    const progress = nest.length ? "" : ` ${percent}%`;
    const words = {
        none: "Render ahead",
        running: `Rendering${progress}`,
        paused: `Rendered${progress}`,
        done: "Ready to export",
        full: "The cache is full",
        failed: "Cannot render ahead",
    }[stage];
    Object.assign(find("ahead"), { textContent: words, title: ahead?.error?.message ?? "" });
    find("ahead").dataset.state = stage;
}

function startTabs() {
    for (const tab of find("tabs").children) {
        const panel = tab.getAttribute("aria-controls") ?? "";
        tab.addEventListener("click", () => update({ panel }));
        watch(["panel"], () => {
            tab.setAttribute("aria-selected", String(state.panel === panel));
            find(panel).hidden = state.panel !== panel;
        });
    }
    watch(["panel"], () => (document.body.dataset.panel = state.panel));
}

function startDivider() {
    find("divider").addEventListener("pointerdown", () =>
        drag(({ clientY }) => {
            const height = clamp(innerHeight - clientY, 140, innerHeight - 260);
            document.body.style.setProperty("--timeline-height", `${height}px`);
        }),
    );
}

export function startShell() {
    startTitle();
    startTabs();
    startDivider();
    watch(["saving", "isOnline", "isSketching"], showSaving);
    watch(["nest", "root"], showNest);
    watch(["ahead", "rendersAhead", "project"], showAhead);
}
