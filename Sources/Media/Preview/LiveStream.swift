import CHalationLibav
import HalationCore

/// Uncompressed picture and sound in NUT, which players read from a pipe with next to no delay.
package final class LiveStream {
    /// The other end of the pipe has been closed.
    package struct ReaderGone: Error {}

    package let format: FrameFormat
    private let picture: Codec
    private let muxer: PlainMuxer
    /// The earliest time that each stream's next packet may have.
    private var ticks = [0, 0]

    /// A whole number of these fit in a frame at each of the usual rates.
    private static let tick = Rational(1, 120_000)

    /// `address` is a descriptor such as `pipe:1`, or a path after `file:`.
    package init(at address: String, format: FrameFormat, rate: Rational) throws {
        self.format = format
        picture = try Codec(encoder: "rawvideo", format: format, rate: rate, tick: Self.tick)
        try picture.open(orFailWith: .encoderUnavailable)
        let sound = try Codec(allocated(avcodec_find_encoder(AV_CODEC_ID_PCM_F32LE)))
        sound.handle.pointee.sample_rate = Int32(Sound.rate)
        sound.handle.pointee.sample_fmt = AV_SAMPLE_FMT_FLT
        sound.handle.pointee.time_base = Rational(1, Sound.rate).libav
        av_channel_layout_default(&sound.handle.pointee.ch_layout, 2)
        try sound.open(orFailWith: .encoderUnavailable)
        muxer = try PlainMuxer("nut", at: address, codecs: [picture, sound])
    }

    package func write(_ frame: Frame, at time: Time) throws {
        let tick = max((time / Self.tick).rounded, ticks[0])
        ticks[0] = tick + 1
        for packet in try picture.encode(frame, at: tick) {
            try muxer.write(packet, toStream: 0)
        }
    }

    /// `samples` are left and right by turns.
    package func write(_ samples: [Float], at time: Time) throws {
        let packet = try Packet()
        try av_new_packet(packet.handle, Int32(samples.count * 4)).check(.outOfMemory, "write it")
        UnsafeMutableRawPointer(packet.handle.pointee.data)
            .copyMemory(from: samples, byteCount: samples.count * 4)
        let tick = max(Sound.index(at: time), ticks[1])
        ticks[1] = tick + 1
        (packet.handle.pointee.pts, packet.handle.pointee.dts) = (Int64(tick), Int64(tick))
        packet.handle.pointee.time_base = Rational(1, Sound.rate).libav
        packet.handle.pointee.flags |= AV_PKT_FLAG_KEY
        try muxer.write(packet, toStream: 1)
    }

    package func finish() throws {
        try muxer.finish()
    }
}
