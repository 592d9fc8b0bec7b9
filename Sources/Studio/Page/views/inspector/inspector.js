// The settings of the selected clip, or of the film as a whole.
import { isKeyed } from "../../model/keyframes.js";
import { clipAt, nameOf } from "../../model/layout.js";
import { markersOf } from "../../model/markers.js";
import { isFrozen } from "../../model/speed.js";
import { lengthInWords } from "../../model/time.js";
import { select, selected, state, watch } from "../../session/store.js";
import { fill, find } from "../../ui/dom.js";
import { clipSections } from "./clip.js";
import { filmSections } from "./film.js";
import { controls } from "./form.js";

/** What the controls were made for. They are kept while it holds, so that a drag can go on. */
let signature = "";
/** The clip that they were made for, and the titles of its cards. */
let listed = { subject: "", titles: /** @type {(string | null)[]} */ ([]) };

/** Scrolls to an effect or a mask that the same clip did not have a moment ago. */
function revealNewCard() {
    const [body, before] = [find("settings"), listed];
    const cards = [...body.querySelectorAll(".effect")];
    const titles = cards.map((card) => card.getAttribute("aria-label"));
    listed = { subject: JSON.stringify([state.nest, state.selection]), titles };
    if (listed.subject !== before.subject || titles.length !== before.titles.length + 1) return;
    const added = cards[titles.findIndex((title, index) => title !== before.titles[index])];
    const [own, view] = [added, body].map((each) => each.getBoundingClientRect());
    body.scrollTop += Math.min(Math.max(own.bottom - view.bottom, 0), own.top - view.top);
}

function rebuild() {
    const [span, body, focus] = [selected(), find("settings"), document.activeElement];
    const nameFor = (/** @type {Element} */ own) => own.ariaLabel ?? own.textContent;
    const name = focus && body.contains(focus) && nameFor(focus);
    // A box that was taken away with the focus would make its last edit in the middle of that.
    if (name !== false && focus instanceof HTMLElement) focus.blur();
    controls.length = 0;
    fill(body, ...(span ? clipSections(span) : filmSections()));
    refreshControls();
    revealNewCard();
    if (name === false) return;
    const again = [...body.querySelectorAll("button, input, select, textarea")].find(
        (next) => nameFor(next) === name,
    );
    // Keys must not pass to the timeline when a control goes.
    (again instanceof HTMLElement ? again : body).focus({ preventScroll: true });
}

function refreshControls() {
    for (const each of controls) each.refresh();
}

/** All that decides which controls there are. */
function signatureOf() {
    const [span, { timeline, layers }] = [selected(), state.layout];
    /** @type {Clip} */
    const clip = span?.clip ?? timeline.output;
    const file = (/** @type {any} */ value) => value?.source ?? (/\//.test(value) && value);
    const masks = (/** @type {Mask[]} */ list = []) =>
        list.map((mask) => [
            mask.shape,
            Boolean(mask.points),
            Boolean(mask.color),
            file(mask.matte),
        ]);
    const links = (/** @type {Effect[]} */ list = []) =>
        list.map(({ name, enabled, mask, params = {} }) => [
            name,
            enabled,
            masks(mask),
            Object.values(params).map(file).filter(Boolean),
        ]);
    const { source, text, color, loop, video, stabilize, style, adjustment, transition } = clip;
    const flags = [
        text === undefined,
        color && span,
        loop,
        video === false,
        stabilize,
        adjustment,
        clip.timeline,
        isKeyed(clip.speed),
        isFrozen(clip),
        style?.box && text === undefined,
    ];
    return JSON.stringify([
        [span?.list, span?.index, source, transition?.name, flags.map(Boolean)],
        [links(clip.effects), links(clip.audioEffects), masks(clip.mask)],
        [state.media.length, layers.length, state.film, state.shape, timeline.output.size],
        [state.nest, !span && markersOf(timeline).length],
    ]);
}

function refresh() {
    const [span, { frames, fps }, { length: count }] = [selected(), state.layout, state.selection];
    const isKept = signature === signatureOf();
    signature = signatureOf();
    if (isKept) refreshControls();
    else rebuild();
    const others = count > 1 ? ` and ${count - 1} more` : "";
    find("subject").textContent = span ? nameOf(span) + others : "The whole film";
    find("subject-length").textContent = lengthInWords((span?.length ?? frames) / fps);
    find("clip-tab").setAttribute("aria-pressed", String(Boolean(span)));
    find("clip-tab").toggleAttribute("disabled", frames === 0 && !span);
    find("film-tab").setAttribute("aria-pressed", String(!span));
}

export function startInspector() {
    find("clip-tab").addEventListener("click", () =>
        select(selected() ?? clipAt(state.layout, state.frame)),
    );
    find("film-tab").addEventListener("click", () => select());
    watch(["effects"], () => (signature = ""));
    watch(["layout", "selection", "effects", "shape", "handles"], refresh);
    // An edit that moves the playhead has new controls made first.
    watch(["frame"], refreshControls);
}
