import CHalationLibav
import HalationCore

extension Demuxer {
    /// The label of the first frame of a picture with this rate, from a track or a tag.
    func timecode(at rate: Rational) -> Timecode? {
        // A track of its own may count at half of a fast picture's rate.
        let track = streams.first { !$0.isPicture && $0.tag("timecode") != nil }
        let text = streams.lazy.compactMap { $0.tag("timecode") }.first ?? tag("timecode")
        let own = track.flatMap { Rational($0.handle.pointee.avg_frame_rate) }
        return text.flatMap { Timecode($0, rate: own ?? rate) }
    }

    /// When a recorder's file starts, which EBU Tech 3285 counts in samples since midnight.
    var broadcastWaveTime: Time? {
        guard let count = tag("time_reference").flatMap({ Int($0) }), (1..<1 << 48).contains(count),
            let rate = streams.first(where: \.isSound)?.parameters.sample_rate, rate > 0
        else { return nil }
        return Rational(count, Int(rate))
    }
}
