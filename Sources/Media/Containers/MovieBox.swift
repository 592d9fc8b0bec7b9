import HalationCore

/// A box of an MP4, QuickTime or HEIF file, by ISO/IEC 14496-12, for what libav does not read.
struct MovieBox {
    let type: String
    /// Where its header starts, and where its contents lie.
    private let start: Int
    private let contents: Range<Int>
    private let file: InputFile

    /// The whole file, as the box that holds all others.
    init(_ file: InputFile) {
        self.init(type: "", start: 0, contents: 0..<file.byteCount, file: file)
    }

    private init(type: String, start: Int, contents: Range<Int>, file: InputFile) {
        (self.type, self.start, self.contents, self.file) = (type, start, contents, file)
    }

    /// The boxes in it, which follow `offset` bytes of its own.
    private func children(after offset: Int = 0) -> some Sequence<MovieBox> {
        sequence(state: contents.lowerBound + offset) { next -> MovieBox? in
            let header = file.bytes(at: next, count: 16)
            let stated = header.prefix(4).bigEndian
            let (size, headerSize) = stated == 1 ? (header.dropFirst(8).bigEndian, 16) : (stated, 8)
            guard size >= headerSize, size <= contents.upperBound - next else { return nil }
            defer { next += size }
            return MovieBox(
                type: String(decoding: header.dropFirst(4).prefix(4), as: UTF8.self), start: next,
                contents: next + headerSize..<next + size, file: file)
        }
    }

    /// The first box at a path such as `moov/trak`.
    func box(_ path: String, after offset: Int = 0) -> MovieBox? {
        let names = path.split(separator: "/", maxSplits: 1)
        let child = children(after: offset).first { $0.type == names[0] }
        return names.count == 1 ? child : child?.box(String(names[1]))
    }

    /// The unsigned number in some bytes of its contents.
    func number(at offset: Int, count: Int) -> Int {
        file.bytes(at: contents.lowerBound + offset, count: count).bigEndian
    }

    /// How the samples of each track are described first, with the track's id.
    private var sampleEntries: [(track: Int, entry: MovieBox)] {
        box("moov")?.children().filter { $0.type == "trak" }.compactMap { track in
            guard let header = track.box("tkhd"),
                let entry = track.box("mdia/minf/stbl/stsd")?.children(after: 8).first(where: { _ in
                    true
                })
            else { return nil }
            let hasLongTimes = header.number(at: 0, count: 1) == 1
            return (header.number(at: hasLongTimes ? 20 : 12, count: 4), entry)
        } ?? []
    }

    /// The clean aperture of a track's pictures, which are stored at `stored`.
    func aperture(ofTrack id: Int, stored: Size) -> Aperture? {
        guard let box = sampleEntries.first(where: { $0.track == id })?.entry.box("clap", after: 78)
        else { return nil }
        let fractions = stride(from: 0, to: 32, by: 8).map {
            Double(Int32(truncatingIfNeeded: box.number(at: $0, count: 4)))
                / Double(max(box.number(at: $0 + 4, count: 4), 1))
        }
        // Its offset is that of its centre.
        let extent = SIMD2(fractions[0], fractions[1])
        let origin = (stored.vector - extent) / 2 + SIMD2(fractions[2], fractions[3])
        return Aperture(
            origin: SIMD2(origin, rounding: .toNearestOrEven),
            size: Size(SIMD2(extent, rounding: .toNearestOrAwayFromZero)))
    }

    /// The places of the angles that turn a HEIF's picture, if it has alpha and is not cropped or
    /// mirrored. Before version 1, libavif gave the alpha no turn, and libheif then drops it.
    var turnsBesideAlpha: [Int] {
        let properties = box("meta")?.box("iprp/ipco", after: 4).map { Array($0.children()) } ?? []
        let hasAlpha = properties.contains { box in
            box.type == "auxC"
                && file.bytes(at: box.contents.lowerBound, count: min(box.contents.count, 64))
                    .contains(":alpha".utf8)
        }
        guard hasAlpha, !properties.contains(where: { ["clap", "imir"].contains($0.type) }) else {
            return []
        }
        return properties.filter { $0.type == "irot" }.map(\.contents.lowerBound)
    }

    /// The bytes, by their places in the file, that describe PCM by ISO/IEC 23003-5 as QuickTime
    /// would. Before version 6.1, libav reads neither its true depth nor its order of bytes.
    var pcmPatches: [FileInput.Patch] {
        sampleEntries.flatMap { _, entry -> [FileInput.Patch] in
            guard ["ipcm", "fpcm"].contains(entry.type), let format = entry.box("pcmC", after: 28)
            else { return [] }
            let isLittleEndian = format.number(at: 4, count: 1) & 1 == 1
            let depth = format.number(at: 5, count: 1)
            let name =
                depth == 16
                ? (isLittleEndian ? "sowt" : "twos")
                : "\(entry.type == "fpcm" ? "fl" : "in")\(depth % 100)"
            return [
                (entry.start + 4, Array(name.utf8)),
                (entry.contents.lowerBound + 18, [0, UInt8(depth)]),
                (format.start + 4, Array("enda".utf8) + [0, isLittleEndian ? 1 : 0]),
            ]
        }
    }
}

/// The part of each frame that a container says to show.
struct Aperture {
    var origin: SIMD2<Int>
    var size: Size
    /// The shape to show it in, if the container states one for it.
    var displayAspect: Rational?
}
