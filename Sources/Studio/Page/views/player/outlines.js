// The outlines and handles that lie over the picture, as plain values. Points are fractions of the
// frame.
import { Placement, cropped, rotated } from "../../model/framing.js";
import { changedAt, valueAt } from "../../model/keyframes.js";
import { read, write } from "../../model/paths.js";
import { clamp, rounded } from "../../model/time.js";
import { frameSize, framed, reframed } from "../../session/reframing.js";
import { state } from "../../session/store.js";

/**
 * A pointer's move: from where to where, whether it is to snap, and from how far.
 * @typedef {{from: number[], to: number[], snaps: boolean, reach: number[]}} Move
 */

/**
 * @typedef {object} Handle
 * @property {string} name
 * @property {number[]} [point] With none, it is the whole picture.
 * @property {(move: Move, guides: number[]) => Timeline} follow It notes any lines it snaps to.
 */

/** @typedef {{outline: number[][], handles: Handle[]}} Figure */

const middle = [0.5, 0.5];
const corners = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
];

/** What the handles of a clip, or with none those of the film, are worked out from. */
export class Subject {
    /** @param {Span} [own] */
    constructor(own) {
        this.layout = state.layout;
        this.own = own;
        /** @type {Span} The film is like a clip that fills the frame. */
        this.span = own ? framed(own) : { ...this.layout.clips[0], clip: {}, media: undefined };
        /** @type {Path} */
        this.path = own ? [own.list, own.index] : ["output"];
        this.time = (state.frame - (own?.start ?? 0)) / this.layout.fps;
        this.placement = new Placement(this.span, this.time, frameSize());
    }

    /**
     * @param {Path} path
     * @param {Value} usual
     * @returns {any}
     */
    value(path, usual) {
        return valueAt(read(this.layout.timeline, [...this.path, ...path]) ?? usual, this.time);
    }

    /**
     * @param {Path} path
     * @param {Value} value
     */
    withValue(path, value) {
        const [{ timeline, fps }, whole] = [this.layout, [...this.path, ...path]];
        return write(timeline, whole, changedAt(read(timeline, whole), this.time, fps, value));
    }

    /** @param {Clip} keys */
    withFraming(keys) {
        return this.own ? reframed(this.layout, this.own, keys) : this.layout.timeline;
    }

    /**
     * @param {"position" | "scale" | "rotation"} key
     * @param {Value} value
     */
    withPlace(key, value) {
        const old = this.span.clip[key] ?? value;
        return this.withFraming({ [key]: changedAt(old, this.time, this.layout.fps, value) });
    }
}

/**
 * The way from one point to another, with the sides that they are fractions of.
 * @param {number[]} from
 * @param {number[]} to
 * @param {number[]} sides
 */
function polar(from, to, sides) {
    const [x, y] = sides.map((side, axis) => (to[axis] - from[axis]) * side);
    return { length: Math.hypot(x, y), degrees: (Math.atan2(y, x) * 180) / Math.PI };
}

/**
 * An angle after a move about a point, which snaps to each eighth of a turn.
 * @param {number} degrees
 * @param {number[]} pivot
 * @param {Move} move
 * @param {number[]} sides
 */
function turnedBy(degrees, pivot, { from, to, snaps }, sides) {
    const turn = polar(pivot, to, sides).degrees - polar(pivot, from, sides).degrees;
    const angle = degrees + turn - 360 * Math.round(turn / 360);
    const even = 45 * Math.round(angle / 45);
    return snaps && Math.abs(angle - even) < 3 ? even : Number(angle.toFixed(1));
}

/**
 * A clip's middle snaps to the frame's, and its edges to the frame's edges and margins.
 * @param {Subject} subject
 * @returns {Handle}
 */
function mover(subject) {
    const { placement, span } = subject;
    const points = corners.map((corner) => placement.inFrame(corner));
    /** @type {Handle["follow"]} */
    const follow = ({ from, to, snaps, reach }, guides) => {
        const asked = placement.position.map((fraction, axis) => {
            const [shift, ends] = [to[axis] - from[axis], points.map((point) => point[axis])];
            const [low, high] = [Math.min(...ends), Math.max(...ends)];
            const pairs = [
                [(low + high) / 2, 0.5],
                [low, 0],
                [high, 1],
                [low, 0.05],
                [high, 0.95],
            ];
            const near = pairs.find(([own, line]) => Math.abs(own + shift - line) < reach[axis]);
            if (!snaps || !near) return fraction + shift;
            guides[axis] = near[1];
            return fraction + near[1] - near[0];
        });
        const place = span.list === "clips" && span.media ? placement.withoutBars(asked) : asked;
        return subject.withPlace("position", place.map(rounded));
    };
    return { name: "Position", follow };
}

/**
 * @param {Subject} subject
 * @returns {Figure}
 */
export function placeFigure(subject) {
    const { placement } = subject;
    const { position, sides } = placement;
    const outline = corners.map((corner) => placement.inFrame(corner));
    /** @type {Handle["follow"]} */
    const resize = ({ from, to, snaps }) => {
        const factor =
            polar(position, to, sides).length / (polar(position, from, sides).length || 1);
        const scale = clamp(placement.scale * factor, 0.01, 100);
        return subject.withPlace("scale", snaps && Math.abs(scale - 1) < 0.02 ? 1 : rounded(scale));
    };
    /** @type {Handle["follow"]} */
    const turn = (move) =>
        subject.withPlace("rotation", turnedBy(placement.rotation, position, move, sides));
    // The handles of a clip that reaches past the frame wait at its edge.
    const inReach = (/** @type {number[]} */ point) => point.map((value) => clamp(value, 0, 1));
    const handles = [
        mover(subject),
        ...outline.map((point) => ({ name: "Scale", point: inReach(point), follow: resize })),
        { name: "Rotation", point: inReach(placement.inFrame([0.5, 0])), follow: turn },
    ];
    return { outline, handles };
}

