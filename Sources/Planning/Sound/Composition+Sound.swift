import HalationCore
import HalationTimeline

extension Composition {
    /// The sample nearest the start of a frame.
    package func sample(atFrame frame: Int) -> Int { Sound.index(at: time(ofFrame: frame)) }

    /// The clips that have sound, in order of their starts. With none, the film has no sound track.
    package var soundParts: [SoundPart] {
        let mainCount = timeline.clips.count
        var parts = clips.indices.map { SoundPart(clips[$0], in: self, isLayer: $0 >= mainCount) }
        for index in 1..<mainCount {
            let overlap =
                sample(atFrame: clips[index - 1].frames.upperBound)
                - sample(atFrame: clips[index].frames.lowerBound)
            parts[index - 1]?.crossFade.out = overlap
            parts[index]?.crossFade.in = overlap
            if let before = parts[index - 1], let after = parts[index], before.runs(into: after) {
                parts[index - 1]?.isCut.out = false
                parts[index]?.isCut.in = false
                parts[index]?.sourceStart = before.sourceEnd
            }
        }
        return parts.compactMap(\.self).sorted { $0.samples.lowerBound < $1.samples.lowerBound }
    }
}

extension SoundPart {
    fileprivate var sourceEnd: Int { sourceStart + samples.count }

    /// Whether the next clip carries the same sound straight on, so that there is no cut in it.
    /// Where a frame is not a whole number of samples, the two may be one apart.
    fileprivate func runs(into next: SoundPart) -> Bool {
        [placed.clip, next.placed.clip].allSatisfy { $0.speed == 1 && !$0.reverse && !$0.loop }
            && source.url == next.source.url && track == next.track
            && samples.upperBound == next.samples.lowerBound
            && abs(sourceEnd - next.sourceStart) <= 1 && fade.out == 0 && next.fade.in == 0
            && volume(after: samples.count) == next.volume(after: 0)
    }
}
