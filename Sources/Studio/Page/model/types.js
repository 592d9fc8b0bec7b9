// The shapes of what the page and the server exchange. This file is for the type checker alone.

/** @typedef {number | string} Time Seconds, or a fraction such as "1001/30000". */
/** @typedef {number | number[] | string | boolean} Value */
/** @typedef {{at: Time, value: Value, ease?: string}} Key */
/** @typedef {Value | Key[]} Animated */
/** @typedef {(string | number)[]} Path The keys that lead to a part of a timeline. */

/** @typedef {{name: string, params?: Record<string, Animated>, enabled?: boolean}} Effect */

/**
 * The keys of a clip that the page computes with. All others pass through edits untouched.
 * @typedef {object} Clip
 * @property {string} [id]
 * @property {string} [source]
 * @property {Timeline} [timeline]
 * @property {string} [color]
 * @property {string} [text]
 * @property {object} [style]
 * @property {Time} [in]
 * @property {Time} [out]
 * @property {Time} [duration]
 * @property {Time} [speed]
 * @property {boolean} [reverse]
 * @property {boolean} [loop]
 * @property {Time} [at]
 * @property {string} [attach]
 * @property {Effect & {duration: Time}} [transition]
 * @property {Effect[]} [effects]
 * @property {Time} [fadeIn]
 * @property {Time} [fadeOut]
 * @property {number[]} [crop]
 * @property {string} [fit]
 * @property {number[]} [anchor]
 * @property {Animated} [scale]
 * @property {Animated} [position]
 * @property {number} [duck]
 * @property {boolean} [video]
 * @property {boolean} [audio]
 */

/**
 * @typedef {object} Timeline
 * @property {string} [title]
 * @property {{size?: string, fps?: Time, effects?: Effect[]}} output
 * @property {Clip[]} clips
 * @property {Clip[]} layers
 */

/** @typedef {{code: string, file: string?, place: string?, message: string}} Fault */

/**
 * A file of the project. Its source, which is what a clip calls it, is known once it is ready.
 * @typedef {object} Media
 * @property {string} id
 * @property {string} name
 * @property {string} state
 * @property {Fault?} error
 * @property {string} source
 * @property {string?} kind
 * @property {number?} duration
 * @property {number?} width
 * @property {number?} height
 * @property {boolean} sound
 * @property {boolean} missing
 */

/**
 * @typedef {object} Project
 * @property {string} id
 * @property {string} title
 * @property {string} modified
 * @property {number} revision
 * @property {number} clips
 */

/** @typedef {Project & {canUndo: boolean, canRedo: boolean}} OpenProject */

/** @typedef {{width: number, height: number, fps: Time}} Film What `output` comes to. */

/**
 * @typedef {object} Parameter
 * @property {string} name
 * @property {string} type
 * @property {Value} default
 * @property {string} [label]
 * @property {string} [summary]
 * @property {[number, number]} [range]
 * @property {boolean} [pixels]
 * @property {boolean} [color]
 * @property {string[]} [choices]
 * @property {Record<string, string>} [labels] What to call its choices.
 */

/**
 * @typedef {object} EffectInfo
 * @property {string} name
 * @property {string} kind
 * @property {string} summary
 * @property {string?} file
 * @property {Parameter[]} parameters
 * @property {Effect["params"]} [example]
 */

/** @typedef {{list: "clips" | "layers", index: number}} Place */

/**
 * In frames of the film. `overlap` is what a clip's transition takes.
 * @typedef {{start: number, length: number, overlap: number}} Extent
 */

/**
 * A clip with its place in the film.
 * @typedef {Place & Extent & {clip: Clip, media?: Media}} Span
 */

/**
 * What a layout depends on besides its timeline. The media are found by their sources.
 * @typedef {{fps: number, media: Map<string | undefined, Media>}} Basis
 */

/** @typedef {Basis & {timeline: Timeline, frames: number, clips: Span[], layers: Span[]}} Layout */
