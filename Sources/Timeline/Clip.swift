import FoundationEssentials
import HalationCore
import HalationJSON

/// One piece of a film: a stretch of a source or of another film, a plain colour, or a title.
public struct Clip: Hashable, Sendable {
    /// A name that layers can attach to.
    public var id: String?
    /// The video, still, sound, subtitle or timeline file. A clip has one of `source`, `timeline`,
    /// `color` and `text`.
    public var source: URL?
    /// A film that plays as this clip. With no size, frame rate or folder, it has its parent's.
    public var timeline: Timeline? {
        get { nested.first }
        set { nested = newValue.map { [$0] } ?? [] }
    }
    /// At most one. An array holds it on the heap, which keeps a clip small.
    private var nested: [Timeline] = []
    /// A colour that fills the frame.
    public var color: Color?
    /// Whether it is a layer with no picture, whose effects run on all that lies below it.
    public var adjustment = false
    /// Whether subtitles are drawn on the picture. Otherwise they are a track of the output.
    public var burn = true
    /// The language of such a track by ISO 639-2, such as `fra`.
    public var language: String?
    /// A title's words.
    public var text: String?
    /// How a title or plain subtitles look.
    public var style: TextStyle {
        get { typography }
        set {
            let encoding = encoding
            typography = newValue
            typography.encoding = encoding
        }
    }
    /// The code page of a subtitle file, such as `windows-1252`. Nil means Unicode.
    public var encoding: String? {
        get { typography.encoding }
        set { typography.encoding = newValue }
    }
    /// `style` and `encoding`, which the text renderer takes as one value.
    private var typography = TextStyle()
    package var styleMetadata: JSON?

    /// The source time at which the clip starts.
    public var `in`: Time = 0
    /// Set while `in` counts from something other than the source's time 0.
    var origin: MediaOrigin?
    /// The source time at which it ends. Nil means the source's end.
    public var out: Time?
    /// The source's timecodes that stand for `in` and `out`, until it is probed or they are set.
    var timecodes = Timecodes()
    /// Its length on the timeline, instead of `out`.
    public var duration: Time?
    /// Source seconds per timeline second, from 0.1 to 16. Zero freezes the frame at `in`.
    public var speed: Rational = 1
    /// A speed ramp, in place of `speed`. The source time is its integral.
    public var speedKeyframes: [Keyframe<Double>] = []
    /// How frames are made between those of its source.
    public var retime = Retiming.nearest
    /// Whether it plays backwards.
    public var reverse = false
    /// Whether it starts again when it ends, for as long as it lasts.
    public var loop = false
    /// A layer's start: from the film's start, from its end if negative, or from `attach`.
    public var at: Time = 0
    /// The `id` of the main clip from whose start a layer's `at` counts.
    public var attach: String?
    /// How a main clip takes over from the one before it.
    public var transition: Transition?

    /// How the picture is sized to the frame.
    public var fit = Fit.contain
    /// A factor on the fitted size.
    public var scale: Animated<Double> = 1
    /// Where `anchor` goes, as a fraction of the frame from its top left.
    public var position = Animated(SIMD2(0.5, 0.5))
    /// The point that is placed and turned about, as a fraction of the clip.
    public var anchor = SIMD2(0.5, 0.5)
    /// The rotation about `anchor`, in degrees clockwise.
    public var rotation: Animated<Double> = 0
    /// The fractions to cut off the source's left, top, right and bottom.
    public var crop = SIMD4<Double>.zero
    /// From 0, transparent, to 1, opaque.
    public var opacity: Animated<Double> = 1
    /// A layer's blend mode: how it mixes with what is under it.
    public var blend = Blend.normal
    /// The effects, in the order in which they run.
    public var effects: [Effect] = []
    /// The masks that it shows within. With none, it shows everywhere.
    public var mask: [Mask] = []
    /// How camera shake is removed. Nil means that it is not stabilised.
    public var stabilize: Stabilization?
    /// A `.cube` file that takes the source's own RGB to BT.709, for camera log.
    public var inputLut: URL?
    /// Overrides for the source's colour tags.
    public var sourceColor = SourceColor()

