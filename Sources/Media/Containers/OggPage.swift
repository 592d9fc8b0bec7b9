import HalationCore

/// A page of an Ogg file, by RFC 3533, for what libav does not read.
struct OggPage {
    /// What the first packet of a stream of sound says that its timestamps depend on.
    private struct Timing: Equatable {
        let sampleRate: Int
        /// The exponents of Vorbis's two block sizes, from which each packet's length follows.
        var blockSizes: UInt8?
    }

    private let startsStream: Bool
    private let contents: Range<Int>
    private let file: InputFile

    private init?(at offset: Int, in file: InputFile) {
        // The last of its 27 bytes counts those that follow, whose sum is the page's length.
        let header = file.bytes(at: offset, count: 27 + 255)
        guard header.count >= 27, header.has("OggS") else { return nil }
        let lacing = header.dropFirst(27).prefix(Int(header[26]))
        let start = offset + 27 + lacing.count
        startsStream = header[5] & 2 != 0
        (contents, self.file) = (start..<start + lacing.reduce(0) { $0 + Int($1) }, file)
    }

    /// Refuses a chain of recordings that are timed differently. libav times them all as it does
    /// the first, so the others would play at a wrong speed or in scraps.
    static func checkChain(in file: InputFile) throws(HalationError) {
        let pages = sequence(state: 0) { next in
            let page = OggPage(at: next, in: file)
            next = page?.contents.upperBound ?? next
            return page
        }
        let timings = pages.compactMap(\.timing)
        guard let first = timings.first, let other = timings.first(where: { $0 != first }) else {
            return
        }
        let difference =
            first.sampleRate == other.sampleRate
            ? "codec or block size"
            : "sample rate (\(first.sampleRate) and \(other.sampleRate) Hz)"
        throw HalationError(
            .unsupportedMedia,
            "it joins recordings that differ in \(difference). Name the recordings one by one.")
    }

    /// Nil unless it starts Vorbis, FLAC or Speex. Opus always counts at 48 kHz.
    private var timing: Timing? {
        guard startsStream else { return nil }
        let packet = file.bytes(at: contents.lowerBound, count: min(contents.count, 40))
        func littleEndian(at offset: Int) -> Int {
            packet.dropFirst(offset).prefix(4).littleEndian
        }
        if packet.has("\u{1}vorbis") {
            return Timing(sampleRate: littleEndian(at: 12), blockSizes: packet.dropFirst(28).first)
        }
        if packet.has("\u{7F}FLAC") {
            // STREAMINFO has it in 20 bits.
            return Timing(sampleRate: packet.dropFirst(27).prefix(3).bigEndian >> 4)
        }
        return packet.has("Speex") ? Timing(sampleRate: littleEndian(at: 36)) : nil
    }
}
