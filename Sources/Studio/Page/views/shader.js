// The shader editor. What is typed is compiled by the engine, and tried on the current clip.
import { write } from "../model/paths.js";
import { addEffect, loadEffects, setTransition } from "../session/actions.js";
import { call, request } from "../session/api.js";
import { recall, remember } from "../session/memory.js";
import { seek, showFilm } from "../session/playback.js";
import { select, state, update, watch } from "../session/store.js";
import { trialSpan } from "../session/trial.js";
import { agrees, notify } from "../ui/dialogs.js";
import { fill, find, icon, make, whenQuiet } from "../ui/dom.js";
import { capitalized } from "../ui/words.js";
import { control } from "./controls/control.js";
import { fieldsFor } from "./controls/fields.js";

const starters = {
    color: "Colour effect",
    effect: "Effect that reads anywhere",
    multipass: "Effect with several passes",
    feedback: "Effect that remembers earlier frames",
    sound: "Effect that follows the sound",
    transition: "Transition",
};
const nameField = find("shader-name", HTMLInputElement);
const menu = find("shader-open", HTMLSelectElement);

const draftName = `shader ${state.project.id}`;

/** @type {CodeMirror.Editor | undefined} */
let editor;
/** The text as it was opened or last saved. */
let savedText = "";
/** @type {EffectInfo | undefined} The last text that compiled. */
let compiled;
/** @type {EffectInfo | undefined} */
let timed;
/** @type {Record<string, Animated>} */
let params = {};
/** @type {CodeMirror.LineWidget | undefined} */
let errorWidget;

const isUnsaved = () => Boolean(editor && editor.getValue() !== savedText);

/** What "Face Blur" is called in a timeline: face-blur. */
const effectName = () =>
    (
        nameField.value
            .normalize()
            .toLowerCase()
            .match(/[\p{L}\p{N}_]+/gu) ?? []
    ).join("-");

/** The browser keeps what is in the editor, through a reload or a restart. */
function keepDraft() {
    remember(draftName, { text: editor?.getValue(), name: nameField.value, savedText });
}

/** @param {string} name */
function loadScript(name) {
    return new Promise((resolve) =>
        document.head.append(make("script", { src: `codemirror/${name}`, load: resolve })),
    );
}

/** CodeMirror is larger than all the rest of the page, so it is read when it is first needed. */
async function createEditor() {
    await loadScript("codemirror.js");
    await Promise.all(["clike.js", "matchbrackets.js", "comment.js"].map(loadScript));
    const options = {
        mode: "x-shader/x-fragment",
        theme: "halation",
        lineNumbers: true,
        lineWrapping: true,
        indentUnit: 4,
        matchBrackets: true,
        screenReaderLabel: "Shader source",
        extraKeys: {
            Tab: "indentMore",
            "Shift-Tab": "indentLess",
            "Ctrl-/": "toggleComment",
            "Ctrl-S": () => find("shader-form", HTMLFormElement).requestSubmit(),
            Esc: () => find("shader-save").focus(),
        },
    };
    editor = CodeMirror(find("code"), options);
    editor.on("changes", whenQuiet(200, compile));
    editor.on("changes", keepDraft);
    const draft = recall(draftName);
    if (draft) load(draft);
    else await open("starter:color");
}

/** @param {{text: string, name: string, savedText: string}} draft */
function load(draft) {
    [savedText, nameField.value, params, compiled] = [draft.savedText, draft.name, {}, undefined];
    editor?.setValue(draft.text);
    editor?.clearHistory();
}

/** @param {string} choice */
async function open(choice) {
    const [origin, name] = choice.split(/:(.*)/);
    const folder = origin === "starter" ? "starters" : "effects";
    const response = await request("GET", `${folder}/${encodeURIComponent(name)}`);
    const text = await response.text();
    load({ text, name: { starter: "", own: name }[origin] ?? `my-${name}`, savedText: text });
}

/** @param {Fault} [error] */
function showError(error) {
    errorWidget?.clear();
    editor?.eachLine((line) => void editor?.removeLineClass(line, "background", "faulty"));
    const line = Number(error?.place);
    const words = (line ? `Line ${line}: ` : "") + capitalized(error?.message ?? "Compiled");
    const label = make("span", { title: words }, words);
    fill(find("shader-status"), icon(error ? "warning" : "check"), label);
    find("shader-status").classList.toggle("error", Boolean(error));
    find("shader-save").toggleAttribute("disabled", Boolean(error));
    if (!error || !editor || !line) return;
    const index = Math.min(line, editor.lineCount()) - 1;
    editor.addLineClass(index, "background", "faulty");
    errorWidget = editor.addLineWidget(index, make("div", { class: "complaint" }, error.message));
}

function tryOut() {
    const shown = state.panel === "shader" ? compiled : undefined;
    update({
        trial: shown && { name: shown.name, kind: shown.kind, params, savedAs: effectName() },
    });
}

