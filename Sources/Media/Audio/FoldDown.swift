import CHalationLibav
import HalationCore

/// How loud each of a source's channels is on the left and on the right.
enum FoldDown {
    /// Three decibels down, as ITU-R BS.775 has the centre and the surrounds.
    private static let half = Float(0.5).squareRoot()

    static func gains(of channels: [AVChannel]) -> [Sound.Sample] {
        guard channels.count > 1 else { return [.one] }
        // A master may carry its own fold-down beside its surround.
        let own = [AV_CHAN_STEREO_LEFT, AV_CHAN_STEREO_RIGHT]
        if own.allSatisfy(channels.contains) {
            return channels.map { own.contains($0) ? gains(of: $0) : .zero }
        }
        // Unlabelled channels are a recorder's microphones, of which the first two may be a pair.
        return channels.enumerated().map { index, channel in
            gains(of: channel == AV_CHAN_NONE && index < 2 ? own[index] : channel)
        }
    }

    private static func gains(of channel: AVChannel) -> Sound.Sample {
        switch channel {
        case AV_CHAN_FRONT_LEFT, AV_CHAN_FRONT_LEFT_OF_CENTER, AV_CHAN_WIDE_LEFT,
            AV_CHAN_STEREO_LEFT:
            [1, 0]
        case AV_CHAN_FRONT_RIGHT, AV_CHAN_FRONT_RIGHT_OF_CENTER, AV_CHAN_WIDE_RIGHT,
            AV_CHAN_STEREO_RIGHT:
            [0, 1]
        case AV_CHAN_BACK_LEFT, AV_CHAN_SIDE_LEFT, AV_CHAN_SURROUND_DIRECT_LEFT,
            AV_CHAN_TOP_FRONT_LEFT, AV_CHAN_TOP_SIDE_LEFT, AV_CHAN_TOP_BACK_LEFT,
            AV_CHAN_BOTTOM_FRONT_LEFT:
            [half, 0]
        case AV_CHAN_BACK_RIGHT, AV_CHAN_SIDE_RIGHT, AV_CHAN_SURROUND_DIRECT_RIGHT,
            AV_CHAN_TOP_FRONT_RIGHT, AV_CHAN_TOP_SIDE_RIGHT, AV_CHAN_TOP_BACK_RIGHT,
            AV_CHAN_BOTTOM_FRONT_RIGHT:
            [0, half]
        case AV_CHAN_BACK_CENTER, AV_CHAN_TOP_BACK_CENTER: [0.5, 0.5]
        case AV_CHAN_LOW_FREQUENCY, AV_CHAN_LOW_FREQUENCY_2, AV_CHAN_UNUSED: .zero
        // Ambisonics' first two channels are the middle and the side of a stereo pair.
        case AVChannel(AV_CHAN_AMBISONIC_BASE.rawValue + 1): [half, -half]
        case _ where channel.rawValue > AV_CHAN_AMBISONIC_BASE.rawValue: .zero
        default: [half, half]
        }
    }
}

extension AVChannelLayout {
    /// The label of each channel, or `AV_CHAN_NONE` where it has none.
    var channels: [AVChannel] {
        var layout = self
        return (0..<UInt32(max(nb_channels, 0))).map {
            av_channel_layout_channel_from_index(&layout, $0)
        }
    }
}
