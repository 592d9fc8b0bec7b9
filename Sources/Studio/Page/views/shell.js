// What surrounds the views: the title bar, the tabs of the left panel, and the timeline's divider.
import { clamp } from "../model/time.js";
import { call } from "../session/api.js";
import { save } from "../session/editing.js";
import { projectPath, state, update, watch } from "../session/store.js";
import { drag, fill, find, make } from "../ui/dom.js";

function startTitle() {
    const input = find("title", HTMLInputElement);
    watch(["project"], () => {
        document.title = `${state.project.title} · Halation`;
        if (document.activeElement !== input) input.value = state.project.title;
    });
    input.addEventListener("keydown", ({ key }) => {
        if (key === "Escape") input.value = state.project.title;
        if (key === "Enter" || key === "Escape") input.blur();
    });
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
    const retry = make("button", { class: "warning", click: save }, "Not saved. Try again");
    fill(find("saving"), { saved: "Saved", saving: "Saving…", failed: retry }[state.saving]);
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
    watch(["saving"], showSaving);
}
