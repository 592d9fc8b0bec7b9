// A timeline's form in the page, and the size of its film.

/** @param {Mask | Mask[] | undefined} mask */
const listed = (mask) => mask && [mask].flat();

/** @param {Effect[] | undefined} effects */
function spelledOut(effects) {
    return effects?.map((effect) =>
        typeof effect === "string" ? { name: effect } : { ...effect, mask: listed(effect.mask) },
    );
}

/**
 * Gives a timeline from the server the one form that the page works with.
 * @param {Partial<Timeline>} timeline
 * @returns {Timeline}
 */
export function normalized(timeline) {
    /** @type {<Owner extends Pick<Clip, "effects" | "audioEffects">>(owner: Owner) => Owner} */
    const withEffects = (owner) => ({
        ...owner,
        effects: spelledOut(owner.effects),
        audioEffects: spelledOut(owner.audioEffects),
    });
    const whole = (/** @type {Clip} */ clip) => ({
        ...withEffects(clip),
        mask: listed(clip.mask),
        stabilize: clip.stabilize === true ? {} : clip.stabilize,
        timeline: clip.timeline && normalized(clip.timeline),
    });
    return {
        ...timeline,
        output: withEffects(timeline.output ?? {}),
        clips: (timeline.clips ?? []).map(whole),
        layers: (timeline.layers ?? []).map(whole),
    };
}

/**
 * Writes down the size and the frame rate that a film has from its first video, so that they stay
 * when clips change places.
 * @param {Timeline} timeline
 * @param {Film} film
 * @returns {Timeline}
 */
export function pinned(timeline, film) {
    const { output } = timeline;
    const size = output.size?.includes("x") ? output.size : `${film.width}x${film.height}`;
    if (size === output.size && output.fps) return timeline;
    return { ...timeline, output: { ...output, size, fps: output.fps ?? film.fps } };
}

/**
 * The size that a film's lengths in pixels refer to.
 * @param {Timeline} timeline
 * @param {Size} film
 */
export function referenceSize({ output }, { width, height }) {
    return output.referenceSize ?? `${width}x${height}`;
}

/**
 * @param {Timeline} timeline
 * @param {Size} film
 */
export function referenceSide(timeline, film) {
    return Math.min(...referenceSize(timeline, film).split("x").map(Number));
}

/**
 * The film at another size, with its titles and effects in the same proportion to it.
 * @param {Timeline} timeline
 * @param {string | undefined} size
 * @param {Size} film The size that it has.
 * @returns {Timeline}
 */
export function resized(timeline, size, film) {
    const reference = timeline.clips.length ? referenceSize(timeline, film) : undefined;
    return { ...timeline, output: { ...timeline.output, size, referenceSize: reference } };
}
