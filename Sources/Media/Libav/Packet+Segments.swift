import CHalationLibav
import HalationCore

extension Packet {
    /// The frame that it shows, in a stream whose ticks are frames.
    package var frame: Int {
        get { Int(handle.pointee.pts) }
        set { handle.pointee.pts = Int64(newValue) }
    }

    /// Moves it `offset` frames on, to its place in a joined stream.
    package func place(offset: Int, decodedAt decoding: Int, fps: Rational) {
        frame += offset
        handle.pointee.dts = Int64(decoding)
        handle.pointee.duration = 1
        handle.pointee.time_base = (1 / fps).libav
    }

    /// Gives it its time and its length, in ticks.
    func place(from start: Int, length: Int, tick: Time) {
        (handle.pointee.pts, handle.pointee.dts) = (Int64(start), Int64(start))
        (handle.pointee.duration, handle.pointee.time_base) = (Int64(length), tick.libav)
    }

    /// Its frame, its flags, its bytes and its side data, which is where VP9 has its alpha. Each
    /// piece of bytes follows its type and its length.
    package var archive: [UInt8] {
        var archive: [UInt8] = []
        func add(_ numbers: Int..., bytes: UnsafeMutablePointer<UInt8>?) {
            numbers.withUnsafeBytes { archive += $0 }
            archive += UnsafeBufferPointer(start: bytes, count: numbers.last ?? 0)
        }
        let packet = handle.pointee
        add(frame, Int(packet.flags), Int(packet.size), bytes: packet.data)
        for side in UnsafeBufferPointer(start: packet.side_data, count: Int(packet.side_data_elems))
        where side.type != AV_PKT_DATA_QUALITY_STATS {
            add(Int(side.type.rawValue), side.size, bytes: side.data)
        }
        return archive
    }

    /// The same for sound, which also has a length.
    package var soundArchive: [UInt8] {
        withUnsafeBytes(of: handle.pointee.duration, Array.init) + archive
    }

    package convenience init(soundArchive: [UInt8]) throws {
        try self.init(archive: Array(soundArchive.dropFirst(8)))
        let length = soundArchive.withUnsafeBytes { $0.loadUnaligned(as: Int.self) }
        place(from: frame, length: length, tick: Rational(1, Sound.rate))
    }

    /// The packet that `archive` was made of. A checksum must have vouched for it.
    package convenience init(archive: [UInt8]) throws {
        var rest = archive[...]
        func number() -> Int {
            defer { rest = rest.dropFirst(8) }
            return rest.withUnsafeBytes { $0.loadUnaligned(as: Int.self) }
        }
        func bytes() -> ArraySlice<UInt8> {
            let count = number()
            defer { rest = rest.dropFirst(count) }
            return rest.prefix(count)
        }
        let (frame, flags) = (number(), number())
        try self.init(joining: [bytes()])
        (self.frame, handle.pointee.flags) = (frame, Int32(truncatingIfNeeded: flags))
        while !rest.isEmpty {
            let type = AVPacketSideDataType(UInt32(truncatingIfNeeded: number()))
            let side = bytes()
            let target = try allocated(av_packet_new_side_data(handle, type, side.count))
            side.withUnsafeBytes(
                UnsafeMutableRawBufferPointer(start: target, count: side.count).copyMemory)
        }
    }

    convenience init(joining pieces: [ArraySlice<UInt8>]) throws {
        try self.init()
        try av_new_packet(handle, Int32(clamping: pieces.reduce(0) { $0 + $1.count }))
            .check(.outOfMemory, "make a packet")
        var rest = UnsafeMutableRawBufferPointer(
            start: handle.pointee.data, count: Int(handle.pointee.size))
        for piece in pieces {
            piece.withUnsafeBytes(rest.copyMemory)
            rest = UnsafeMutableRawBufferPointer(rebasing: rest[piece.count...])
        }
    }
}
