import FoundationEssentials
import HalationCore
import HalationTimeline

/// One timeline, laid out in its own frames: a background, main clips that follow each other,
/// layers over them, and effects on it all. It can be drawn at any size.
package final class FilmNode: Sendable {
    /// As it was written.
    package let timeline: Timeline
    /// The file that errors in it name.
    package let fileName: String?
    let folder: URL
    let shape: OutputShape
    package let frameCount: Int
    /// The main clips, and then the layers that show or sound within the film.
    package let clips: [PlacedClip]
    package let segments: [Segment]
    let effects: [BoundEffect]
    /// The layers that masks and effects name, by their ids.
    let namedLayers: [String: PlacedClip]
    /// Its adjustment layers that read other frames, from the top down.
    let temporalAdjustments: [PlacedClip]
    let load: Load
    /// Nil if none of its clips has sound.
    package let sound: SoundMix?

    /// What it takes at most, counted through all the films in it.
    struct Load {
        let pictures: Int
        let sounds: Int
        /// How many levels of films lie in it.
        let levels: Int
        /// How many of those, one inside another, have their sound reversed or stretched.
        let retimings: Int
    }

    init(
        _ timeline: Timeline, fileName: String?, folder: URL, shape: OutputShape,
        clips: [PlacedClip], effects: [BoundEffect], soundEffects: [SoundEffect.Use], load: Load
    ) {
        self.timeline = timeline
        self.fileName = fileName
        self.folder = folder
        self.shape = shape
        self.clips = clips
        self.effects = effects
        self.load = load
        let mainCount = timeline.clips.count
        let ids = Set(
            (clips.flatMap(\.sideInputs) + effects.flatMap(\.sideInputs)).compactMap(\.layerID))
        temporalAdjustments = clips.reversed().filter {
            $0.clip.adjustment && $0.animation.effects.contains(where: \.isTemporal)
        }
        namedLayers = clips.dropFirst(mainCount).reduce(into: [:]) { layers, layer in
            if let id = layer.clip.id, ids.contains(id) { layers[id] = layer }
        }
        frameCount = clips[mainCount - 1].frames.upperBound
        segments = Segment.split(clips, mainCount: mainCount, fps: shape.fps)
        sound = SoundMix(clips, mainCount: mainCount, effects: soundEffects, fps: shape.fps)
    }

    package var fps: Rational { shape.fps }
    package var mainClips: ArraySlice<PlacedClip> { clips.prefix(timeline.clips.count) }
    var duration: Time { time(ofFrame: frameCount) }

    /// The files that its masks and effects play.
    var sideClips: [PlacedClip] {
        (clips.flatMap(\.sideInputs) + effects.flatMap(\.sideInputs)).compactMap(\.clip)
    }

    /// Nil for a layer that lies outside the film.
    func clip(of input: SideInput) -> PlacedClip? {
        input.clip ?? input.layerID.flatMap { namedLayers[$0] }
    }

    func time(ofFrame frame: Int) -> Time { Rational(frame) / fps }

    /// The last frame that starts before a time, as a video would give it.
    func frame(before cutoff: Time) -> Int {
        ((cutoff * fps).roundedUp - 1).clamped(to: 0...frameCount - 1)
    }

    /// Whether any of its own effects, or of its clips' in a segment, is one over time.
    package func readsOtherFrames(in segment: Segment) -> Bool {
        let chains = (segment.clips + segment.layers).map { clips[$0].animation.effects }
        return ([effects] + chains).joined().contains(where: \.isTemporal)
    }

    /// The segments that some frames lie in.
    package func segments(in frames: Range<Int>) -> ArraySlice<Segment> {
        let first = segments.partitionPoint { $0.frames.upperBound > frames.lowerBound }
        return segments[
            first..<segments.partitionPoint { $0.frames.lowerBound >= frames.upperBound }]
    }

    /// The clips that take part in a frame, hidden or not, from the bottom up.
    package func clips(atFrame frame: Int) -> (main: [PlacedClip], layers: [PlacedClip]) {
        let segment = segments[segments.partitionPoint { $0.frames.upperBound > frame }]
        return (
            segment.clips.map { clips[$0] },
            segment.layers.map { clips[$0] }.filter { $0.frames.contains(frame) }
        )
    }
}
