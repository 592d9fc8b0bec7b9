// Dragging the picture in the player moves the selected clip.
import { withoutBars } from "../model/framing.js";
import { changedAt, valueAt } from "../model/keyframes.js";
import { covers } from "../model/layout.js";
import { write } from "../model/paths.js";
import { rounded } from "../model/time.js";
import { selectedPicture } from "../session/actions.js";
import { edit, revert, sketch } from "../session/editing.js";
import { pause } from "../session/playback.js";
import { state, watch } from "../session/store.js";
import { drag, find } from "../ui/dom.js";

/** Pixels within which the clip snaps to the middle, and that make a press a drag. */
const [reach, slop] = [6, 3];
const picture = find("picture");

function movable() {
    const span = selectedPicture();
    return span && covers(span, state.frame) ? span : undefined;
}

/** @param {PointerEvent} press */
function begin(press) {
    if (press.button !== 0) return;
    pause();
    const span = movable();
    if (!span) return;
    const { timeline, fps } = state.layout;
    const time = (state.frame - span.start) / fps;
    const { position = [0.5, 0.5], scale = 1 } = span.clip;
    const start = /** @type {number[]} */ (valueAt(position, time));
    const sides = [picture.clientWidth, picture.clientHeight];
    let hasMoved = false;
    const follow = (/** @type {PointerEvent} */ { clientX, clientY, altKey }) => {
        const move = [clientX - press.clientX, clientY - press.clientY];
        hasMoved ||= Math.hypot(...move) >= slop;
        if (!hasMoved) return;
        const asked = move.map((pixels, axis) => {
            const share = start[axis] + pixels / sides[axis];
            const isNear = Math.abs(share - 0.5) * sides[axis] < reach;
            return isNear && state.isSnapping !== altKey ? 0.5 : share;
        });
        const place = withoutBars(asked, span, Number(valueAt(scale, time)), state.film);
        const value = changedAt(position, time, fps, place.map(rounded));
        sketch(write(timeline, [span.list, span.index, "position"], value));
    };
    drag(follow, (isKept) => (isKept ? edit() : revert()));
}

export function startReframing() {
    picture.addEventListener("pointerdown", begin);
    watch(["layout", "selection", "frame"], () =>
        picture.classList.toggle("movable", Boolean(movable())),
    );
}