/**
 * @param {Subject} subject
 * @returns {Figure}
 */
export function cropFigure(subject) {
    const { placement, span } = subject;
    const edges = [
        [0, 0.5],
        [0.5, 0],
        [1, 0.5],
        [0.5, 1],
    ];
    const handles = ["left", "top", "right", "bottom"].map((name, side) => ({
        name: `Crop ${name}`,
        point: placement.inFrame(edges[side]),
        follow(/** @type {Move} */ { to }) {
            const fraction = placement.inSource(to)[side % 2];
            const most = 0.98 - placement.crop[(side + 2) % 4];
            const cut = rounded(clamp(side < 2 ? fraction : 1 - fraction, 0, most));
            return subject.withFraming(
                cropped(span, write(placement.crop, [side], cut), frameSize()),
            );
        },
    }));
    const outline = corners.map((corner) => placement.inFrame(corner));
    return { outline, handles: [mover(subject), ...handles] };
}

/**
 * A point of the source, moved as the pointer is.
 * @param {Placement} placement
 * @param {number[]} point
 * @param {Move} move
 */
function shifted(placement, point, { from, to }) {
    const [start, end] = [placement.inSource(from), placement.inSource(to)];
    return point.map((fraction, axis) => rounded(fraction + end[axis] - start[axis]));
}

/**
 * @param {Subject} subject
 * @param {Path} mask
 * @returns {Figure}
 */
export function polygonFigure(subject, mask) {
    const [{ placement }, path] = [subject, [...mask, "points"]];
    /** @type {number[][]} */
    const points = subject.value(path, []);
    const outline = points.map((point) => placement.fromSource(point));
    /** @type {(moves: (index: number) => boolean) => Handle["follow"]} */
    const moving = (moves) => (move) =>
        subject.withValue(
            path,
            points.map((point, index) => (moves(index) ? shifted(placement, point, move) : point)),
        );
    const handles = outline.map((point, own) => ({
        name: `Mask point ${own + 1}`,
        point,
        follow: moving((index) => index === own),
    }));
    return { outline, handles: [{ name: "Mask", follow: moving(() => true) }, ...handles] };
}

/**
 * @param {Subject} subject
 * @param {Path} mask
 * @returns {Figure}
 */
export function shapeFigure(subject, mask) {
    const { placement } = subject;
    /** @type {number[][]} */
    const [center, size] = ["center", "size"].map((key) => subject.value([...mask, key], middle));
    const rotation = subject.value([...mask, "rotation"], 0);
    // It turns in the source's pixels, and not in fractions of its sides.
    const sides = placement.fitted.map((side, axis) => side / placement.kept[axis]);
    const at = (/** @type {number[]} */ point) => {
        const offset = point.map((fraction, axis) => (fraction - 0.5) * size[axis] * sides[axis]);
        const turned = rotated(offset, rotation);
        return placement.fromSource(
            center.map((fraction, axis) => fraction + turned[axis] / sides[axis]),
        );
    };
    const circle = Array.from({ length: 48 }, (_, step) =>
        rotated([0.5, 0], 7.5 * step).map((fraction) => fraction + 0.5),
    );
    /** @type {Handle["follow"]} */
    const resize = ({ to }) => {
        const offset = placement
            .inSource(to)
            .map((fraction, axis) => (fraction - center[axis]) * sides[axis]);
        const own = rotated(offset, -rotation).map(
            (half, axis) => Math.abs(2 * half) / sides[axis],
        );
        return subject.withValue(
            [...mask, "size"],
            own.map((fraction) => rounded(Math.max(fraction, 0.01))),
        );
    };
    /** @type {Handle[]} */
    const handles = [
        {
            name: "Mask",
            follow: (move) =>
                subject.withValue([...mask, "center"], shifted(placement, center, move)),
        },
        ...corners.map((corner) => ({ name: "Mask size", point: at(corner), follow: resize })),
        {
            name: "Rotation",
            point: at([0.5, 0]),
            follow: (move) =>
                subject.withValue(
                    [...mask, "rotation"],
                    turnedBy(rotation, at(middle), move, placement.sides),
                ),
        },
    ];
    const isRound = subject.value([...mask, "shape"], "") === "ellipse";
    return { outline: (isRound ? circle : corners).map(at), handles };
}

/**
 * A handle for each parameter of the effects that is a point of the picture.
 * @param {Subject} subject
 * @returns {Handle[]}
 */
export function pointHandles(subject) {
    /** @type {Effect[]} */
    const effects = read(subject.layout.timeline, [...subject.path, "effects"]) ?? [];
    return effects.flatMap(({ name, enabled = true }, index) => {
        const info = state.effects.find((known) => known.name === name);
        return (info?.parameters ?? [])
            .filter(({ control }) => enabled && control === "point")
            .map((parameter) => {
                const path = ["effects", index, "params", parameter.name];
                const [low, high] = parameter.range ?? [-Infinity, Infinity];
                const within = (/** @type {number} */ value) => rounded(clamp(value, low, high));
                return {
                    name: `Point ${parameter.name}`,
                    point: subject.placement.inFrame(subject.value(path, parameter.default)),
                    follow: (/** @type {Move} */ { to }) =>
                        subject.withValue(path, subject.placement.inClip(to).map(within)),
                };
            });
    });
}