/** @param {EffectInfo} effect */
function showParameters({ parameters }) {
    const rows = parameters
        .flatMap((own) => fieldsFor(own, state.media))
        .map((parameter) => {
            const row = control(parameter, {
                get: () => params[parameter.name],
                set(value) {
                    params = write(params, [parameter.name], value);
                    row.refresh();
                    tryOut();
                },
            });
            return row.element;
        });
    fill(find("shader-parameters"), ...rows);
}

/** Text that does not compile leaves the last good picture in the player. */
async function compile() {
    if (!editor || !state.isOnline) return;
    const text = editor.getValue();
    /** @type {{effect?: EffectInfo, error?: Fault}} */
    const { effect, error } = await call("POST", "drafts", {}, text);
    if (text !== editor.getValue()) return;
    showError(error);
    if (!effect) return;
    const before = compiled;
    const isKept = (/** @type {Parameter} */ parameter) =>
        before?.parameters.some((old) => JSON.stringify(old) === JSON.stringify(parameter));
    const kept = effect.parameters.filter(isKept).map(({ name }) => name);
    params = Object.fromEntries(Object.entries(params).filter(([name]) => kept.includes(name)));
    compiled = effect;
    showParameters(effect);
    tryOut();
    if (effect.kind === "transition" && before?.kind !== "transition") goToTransition();
}

function goToTransition() {
    const span = trialSpan();
    if (!span) return notify("A transition shows between two clips. Add or split one to see it.");
    const added = Math.min(state.layout.fps, span.length / 2);
    seek(span.start + (span.overlap || -added) / 2);
}

/** @param {SubmitEvent} event */
async function save(event) {
    event.preventDefault();
    const [name, text] = [effectName(), editor?.getValue() ?? ""];
    if (!name) return notify("Name the effect with some letters or digits.", { isError: true });
    await loadEffects();
    const known = state.effects.find((effect) => effect.name === name && effect.kind !== "sound");
    const consequence = known?.file
        ? "Your earlier version is lost, and every film that uses it changes."
        : "Yours then stands in for the built-in one, in every film that uses it.";
    if (known && !(await agrees(`Replace “${name}”?`, consequence, "Replace"))) return;
    const path = `effects/${encodeURIComponent(name)}`;
    const saved = await call("PUT", path, { replace: Boolean(known) }, text);
    savedText = text;
    keepDraft();
    await loadEffects();
    tryOut();
    showFilm();
    const action = () => {
        const span = trialSpan();
        update({ panel: "effects" });
        if (saved.kind === "transition") return span && setTransition(span, { name, params });
        if (span?.clip.effects?.some((effect) => effect.name === name)) return;
        select(span);
        addEffect({ name, params });
    };
    notify(`“${name}” is now among your effects.`, { label: "Use it here", action });
}

function listChoices() {
    /** @type {(label: string, origin: string, names: [string, string][]) => HTMLElement | false} */
    const group = (label, origin, names) =>
        names.length > 0 &&
        make(
            "optgroup",
            { label },
            ...names.map(([name, words]) => make("option", { value: `${origin}:${name}` }, words)),
        );
    /** @type {(isOwn: boolean) => [string, string][]} */
    const named = (isOwn) =>
        state.effects
            .filter(({ kind }) => kind !== "sound")
            .filter(({ name, file }) => !name.includes("/") && Boolean(file) === isOwn)
            .map(({ name }) => [name, name]);
    fill(
        menu,
        make("option", { value: "", hidden: true }, "Open…"),
        group("New", "starter", Object.entries(starters)),
        group("Your own", "own", named(true)),
        group("Built in", "built-in", named(false)),
    );
}

async function choose() {
    const choice = menu.value;
    menu.value = "";
    const warning = "The shader in the editor has changes that are not saved.";
    if (isUnsaved() && !(await agrees("Discard your changes?", warning, "Discard"))) return;
    await open(choice);
}

function showCost() {
    if (state.panel !== "shader" || !state.picture) return;
    // The first frame with new code also pays for compiling it, so a second one is timed.
    if (timed !== compiled && !state.rate) {
        timed = compiled;
        return seek(state.frame);
    }
    const { seconds, bitmap } = state.picture;
    const cost = `${(seconds * 1000).toFixed(1)} ms a frame`;
    find("shader-cost").textContent = `${cost} at ${bitmap.width} × ${bitmap.height}`;
}

export function startShader() {
    menu.addEventListener("change", choose);
    find("shader-form").addEventListener("submit", save);
    nameField.addEventListener("input", keepDraft);
    nameField.addEventListener("change", tryOut);
    // A server that has been restarted has none of the last one's drafts.
    watch(["isOnline"], () => {
        if (state.isOnline) return compile();
        compiled = undefined;
        tryOut();
    });
    watch(["effects"], listChoices);
    watch(["picture"], showCost);
    /** @type {Promise<void> | undefined} */
    let creation;
    watch(["panel"], async () => {
        tryOut();
        if (state.panel !== "shader") return;
        await (creation ??= createEditor());
        editor?.refresh();
    });
}
