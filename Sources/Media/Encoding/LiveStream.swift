import CHalationLibav
import HalationCore

/// Uncompressed picture and sound in NUT, which players read from a pipe with next to no delay.
package final class LiveStream {
    /// The other end of the pipe has been closed.
    package struct ReaderGone: Error {}

    package let format: FrameFormat
    private let picture: Codec
    private let muxer: Muxer
    /// The earliest time that each stream's next packet may have.
    private var ticks = (picture: 0, sound: 0)

    /// A whole number of these fit in a frame at each of the usual rates.
    private static let tick = Rational(1, 120_000)

    /// `address` is a descriptor such as `pipe:1`, or a path after `file:`.
    package init(at address: String, format: FrameFormat, rate: Rational) throws {
        self.format = format
        picture = try Codec(encoder: "rawvideo")
        picture.takePictures(in: format, rate: rate, tick: Self.tick)
        try picture.open(orFailWith: .encoderUnavailable)
        let sound = try Codec(encoder: "pcm_f32le")
        sound.takeSound(in: AV_SAMPLE_FMT_FLT)
        try sound.open(orFailWith: .encoderUnavailable)
        muxer = try Muxer("nut", at: address, isLive: true)
        try muxer.add(.video, from: picture)
        try muxer.add(.audio, from: sound)
        try muxer.start()
    }

    package func write(_ frame: Frame, at time: Time) throws {
        let tick = max((time / Self.tick).rounded, ticks.picture)
        ticks.picture = tick + 1
        for packet in try picture.encode(frame, at: tick) {
            try muxer.write(packet, to: .video)
        }
    }

    /// `samples` are left and right by turns.
    package func write(_ samples: [Float], at time: Time) throws {
        let packet = try Packet()
        try av_new_packet(packet.handle, Int32(samples.count * 4)).check(.outOfMemory, "write it")
        UnsafeMutableRawPointer(packet.handle.pointee.data)
            .copyMemory(from: samples, byteCount: samples.count * 4)
        let tick = max(Sound.index(at: time), ticks.sound)
        ticks.sound = tick + 1
        packet.place(from: tick, length: 0, tick: Rational(1, Sound.rate))
        packet.handle.pointee.flags |= AV_PKT_FLAG_KEY
        try muxer.write(packet, to: .audio)
    }

    package func finish() throws {
        try muxer.finish()
    }
}
