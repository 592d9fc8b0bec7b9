// The inspector's sections for the film as a whole.
import { resized } from "../../model/format.js";
import { markersOf, withMarkers } from "../../model/markers.js";
import { spliced, write } from "../../model/paths.js";
import { call } from "../../session/api.js";
import { edit } from "../../session/editing.js";
import { toggleMarker } from "../../session/navigation.js";
import { standalone } from "../../session/playback.js";
import { projectPath, state } from "../../session/store.js";
import { iconButton, make } from "../../ui/dom.js";
import { flag, line, time } from "../controls/fields.js";
import { effectSection, soundEffects } from "./chains.js";
import { action, bound, card, controls, controlsOf, section } from "./form.js";
import * as keys from "./keys.js";

/** @typedef {import("../controls/fields.js").Field} Field */

function formatSection() {
    const output = () => state.layout.timeline.output;
    const resize = (/** @type {Layout} */ { timeline }, /** @type {string | undefined} */ size) =>
        resized(timeline, size, state.film);
    const fitOfAll = bound(
        { ...keys.fit, label: "Fit all clips" },
        () => {
            const fits = new Set(state.layout.clips.map(({ clip }) => clip.fit ?? "contain"));
            return fits.size > 1 ? "mixed" : [...fits][0];
        },
        ({ timeline }, fit) => ({
            ...timeline,
            clips: timeline.clips.map((clip) => ({ ...clip, fit })),
        }),
    );
    const typed = (/** @type {Field} */ field) => ({
        ...field,
        convert: {
            shown: String,
            stored: (/** @type {string} */ text) =>
                text.replace(/\s/g, "").replace("×", "x") || undefined,
        },
    });
    return section(
        "Format",
        bound(keys.filmSize(output().size), () => output().size, resize),
        bound(typed(line("size", "Pixels", "1920x1080")), () => output().size, resize),
        ...controlsOf(["output"], typed(keys.referenceSize), ...keys.format),
        fitOfAll,
        ...controlsOf([], line("title", "Title", state.project.title)),
    );
}

/** The film's loudness by EBU R 128, which is measured on request and holds until an edit. */
function loudnessRow() {
    /** @type {Timeline | undefined} */
    let measured;
    const result = make("output", { id: "loudness" });
    const figure = (/** @type {number} */ level) => level.toFixed(1).replace("-", "−");
    const click = async () => {
        const { timeline } = state.layout;
        [measured, result.value] = [timeline, "Measuring…"];
        const { loudness, truePeak } = await call(
            "POST",
            `${projectPath}/loudness`,
            {},
            standalone(timeline),
        ).finally(() => (result.value = ""));
        if (measured !== timeline) return;
        result.value =
            loudness === null ? "Silent" : `${figure(loudness)} LUFS, ${figure(truePeak)} dBTP`;
    };
    controls.push({
        refresh() {
            if (measured !== state.layout.timeline) [measured, result.value] = [undefined, ""];
        },
    });
    return make("div", { class: "measure" }, make("button", { click }, "Measure loudness"), result);
}

/** @param {number} index */
function markerCard(index) {
    /** @type {(field: Field, tidy?: (value: any) => unknown) => HTMLElement} */
    const field = (own, tidy = (value) => value) =>
        bound(
            own,
            () => /** @type {any} */ (markersOf(state.layout.timeline)[index])?.[own.name],
            ({ timeline }, value) =>
                withMarkers(timeline, write(markersOf(timeline), [index, own.name], tidy(value))),
        );
    const remove = () => {
        const { timeline } = state.layout;
        edit(withMarkers(timeline, spliced(markersOf(timeline), index, 1)));
    };
    const title = `Marker ${index + 1}`;
    return card(
        title,
        [
            make("label", {}, make("span", {}, title)),
            iconButton("close", `Remove ${title}`, remove),
        ],
        field(line("title", "Name"), (name) => name ?? ""),
        field(time("at", "Time"), (at) => Math.max(at, 0)),
        field({ ...flag("isChapter", "Chapter"), summary: "Exports have it as a chapter." }),
    );
}

export function filmSections() {
    const markers = markersOf(state.layout.timeline).map((_, index) => markerCard(index));
    return [
        effectSection(["output"]),
        formatSection(),
        section(
            "Sound",
            ...controlsOf(["output"], keys.channels),
            ...soundEffects(["output"]),
            loudnessRow(),
        ),
        section("Markers", ...markers, action("plus", "Add a marker", toggleMarker, "chapters")),
    ];
}