    /// How long picture and sound take to fade in.
    public var fadeIn: Time = 0
    /// How long picture and sound take to fade out.
    public var fadeOut: Time = 0
    /// A linear gain on its sound, where 1 leaves it as it is.
    public var volume: Animated<Double> = 1
    /// How many decibels a layer is lowered by while the main clips or a voice sound.
    public var duck: Double = 0
    /// Whether the source's picture is used.
    public var video = true
    /// Whether the source's sound is used.
    public var audio = true
    /// Which sound track plays, from 0. Nil means the source's default.
    public var audioTrack: Int?
    /// The source's channels that play, from 0, counted across its tracks. One alone is mono.
    public var channels: [Int]?
    /// The stereo position, from -1 for the left to 1 for the right.
    public var pan: Animated<Double> = 0
    /// The sound effects, in the order in which they run.
    public var audioEffects: [Effect] = []
    /// Whether other layers duck under this one, as they do under the main clips.
    public var voice = false
    /// How long before its picture a main clip's sound starts: a J-cut.
    public var audioLead: Time = 0
    /// How long after its picture a main clip's sound goes on: an L-cut.
    public var audioTail: Time = 0
    package var metadata: JSON?

    /// A stretch of a media file.
    public init(source: URL, in start: Time = 0, out: Time? = nil, effects: [Effect] = []) {
        self.source = source
        self.in = start
        self.out = out
        self.effects = effects
    }

    /// A whole film.
    public init(timeline: Timeline) {
        self.timeline = timeline
    }

    /// A plain colour.
    public init(color: Color, duration: Time? = nil) {
        self.color = color
        self.duration = duration
    }

    /// A title.
    public init(text: String, duration: Time? = nil) {
        self.text = text
        self.duration = duration
    }

    /// An adjustment layer.
    public init(adjusting effects: [Effect]) {
        (adjustment, self.effects) = (true, effects)
    }

    package init() {}
}

/// How a picture is sized to a frame of another aspect ratio.
public struct Fit: Choice {
    /// The word for it in a timeline, such as `contain`.
    public let name: String

    /// All of the picture shows, with bars beside it.
    public static let contain = Fit(name: "contain")
    /// The picture fills the frame, and what overhangs is cut off.
    public static let cover = Fit(name: "cover")
    /// The picture is distorted to the frame's aspect ratio.
    public static let stretch = Fit(name: "stretch")
    /// As `contain`, over a blurred copy that covers the frame.
    public static let blur = Fit(name: "blur")
    /// Every fit.
    public static let allCases = [contain, cover, stretch, blur]
}

/// How a layer's colour mixes with what is under it, as in W3C Compositing and Blending.
public struct Blend: Choice {
    /// The word for it in a timeline, such as `normal`.
    public let name: String

    /// The layer covers what is under it.
    public static let normal = Blend(name: "normal")
    /// The product of the two, which darkens.
    public static let multiply = Blend(name: "multiply")
    /// The product of their complements, complemented, which lightens.
    public static let screen = Blend(name: "screen")
    /// Multiplies over dark parts, and screens over light ones.
    public static let overlay = Blend(name: "overlay")
    /// The sum of the two.
    public static let add = Blend(name: "add")
    /// Every blend mode.
    public static let allCases = [normal, multiply, screen, overlay, add]
}

/// How frames are made between those of a source.
public struct Retiming: Choice {
    /// The word for it in a timeline, such as `nearest`.
    public let name: String

    /// Each frame is the nearest of the source's.
    public static let nearest = Retiming(name: "nearest")
    /// Each is a mix of the two nearest, by time.
    public static let blend = Retiming(name: "blend")
    /// Every retiming method.
    public static let allCases = [nearest, blend]
}

/// The settings for removing a clip's camera shake.
public struct Stabilization: Hashable, Sendable {
    /// How far before and after each frame the camera's path is smoothed.
    public var smoothing: Time = 1
    package var metadata: JSON?

    /// Stabilisation with a smoothing of one second.
    public init() {}
}
