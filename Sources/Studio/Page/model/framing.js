// Where a clip's picture lies in the frame, by the rules of docs/timeline.md. Points are pairs of
// fractions: of the frame, of the clip, or of its source before the crop.
import { mapValues, valueAt } from "./keyframes.js";
import { clamp, rounded } from "./time.js";

const middle = [0.5, 0.5];
const uncropped = [0, 0, 0, 0];

/**
 * A clip's width and height in the frame's pixels, at a scale of 1.
 * @param {Span} span
 * @param {Size} frame
 */
function fittedSize({ clip, media }, frame) {
    if (clip.fit === "stretch") return [frame.width, frame.height];
    const [left, top, right, bottom] = clip.crop ?? uncropped;
    const width = (media?.width || frame.width) * (1 - left - right);
    const height = (media?.height || frame.height) * (1 - top - bottom);
    const ratios = [frame.width / width, frame.height / height];
    const ratio = clip.fit === "cover" ? Math.max(...ratios) : Math.min(...ratios);
    return [width * ratio, height * ratio];
}

/**
 * @param {number[]} point
 * @param {number} degrees Clockwise.
 */
export function rotated([x, y], degrees) {
    const [cos, sin] = [Math.cos, Math.sin].map((of) => of((degrees * Math.PI) / 180));
    return [cos * x - sin * y, sin * x + cos * y];
}

/** A clip in the frame at one moment. */
export class Placement {
    /**
     * @param {Span} span
     * @param {number} time Seconds from its start.
     * @param {Size} frame
     */
    constructor(span, time, frame) {
        const { position = middle, scale = 1, rotation = 0, anchor, crop } = span.clip;
        this.position = /** @type {number[]} */ (valueAt(position, time));
        this.scale = Number(valueAt(scale, time));
        this.rotation = Number(valueAt(rotation, time));
        this.anchor = anchor ?? middle;
        this.crop = crop ?? uncropped;
        this.sides = [frame.width, frame.height];
        this.fitted = fittedSize(span, frame);
        this.size = this.fitted.map((side) => side * this.scale);
        this.kept = [0, 1].map((axis) => 1 - this.crop[axis] - this.crop[axis + 2]);
    }

    /** @param {number[]} point Of the clip. */
    inFrame(point) {
        const offset = point.map((value, axis) => (value - this.anchor[axis]) * this.size[axis]);
        return rotated(offset, this.rotation).map(
            (pixels, axis) => this.position[axis] + pixels / this.sides[axis],
        );
    }

    /** @param {number[]} point Of the frame. */
    inClip(point) {
        const offset = point.map((value, axis) => (value - this.position[axis]) * this.sides[axis]);
        return rotated(offset, -this.rotation).map(
            (pixels, axis) => this.anchor[axis] + pixels / (this.size[axis] || 1),
        );
    }

    /** @param {number[]} point Of the source. */
    fromSource(point) {
        return this.inFrame(
            point.map((value, axis) => (value - this.crop[axis]) / this.kept[axis]),
        );
    }

    /** @param {number[]} point Of the frame. */
    inSource(point) {
        return this.inClip(point).map((value, axis) => this.crop[axis] + value * this.kept[axis]);
    }

    /** Its sides at a scale of 1, as fractions of the frame's. They swap with each quarter turn. */
    get extents() {
        const isOnSide = Math.round(this.rotation / 90) % 2 !== 0;
        return this.sides.map((side, axis) => this.fitted[isOnSide ? 1 - axis : axis] / side);
    }

    /**
     * The nearest position at which it still fills the frame, along each axis that it can.
     * @param {number[]} position
     */
    withoutBars(position) {
        const centre = this.inFrame(middle);
        return this.extents.map((unscaled, axis) => {
            const [extent, offset] = [unscaled * this.scale, centre[axis] - this.position[axis]];
            // Rounding leaves a clip of the film's own shape a little short of filling it.
            if (extent < 0.995) return position[axis];
            const room = Math.max(extent - 1, 0) / 2;
            return clamp(position[axis] + offset, 0.5 - room, 0.5 + room) - offset;
        });
    }
}

/**
 * The keys for a quarter turn clockwise, after which a clip fits the frame as it did before.
 * @param {Span} span
 * @param {Size} frame
 * @returns {Clip}
 */
export function turned(span, frame) {
    const { clip } = span;
    const rotation = mapValues(clip.rotation ?? 0, (degrees) => Number(degrees) + 90);
    const [before, after] = [clip, { ...clip, rotation }].map((own) => {
        const { extents } = new Placement({ ...span, clip: own }, 0, frame);
        return clip.fit === "cover" ? Math.min(...extents) : Math.max(...extents);
    });
    return {
        rotation: typeof rotation === "number" ? rotation % 360 : rotation,
        scale: mapValues(clip.scale ?? 1, (scale) => rounded((Number(scale) * before) / after)),
    };
}

/**
 * The keys for another crop. The engine fits what is left anew, and these undo that, so that the
 * rest of the picture stays where it was.
 * @param {Span} span
 * @param {number[]} crop
 * @param {Size} frame
 * @returns {Clip}
 */
export function cropped(span, crop, frame) {
    const { clip } = span;
    const [old, next] = [clip, { ...clip, crop }].map(
        (own) => new Placement({ ...span, clip: own }, 0, frame),
    );
    const factor = (old.fitted[0] / old.kept[0]) * (next.kept[0] / next.fitted[0]);
    const anchor = old.anchor.map((fraction, axis) =>
        rounded((old.crop[axis] + fraction * old.kept[axis] - crop[axis]) / next.kept[axis]),
    );
    const scale = mapValues(clip.scale ?? 1, (value) => rounded(Number(value) * factor));
    return clip.fit === "stretch" ? { crop } : { crop, anchor, scale };
}
