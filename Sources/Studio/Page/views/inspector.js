// The settings and the effect chain of the selected clip, or of the film as a whole.
import { fitted, part, sourceEnd } from "../model/edits.js";
import { clipAt, hasPicture, isSubtitles, nameOf } from "../model/layout.js";
import { moved, read, spliced, write } from "../model/paths.js";
import { lengthInWords } from "../model/time.js";
import { setTransition } from "../session/actions.js";
import { edit, sketch } from "../session/editing.js";
import { select, selected, state, update, watch } from "../session/store.js";
import { fill, find, icon, iconButton, make } from "../ui/dom.js";
import { effectTitle } from "../ui/words.js";
import { control } from "./control.js";
import * as fields from "./fields.js";

/** @type {import("./control.js").Control[]} */
let controls = [];
/** What the controls were made for. They are kept while it holds, so that a drag can go on. */
let shape = "";
/** @type {Set<string>} */
const closed = new Set();

/** @param {string} name */
const effectInfo = (name) => state.effects.find((effect) => effect.name === name);

/**
 * @param {Parameter} parameter
 * @param {import("./control.js").Binding} binding
 */
function bound(parameter, binding) {
    controls.push(control(parameter, binding));
    return controls[controls.length - 1].element;
}

/**
 * @param {Timeline} timeline
 * @param {boolean} isFinal
 */
function change(timeline, isFinal) {
    if (isFinal) edit(timeline);
    else sketch(fitted(timeline, state.layout));
}

/**
 * A control for the value at a path in the timeline.
 * @param {Path} path
 * @param {Parameter} parameter
 * @param {boolean} [isAnimated]
 */
function controlAt(path, parameter, isAnimated) {
    return bound(parameter, {
        get: () => read(state.layout.timeline, path),
        set: (value, isFinal) => change(write(state.layout.timeline, path, value), isFinal),
        origin: isAnimated ? () => selected()?.start ?? 0 : undefined,
    });
}

/**
 * @param {Path} owner
 * @param {import("./fields.js").Field[]} list
 */
function controlsOf(owner, ...list) {
    return list.map((field) =>
        controlAt([...owner, ...field.name.split(".")], field, field.isAnimated),
    );
}

/**
 * @param {Path} path
 * @param {string} name
 * @param {boolean} isAnimated
 */
function parameters(path, name, isAnimated) {
    return (effectInfo(name)?.parameters ?? []).map((parameter) =>
        controlAt(
            [...path, "params", parameter.name],
            fields.offered(parameter, state.media),
            isAnimated && parameter.type !== "sampler2D",
        ),
    );
}

/**
 * @param {string} title
 * @param {import("../ui/dom.js").Child[]} content
 */
function section(title, ...content) {
    const heading = make("summary", {}, icon("right"), title);
    const element = make("details", { open: !closed.has(title) }, heading, ...content);
    element.addEventListener("toggle", () =>
        element.open ? closed.delete(title) : closed.add(title),
    );
    return element;
}

/** @param {Path} owner */
function chain(owner) {
    const path = [...owner, "effects"];
    /** @type {() => Effect[]} */
    const effects = () => read(state.layout.timeline, path) ?? [];
    const put = (/** @type {Effect[]} */ list) => edit(write(state.layout.timeline, path, list));
    const cards = effects().map(({ name, enabled = true }, index, { length }) => {
        const title = effectTitle(name);
        const box = make("input", { type: "checkbox", role: "switch", checked: enabled });
        box.addEventListener("change", () =>
            put(write(effects(), [index, "enabled"], box.checked)),
        );
        const move = (/** @type {string} */ way, /** @type {number} */ to) => {
            const click = () => put(moved(effects(), index, to));
            const button = iconButton(way, `Move ${title} ${way}`, click);
            button.disabled = to < 0 || to >= length;
            return button;
        };
        const remove = () => put(spliced(effects(), index, 1));
        const header = make(
            "header",
            {},
            make("label", { title: effectInfo(name)?.summary }, box, make("span", {}, title)),
            move("up", index - 1),
            move("down", index + 1),
            iconButton("close", `Remove ${title}`, remove),
        );
        return make(
            "section",
            { class: "effect", "aria-label": title },
            header,
            ...(enabled ? parameters([...path, index], name, true) : []),
        );
    });
    const click = () => {
        update({ panel: "effects" });
        find("effect-search").focus();
    };
    return section(
        "Effects",
        ...cards,
        make("button", { class: "add", click }, icon("plus"), "Add an effect"),
    );
}

/** @param {Span} span */
function transition({ index, clip }) {
    const names = state.effects.filter(({ kind }) => kind === "transition").map(({ name }) => name);
    const labels = Object.fromEntries(names.map((name) => [name, effectTitle(name)]));
    const kind = bound(fields.menu("name", "Kind", { "": "Cut", ...labels }), {
        get: () => state.layout.clips[index].clip.transition?.name,
        set: (name) =>
            setTransition(state.layout.clips[index], name ? { name: String(name) } : undefined),
    });
    const details = clip.transition && [
        ...controlsOf(["clips", index], fields.transitionLength),
        ...parameters(["clips", index, "transition"], clip.transition.name, false),
    ];
    return section("Transition in", kind, ...(details ?? []));
}

