import HalationCore
import HalationTimeline

/// The sound of one film: that of its main clips and voices, and the layers that may duck under it.
package final class SoundMix: Sendable {
    /// Each in order of their starts.
    package let main: [SoundPart]
    package let layers: [SoundPart]
    /// What runs on the sum of them all.
    package let effects: [SoundEffect.Use]
    package let sampleCount: Int

    /// Nil if none of a film's clips has sound.
    init?(_ clips: [PlacedClip], mainCount: Int, effects: [SoundEffect.Use], fps: Rational) {
        func sample(atFrame frame: Int) -> Int { Sound.index(at: Rational(frame) / fps) }
        let frameCount = clips[mainCount - 1].frames.upperBound
        var parts = clips.map { SoundPart($0, fps: fps, filmFrameCount: frameCount) }
        guard parts.contains(where: { $0 != nil }) else { return nil }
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
        let others = parts[mainCount...].compactMap(\.self)
        main = (parts[..<mainCount].compactMap(\.self) + others.filter(\.placed.clip.voice)).byStart
        layers = others.filter { !$0.placed.clip.voice }.byStart
        self.effects = effects
        sampleCount = sample(atFrame: frameCount)
    }
}

extension [SoundPart] {
    fileprivate var byStart: [SoundPart] {
        sorted { $0.samples.lowerBound < $1.samples.lowerBound }
    }
}

extension SoundPart {
    fileprivate var sourceEnd: Int { sourceStart + samples.count }

    /// Whether the next clip carries the same sound straight on, so that there is no cut in it.
    /// Where a frame is not a whole number of samples, the two may be one apart.
    fileprivate func runs(into next: SoundPart) -> Bool {
        [placed, next.placed].allSatisfy { $0.playsPlainly && !$0.clip.loop }
            && input.isSame(as: next.input) && effects == next.effects
            && pan(after: samples.count) == next.pan(after: 0)
            && samples.upperBound == next.samples.lowerBound
            && abs(sourceEnd - next.sourceStart) <= 1 && fade.out == 0 && next.fade.in == 0
            && volume(after: samples.count) == next.volume(after: 0)
    }
}
