// The film's captions as a list, in which their words and times are typed.
import { cuesOf, shownCues, subRip } from "../model/captions.js";
import { changed, moveLayers, remove, split, trim } from "../model/edits.js";
import { covers, endOf } from "../model/layout.js";
import { write } from "../model/paths.js";
import { clamp } from "../model/time.js";
import { addCaption } from "../session/actions.js";
import { amend, edit } from "../session/editing.js";
import { seek } from "../session/playback.js";
import { isSelected, select, state, watch } from "../session/store.js";
import { find, iconButton, make } from "../ui/dom.js";
import { textWidget, timeField } from "./controls/widgets.js";

/** @type {ReturnType<typeof makeRow>[]} */
const rows = [];

/**
 * A cue cut in two where the caret stands, and in the same proportion in time.
 * @param {Span} span
 * @param {number} caret
 */
function splitAt(span, caret) {
    const [{ layout }, text] = [state, span.clip.text ?? ""];
    const isInside = caret > 0 && caret < text.length;
    const head = Math.round((isInside ? caret / text.length : 0.5) * span.length);
    const timeline = split(layout, span, span.start + clamp(head, 1, span.length - 1));
    if (!isInside) return timeline;
    return [text.slice(0, caret), text.slice(caret)].reduce(
        (edited, words, half) => write(edited, ["layers", span.index + half, "text"], words.trim()),
        timeline,
    );
}

/** @param {number} number Its place in the list, from 1. */
function makeRow(number) {
    let index = 0;
    const span = () => state.layout.layers[index];
    const label = `Caption ${number}`;
    const words = textWidget({ name: "", type: "text", default: "" }, label, (text, isFinal) =>
        amend((layout) => changed(layout, layout.layers[index], { text: String(text) }), isFinal),
    );
    const area = /** @type {HTMLTextAreaElement} */ (words.parts[0]);
    const boxes = ["start", "end"].map((edge) =>
        make("input", { class: "time", autocomplete: "off", "aria-label": `${label} ${edge}` }),
    );
    const showStart = timeField(boxes[0], (frame) => {
        const [{ layout }, move] = [state, frame - span().start];
        edit(
            frame < endOf(span())
                ? trim(layout, span(), "start", move)
                : moveLayers(layout, [span()], move),
        );
    });
    const showEnd = timeField(boxes[1], (frame) =>
        edit(trim(state.layout, span(), "end", frame - endOf(span()))),
    );
    const halve = () => span().length > 1 && edit(splitAt(span(), area.selectionStart));
    const tools = [
        iconButton("split", `Split ${label.toLowerCase()}`, halve),
        iconButton("trash", `Delete ${label.toLowerCase()}`, () =>
            edit(remove(state.layout, [span()]), []),
        ),
    ];
    const focusin = () => {
        select(span());
        if (!covers(span(), state.frame)) seek(span().start);
    };
    const element = make("li", { focusin }, make("div", {}, ...boxes, ...tools), area);
    let shown = "";
    const show = (/** @type {Span} */ cue) => {
        index = cue.index;
        element.classList.toggle("selected", isSelected(cue));
        const looks = JSON.stringify([cue.start, cue.length, cue.clip.text]);
        if (looks === shown) return;
        shown = looks;
        showStart(cue.start);
        showEnd(endOf(cue));
        words.show(cue.clip.text ?? "");
    };
    return { element, show };
}

function showCues() {
    if (state.panel !== "captions") return;
    const cues = cuesOf(state.layout);
    while (rows.length > cues.length) rows.pop()?.element.remove();
    while (rows.length < cues.length) {
        rows.push(makeRow(rows.length + 1));
        find("cues").append(rows[rows.length - 1].element);
    }
    cues.forEach((cue, number) => rows[number].show(cue));
    find("save-captions").toggleAttribute("disabled", shownCues(state.layout).length === 0);
    find("add-caption").toggleAttribute("disabled", state.layout.frames === 0);
}

function saveCaptions() {
    const href = URL.createObjectURL(
        new Blob([subRip(state.layout)], { type: "application/x-subrip" }),
    );
    make("a", { href, download: `${state.project.title}.srt` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function startCaptions() {
    find("save-captions").addEventListener("click", saveCaptions);
    find("add-caption").addEventListener("click", () => {
        addCaption();
        find("cues").querySelector(".selected")?.querySelector("textarea")?.select();
    });
    watch(["layout", "selection", "panel"], showCues);
}