/** @param {Span} span */
function timing(span) {
    const path = [span.list, span.index];
    const latest = () => state.layout[span.list][span.index];
    const speed = () =>
        bound(fields.speed, {
            get: () => latest().clip.speed,
            set(value, isFinal) {
                // With a duration, a new speed would change which part of the source plays.
                const { clip, length } = latest();
                const ranged = clip.duration ? part(latest(), 0, length, state.layout.fps) : clip;
                change(write(state.layout.timeline, path, { ...ranged, speed: value }), isFinal);
            },
        });
    const runs = Number.isFinite(sourceEnd(span));
    const motion = runs ? [speed(), ...controlsOf(path, fields.reverse)] : [];
    return section("Timing", ...motion, ...controlsOf(path, ...fields.fades));
}

/** @param {Span} span */
function clipSections(span) {
    const { list, index, clip, media } = span;
    const [path, isLayer, isTitle] = [[list, index], list === "layers", clip.text !== undefined];
    const side = Math.min(state.film.width, state.film.height);
    const style = fields.style(Math.round(side / (isTitle ? 10 : 18)), state.media);
    const only = (/** @type {unknown} */ isWanted, /** @type {Parameter} */ field) =>
        isWanted ? [field] : [];
    const picture = [
        ...only(clip.color, fields.solid),
        ...fields.picture,
        ...only(isLayer, fields.blend),
    ];
    return [
        (isTitle || isSubtitles(span)) &&
            section("Text", ...controlsOf(path, isTitle ? fields.text : fields.encoding, ...style)),
        hasPicture(span) && chain(path),
        !isLayer && index > 0 && transition(span),
        hasPicture(span) && section("Picture", ...controlsOf(path, ...picture)),
        media?.sound &&
            section("Sound", ...controlsOf(path, ...fields.sound, ...only(isLayer, fields.duck))),
        timing(span),
    ];
}

function filmSections() {
    const fitOfAll = bound(
        { ...fields.fit, label: "Fit all clips" },
        {
            get() {
                const fits = new Set(state.layout.clips.map(({ clip }) => clip.fit ?? "contain"));
                return fits.size > 1 ? "mixed" : [...fits][0];
            },
            set(fit) {
                const { timeline } = state.layout;
                const clips = timeline.clips.map((clip) => write(clip, ["fit"], fit));
                edit({ ...timeline, clips });
            },
        },
    );
    const format = [fields.filmSize(state.layout.timeline.output.size), ...fields.film];
    return [chain(["output"]), section("Format", ...controlsOf(["output"], ...format), fitOfAll)];
}

function rebuild() {
    const [span, body] = [selected(), find("settings")];
    const focus = document.activeElement;
    const label = body.contains(focus) && focus?.getAttribute("aria-label");
    controls = [];
    fill(body, ...(span ? clipSections(span) : filmSections()));
    const again = [...body.querySelectorAll("[aria-label]")].find(
        (next) => next.ariaLabel === label,
    );
    if (again instanceof HTMLElement) again.focus();
}

/** All that decides which controls there are. */
function shapeOf() {
    const [span, { output }] = [selected(), state.layout.timeline];
    /** @type {Clip} */
    const { effects = [], transition: entry, source, text } = span?.clip ?? output;
    const links = effects.map(({ name, enabled }) => [name, enabled]);
    const own = [span?.list, span?.index, source, text === undefined, links, entry?.name];
    const known = [state.media.length, state.film.width, state.film.height, output.size];
    return JSON.stringify([own, known]);
}

function refresh() {
    const [span, { frames, fps }] = [selected(), state.layout];
    // A text box that a rebuild takes away makes its last edit, which leads here again.
    const isKept = shape === shapeOf();
    shape = shapeOf();
    if (isKept) controls.forEach((each) => each.refresh());
    else rebuild();
    find("subject").textContent = span ? nameOf(span) : "The whole film";
    find("subject-length").textContent = lengthInWords((span?.length ?? frames) / fps);
    find("clip-tab").setAttribute("aria-pressed", String(Boolean(span)));
    find("clip-tab").toggleAttribute("disabled", frames === 0 && !span);
    find("film-tab").setAttribute("aria-pressed", String(!span));
}

export function startInspector() {
    find("clip-tab").addEventListener("click", () =>
        select(selected() ?? clipAt(state.layout, state.frame)),
    );
    find("film-tab").addEventListener("click", () => select(undefined));
    watch(["effects"], () => (shape = ""));
    watch(["layout", "selection", "effects"], refresh);
    watch(["frame"], () => controls.forEach((each) => each.refresh()));
}
