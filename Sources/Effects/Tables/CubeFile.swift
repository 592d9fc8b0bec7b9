import HalationCore

/// A colour look-up table in Adobe's or DaVinci Resolve's `.cube` format: a 1D table, a 3D one,
/// or a 1D shaper and then a 3D one.
struct CubeFile {
    static let byteLimit = 128 << 20
    private static let curveLimit = 65_536
    static let cubeLimit = 129

    private struct Part {
        var size = 0
        var low = SIMD3<Double>.zero
        var high = SIMD3<Double>.one
    }

    private var curve = Part()
    private var cube = Part()
    private var takesVideoRange = false
    private var givesVideoRange = false
    private var rows: [SIMD4<Float>] = []
    /// Keywords that were not understood, and so had no effect.
    private(set) var warnings: [HalationError] = []

    /// A 3D table over 0 to 1 from another format, in which red changes fastest.
    init(side: Int, rows: [SIMD4<Float>]) {
        cube.size = side
        self.rows = rows
    }

    init(_ text: String) throws {
        for (number, line) in zip(1..., text.lines) {
            let words = line.utf8.prefix { $0 != UInt8(ascii: "#") }
                .split { $0 == UInt8(ascii: " ") || $0 == UInt8(ascii: "\t") }
            try locating(place: "\(number)") { try read(words.map(Substring.init), line: number) }
        }
        guard expectedRows > 0 else { throw invalid("it has no LUT_1D_SIZE or LUT_3D_SIZE line") }
        guard rows.count == expectedRows else {
            throw invalid("its size calls for \(expectedRows) rows, but it has \(rows.count)")
        }
        guard all(curve.low .< curve.high), all(cube.low .< cube.high) else {
            throw invalid("its input range must end above where it starts")
        }
    }

    private var expectedRows: Int { curve.size + cube.size * cube.size * cube.size }

    private mutating func read(_ words: [Substring], line: Int) throws {
        guard let first = words.first else { return }
        // "nan" and "inf" start a row that is wrong, and are not unknown keywords.
        if first.utf8.first.map({ $0 < UInt8(ascii: "A") }) == true || Double(first) != nil {
            let row = try numbers(words[...], count: 3)
            rows.append(SIMD4(Float(row[0]), Float(row[1]), Float(row[2]), 0))
            return
        }
        let values = words.dropFirst()
        switch first.uppercased() {
        case "TITLE": break
        case "LUT_1D_SIZE": curve.size = try size(values, limit: Self.curveLimit)
        case "LUT_3D_SIZE": cube.size = try size(values, limit: Self.cubeLimit)
        case "LUT_1D_INPUT_RANGE": (curve.low, curve.high) = try range(values)
        case "LUT_3D_INPUT_RANGE": (cube.low, cube.high) = try range(values)
        case "LUT_IN_VIDEO_RANGE": takesVideoRange = true
        case "LUT_OUT_VIDEO_RANGE": givesVideoRange = true
        case "DOMAIN_MIN":
            curve.low = SIMD3(try numbers(values, count: 3))
            cube.low = curve.low
        case "DOMAIN_MAX":
            curve.high = SIMD3(try numbers(values, count: 3))
            cube.high = curve.high
        default:
            guard warnings.count < 8 else { return }
            let message = "the keyword \(String(first).quoted) is unknown, and is ignored"
            warnings.append(HalationError(.unknownKey, message, place: "\(line)"))
        }
    }

    private func numbers(_ words: ArraySlice<Substring>, count: Int) throws -> [Double] {
        let numbers = words.compactMap { Double($0) }.filter { abs($0) < 1e30 }
        guard words.count == count, numbers.count == count else {
            let found = words.joined(separator: " ").quoted
            let wanted = count == 1 ? "a number" : "\(count) numbers, with spaces between them"
            throw invalid("\(found) is not \(wanted)")
        }
        return numbers
    }

    private func size(_ words: ArraySlice<Substring>, limit: Int) throws -> Int {
        guard let size = Int(exactly: try numbers(words, count: 1)[0]), size >= 2 else {
            throw invalid("a table's size must be a whole number of at least 2")
        }
        guard size <= limit else {
            throw HalationError(.limitExceeded, "a size of \(size) is over the limit of \(limit)")
        }
        return size
    }

    private func range(_ words: ArraySlice<Substring>) throws -> (SIMD3<Double>, SIMD3<Double>) {
        let ends = try numbers(words, count: 2)
        return (SIMD3(repeating: ends[0]), SIMD3(repeating: ends[1]))
    }

    private func invalid(_ message: String) -> HalationError {
        HalationError(.syntax, message)
    }

    /// The table as `lut.glsl` reads it: five rows that describe it, then its own.
    var table: LookupTable {
        // Video range is codes 64 to 940 of 1023.
        let (foot, span) = (64.0 / 1_023, 876.0 / 1_023)
        var parts = [curve, cube]
        if takesVideoRange, let first = parts.firstIndex(where: { $0.size > 0 }) {
            parts[first].low = (parts[first].low - foot) / span
            parts[first].high = (parts[first].high - foot) / span
        }
        let output = givesVideoRange ? SIMD2(1 / span, -foot / span) : SIMD2(1, 0)
        let header =
            [SIMD4(Double(curve.size), Double(cube.size), output.x, output.y)]
            + parts.flatMap { [SIMD4($0.low, 0), SIMD4(1 / ($0.high - $0.low), 0)] }
        return LookupTable(rows: header.map(SIMD4<Float>.init) + rows, cubeSide: cube.size)
    }
}
