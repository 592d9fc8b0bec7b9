import HalationCore

/// An element of a Matroska or WebM file, by RFC 9559, for what libav does not read.
struct MatroskaElement {
    private enum ID: Int {
        case segment = 0x1853_8067
        case tracks = 0x1654_AE6B
        case track = 0xAE
        case codecHeader = 0x63A2
        case video = 0xE0
        case pixelWidth = 0xB0
        case pixelHeight = 0xBA
        case cropLeft = 0x54CC
        case cropTop = 0x54BB
        case cropRight = 0x54DD
        case cropBottom = 0x54AA
        case displayWidth = 0x54B0
        case displayHeight = 0x54BA
    }

    private let id: ID?
    /// How many bytes before its contents state their length.
    private var lengthCount = 0
    /// One of unknown length reaches past any file's end.
    private let contents: Range<Int>
    private let file: InputFile

    /// The whole file, as the element that holds all others.
    init(_ file: InputFile) {
        (id, contents, self.file) = (nil, 0..<file.byteCount, file)
    }

    private init?(at offset: Int, in file: InputFile) {
        // The leading zeros of an id and of a length count its further bytes.
        let header = file.bytes(at: offset, count: 12)
        guard let idCount = header.first.map({ $0.leadingZeroBitCount + 1 }), idCount <= 4,
            let count = header.dropFirst(idCount).first.map({ $0.leadingZeroBitCount + 1 }),
            count <= 8
        else { return nil }
        let unknown = 1 << (7 * count) - 1
        let length = header.dropFirst(idCount).prefix(count).bigEndian & unknown
        let start = offset + idCount + count
        (id, lengthCount) = (ID(rawValue: header.prefix(idCount).bigEndian), count)
        (contents, self.file) = (start..<start + (length == unknown ? 1 << 60 : length), file)
    }

    private var children: some Sequence<MatroskaElement> {
        sequence(state: contents.lowerBound) { next in
            let child = next < contents.upperBound ? MatroskaElement(at: next, in: file) : nil
            next = child?.contents.upperBound ?? next
            return child
        }
    }

    private subscript(id: ID) -> MatroskaElement? { children.first { $0.id == id } }

    private func number(_ id: ID) -> Int? {
        self[id].map { file.bytes(at: $0.contents.lowerBound, count: min($0.contents.count, 4)) }?
            .bigEndian
    }

    /// The file's recordings, up to the first whose length is unknown.
    private var segments: [MatroskaElement] { children.filter { $0.id == .segment } }

    /// Whether the file may hold more than one recording.
    var mayBeJoined: Bool { segments.count > 1 || segments.first?.contents.count == 1 << 60 }

    /// The bytes that leave the lengths of joined recordings unknown, so that libav reads them all.
    var joiningPatches: [FileInput.Patch] {
        segments.count < 2
            ? []
            : segments.map { segment in
                let count = segment.lengthCount
                return (
                    segment.contents.lowerBound - count,
                    [0xFF >> (count - 1)] + repeatElement(0xFF, count: count - 1)
                )
            }
    }

    /// The codec's header for the track of that number, in each later recording that has one.
    func laterHeaders(ofTrack number: Int) -> [(position: Int64, bytes: [UInt8])] {
        segments.dropFirst().compactMap { segment in
            let track = segment[.tracks]?.children.filter { $0.id == .track }.dropFirst(number)
                .first
            guard let range = track?[.codecHeader]?.contents, range.count < 1 << 20 else {
                return nil
            }
            return (
                Int64(segment.contents.lowerBound),
                file.bytes(at: range.lowerBound, count: range.count)
            )
        }
    }

    /// What is left by the crop of the file's picture of that number, if it has one.
    func aperture(ofPicture number: Int) -> Aperture? {
        let pictures = self[.segment]?[.tracks]?.children.compactMap { $0[.video] } ?? []
        guard let video = pictures.dropFirst(number).first else { return nil }
        func pair(_ across: ID, _ down: ID) -> SIMD2<Int> {
            SIMD2(video.number(across) ?? 0, video.number(down) ?? 0)
        }
        let (stored, origin) = (pair(.pixelWidth, .pixelHeight), pair(.cropLeft, .cropTop))
        let kept = stored &- origin &- pair(.cropRight, .cropBottom)
        guard kept != stored else { return nil }
        // Tools that add a crop often leave the display size as it was without one.
        let shown = pair(.displayWidth, .displayHeight)
        let isStated = shown.min() > 0 && shown != stored
        return Aperture(
            origin: origin, size: Size(kept),
            displayAspect: isStated ? Rational(shown.x, shown.y) : nil)
    }
}
