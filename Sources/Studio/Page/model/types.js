// The shapes of what the page and the server exchange. This file is for the type checker alone.

/** @typedef {number | string} Time Seconds, or a fraction such as "1001/30000". */
/** @typedef {number | number[] | number[][] | string | boolean} Value */
/** @typedef {{at: Time, value: Value, ease?: string}} Key */
/** @typedef {Value | Key[]} Animated */
/** @typedef {(string | number)[]} Path The keys that lead to a part of a timeline. */

/**
 * @typedef {object} Effect
 * @property {string} name
 * @property {Record<string, Animated>} [params]
 * @property {boolean} [enabled]
 * @property {Mask[]} [mask]
 */

/**
 * @typedef {object} Mask
 * @property {string} [shape]
 * @property {Animated} [center]
 * @property {Animated} [size]
 * @property {Animated} [rotation]
 * @property {Animated} [points]
 * @property {string} [color]
 * @property {string | {source: string, in?: Time}} [matte]
 */

/**
 * The keys of a clip that the page computes with. All others pass through edits untouched.
 * @typedef {object} Clip
 * @property {string} [id]
 * @property {string} [source]
 * @property {Timeline} [timeline]
 * @property {string} [color]
 * @property {string} [text]
 * @property {Record<string, Value | undefined>} [style]
 * @property {boolean} [adjustment]
 * @property {Time} [in]
 * @property {Time} [out]
 * @property {Time} [duration]
 * @property {Time | Key[]} [speed]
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
 * @property {Animated} [rotation]
 * @property {Animated} [opacity]
 * @property {Mask[]} [mask]
 * @property {boolean | object} [stabilize]
 * @property {Animated} [volume]
 * @property {number} [duck]
 * @property {boolean} [voice]
 * @property {Effect[]} [audioEffects]
 * @property {Time} [audioLead]
 * @property {Time} [audioTail]
 * @property {string} [encoding]
 * @property {boolean} [video]
 * @property {boolean} [audio]
 * @property {any} [metadata]
 */

/** @typedef {"vertical" | "square"} Shape */
/** @typedef {{at: Time, title: string}} Marker */

/**
 * What the studio keeps in a clip's or a timeline's metadata.
 * @typedef {object} Notes
 * @property {boolean} [isCaption]
 * @property {boolean} [isFree] Whether a layer keeps its time in the film, whatever the clips do.
 * @property {Clip} [vertical] How a clip is framed in that shape.
 * @property {Clip} [square]
 * @property {Marker[]} [markers]
 */

/**
 * @typedef {object} Output
 * @property {string} [size]
 * @property {string} [referenceSize]
 * @property {Time} [fps]
 * @property {string} [color]
 * @property {string} [background]
 * @property {Effect[]} [effects]
 * @property {Effect[]} [audioEffects]
 */

/**
 * @typedef {object} Timeline
 * @property {string} [title]
 * @property {Output} output
 * @property {Clip[]} clips
 * @property {Clip[]} layers
 * @property {Marker[]} [chapters]
 * @property {any} [metadata]
 */

/** @typedef {{start: number, end: number, text: string, bold: boolean, italic: boolean}} Cue */

/** @typedef {{code: string, file: string?, place: string?, message: string}} Fault */

/**
 * A media item. Its source, which is what a clip calls it, is known once it is ready.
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
 * @property {Layout} [layout] Only a nested film has one.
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

/** @typedef {{width: number, height: number}} Size */
/** @typedef {Size & {fps: Time}} Film What `output` comes to. */

/**
 * The progress of rendering ahead, which holds for one revision of the project.
 * @typedef {object} Ahead
 * @property {number} revision
 * @property {"none" | "running" | "paused" | "done" | "full" | "failed"} state
 * @property {string} [preset]
 * @property {number[][]} [ready] Runs of frames, each as its first and the one after its last.
 * @property {Fault} [error]
 */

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
 * @property {string?} [control]
 * @property {string} [unit]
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

/**
 * A frame of the preview.
 * @typedef {object} Picture
 * @property {ImageBitmap} bitmap
 * @property {number} frame
 * @property {number} seconds What its passes took.
 * @property {boolean} isApproximate Whether an effect's feedback has been warmed up only briefly.
 */

/** @typedef {{list: "clips" | "layers", index: number}} Place */
/** @typedef {"start" | "end"} Edge */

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
