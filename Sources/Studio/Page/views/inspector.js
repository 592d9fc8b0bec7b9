// The settings and the effect chain of the selected clip, or of the film as a whole.
import { fitted, part, sourceEnd } from "../model/edits.js";
import { clipAt, hasPicture, isSubtitles, nameOf } from "../model/layout.js";
import { moved, read, spliced, write } from "../model/paths.js";
import { lengthInWords } from "../model/time.js";
import { effectInfo, setTransition } from "../session/actions.js";
import { edit, sketch } from "../session/editing.js";
import { select, selected, state, update, watch } from "../session/store.js";
import { fill, find, icon, iconButton, make } from "../ui/dom.js";
import { control } from "./control.js";
import { effectTitle } from "./effects.js";
import * as settings from "./settings.js";

/** @type {import("./control.js").Control[]} */
let controls = [];
/** What the controls were made for. They are kept while it holds, so that a drag can go on. */
let shape = "";
/** @type {Set<string>} */
const closed = new Set();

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
 * @param {import("./settings.js").Field[]} list
 */
function fields(owner, ...list) {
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
            settings.offered(parameter, state.media),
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
        const up = iconButton("up", `Move ${title} up`, () =>
            put(moved(effects(), index, index - 1)),
        );
        const down = iconButton("down", `Move ${title} down`, () =>
            put(moved(effects(), index, index + 1)),
        );
        [up.disabled, down.disabled] = [index === 0, index === length - 1];
        const remove = iconButton("close", `Remove ${title}`, () =>
            put(spliced(effects(), index, 1)),
        );
        const label = make(
            "label",
            { title: effectInfo(name)?.summary },
            box,
            make("span", {}, title),
        );
        return make(
            "section",
            { class: "effect", "aria-label": title },
            make("header", {}, label, up, down, remove),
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
    const kind = bound(settings.menu("name", "Kind", { "": "Cut", ...labels }), {
        get: () => state.layout.clips[index].clip.transition?.name,
        set: (name) => setTransition(state.layout.clips[index], String(name ?? "")),
    });
    const details = clip.transition && [
        ...fields(["clips", index], settings.transitionLength),
        ...parameters(["clips", index, "transition"], clip.transition.name, false),
    ];
    return section("Transition in", kind, ...(details ?? []));
}

/** @param {Span} span */
function timing(span) {
    const path = [span.list, span.index];
    const latest = () => state.layout[span.list][span.index];
    const speed = () =>
        bound(settings.speed, {
            get: () => latest().clip.speed,
            set(value, isFinal) {
                // With a duration, a new speed would change which part of the source plays.
                const { clip, length } = latest();
                const ranged = clip.duration ? part(latest(), 0, length, state.layout.fps) : clip;
                change(write(state.layout.timeline, path, { ...ranged, speed: value }), isFinal);
            },
        });
    const runs = Number.isFinite(sourceEnd(span));
    const motion = runs ? [speed(), ...fields(path, settings.reverse)] : [];
    return section("Timing", ...motion, ...fields(path, ...settings.fades));
}

/** @param {Span} span */
function clipSections(span) {
    const { list, index, clip, media } = span;
    const [path, isLayer, isTitle] = [[list, index], list === "layers", clip.text !== undefined];
    const style = settings.style(
        Math.round(Math.min(...state.film.size) / (isTitle ? 10 : 18)),
        state.media,
    );
    const only = (/** @type {unknown} */ isWanted, /** @type {Parameter} */ field) =>
        isWanted ? [field] : [];
    const picture = [
        ...only(clip.color, settings.solid),
        ...settings.picture,
        ...only(isLayer, settings.blend),
    ];
    return [
        (isTitle || isSubtitles(span)) &&
            section("Text", ...fields(path, ...only(isTitle, settings.text), ...style)),
        hasPicture(span) && chain(path),
        !isLayer && index > 0 && transition(span),
        hasPicture(span) && section("Picture", ...fields(path, ...picture)),
        media?.sound &&
            section("Sound", ...fields(path, ...settings.sound, ...only(isLayer, settings.duck))),
        timing(span),
    ];
}

function rebuild() {
    const [span, body] = [selected(), find("settings")];
    const focus = document.activeElement;
    const label = body.contains(focus) && focus?.getAttribute("aria-label");
    controls = [];
    const film = () => [
        chain(["output"]),
        section("Format", ...fields(["output"], ...settings.film)),
    ];
    fill(body, ...(span ? clipSections(span) : film()));
    const again = [...body.querySelectorAll("[aria-label]")].find(
        (next) => next.ariaLabel === label,
    );
    if (again instanceof HTMLElement) again.focus();
}

function refresh() {
    const [span, { timeline, frames, fps }] = [selected(), state.layout];
    const {
        effects = [],
        transition: entry,
        source,
    } = span?.clip ?? /** @type {Clip} */ (timeline.output);
    const links = effects.map(({ name, enabled }) => [name, enabled]);
    const known = [state.effects.length, state.media.length, state.film.size];
    const latest = JSON.stringify([
        span?.list,
        span?.index,
        source,
        span?.clip.text === undefined,
        links,
        entry?.name,
        known,
    ]);
    if (latest === shape) controls.forEach((each) => each.refresh());
    else rebuild();
    shape = latest;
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
    watch(["layout", "selection", "effects"], refresh);
    watch(["frame"], () => controls.forEach((each) => each.refresh()));
}
