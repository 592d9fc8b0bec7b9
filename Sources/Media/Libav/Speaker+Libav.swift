import CHalationLibav
import HalationCore

extension AVChannelLayout {
    /// Where each of its channels is meant to be heard.
    var speakers: [Speaker] {
        var layout = self
        return (0..<UInt32(max(nb_channels, 0))).map {
            Speaker(av_channel_layout_channel_from_index(&layout, $0))
        }
    }
}

extension Speaker {
    fileprivate init(_ channel: AVChannel) {
        self =
            switch channel {
            case AV_CHAN_FRONT_LEFT, AV_CHAN_FRONT_LEFT_OF_CENTER, AV_CHAN_WIDE_LEFT: .left
            case AV_CHAN_FRONT_RIGHT, AV_CHAN_FRONT_RIGHT_OF_CENTER, AV_CHAN_WIDE_RIGHT: .right
            case AV_CHAN_BACK_LEFT: .backLeft
            case AV_CHAN_BACK_RIGHT: .backRight
            case AV_CHAN_SIDE_LEFT, AV_CHAN_SURROUND_DIRECT_LEFT: .sideLeft
            case AV_CHAN_SIDE_RIGHT, AV_CHAN_SURROUND_DIRECT_RIGHT: .sideRight
            case AV_CHAN_TOP_FRONT_LEFT, AV_CHAN_TOP_SIDE_LEFT, AV_CHAN_TOP_BACK_LEFT,
                AV_CHAN_BOTTOM_FRONT_LEFT:
                .highLeft
            case AV_CHAN_TOP_FRONT_RIGHT, AV_CHAN_TOP_SIDE_RIGHT, AV_CHAN_TOP_BACK_RIGHT,
                AV_CHAN_BOTTOM_FRONT_RIGHT:
                .highRight
            case AV_CHAN_BACK_CENTER, AV_CHAN_TOP_BACK_CENTER: .backCenter
            case AV_CHAN_LOW_FREQUENCY, AV_CHAN_LOW_FREQUENCY_2: .lfe
            case AV_CHAN_STEREO_LEFT: .mixLeft
            case AV_CHAN_STEREO_RIGHT: .mixRight
            case AV_CHAN_NONE, AV_CHAN_UNKNOWN: .unlabelled
            case AVChannel(AV_CHAN_AMBISONIC_BASE.rawValue + 1): .difference
            case AV_CHAN_UNUSED: .unused
            default: channel.rawValue > AV_CHAN_AMBISONIC_BASE.rawValue ? .unused : .center
            }
    }
}
