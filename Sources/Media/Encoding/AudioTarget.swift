import HalationCore

/// The sound that an encoder is to compress.
package struct AudioTarget: Hashable, Sendable {
    package let codec: AudioCodec
    package let layout: ChannelLayout
    /// Bits a second, or 0 where nothing is lost.
    package let bitrate: Int

    /// Without a bit rate, each channel but the LFE gets half of the codec's own.
    package init(_ codec: AudioCodec, layout: ChannelLayout, bitrate: Int?) throws {
        (self.codec, self.layout) = (codec, layout)
        self.bitrate = bitrate ?? codec.bitrate / 2 * layout.speakers.count { $0 != .lfe }
        guard let bitrate else { return }
        guard codec.isLossy else {
            throw HalationError(
                .invalidSettings,
                "\(codec) loses nothing, and so has no bit rate to set. Use aac or opus.")
        }
        let range = Self.bitrates(in: layout)
        guard range.contains(bitrate) else {
            throw HalationError(
                .invalidSettings,
                "\(codec) in \(layout) takes \(range.lowerBound / 1_000)k to \(range.upperBound / 1_000)k bits a second"
            )
        }
    }

    package static func bitrates(in layout: ChannelLayout) -> ClosedRange<Int> {
        8_000 * layout.count...256_000 * layout.count
    }

    /// The most bits that a second takes, near enough.
    package var maxBitrate: Int {
        codec.isLossy ? bitrate : Sound.rate * layout.count * (codec == .pcm24 ? 24 : 16)
    }
}
