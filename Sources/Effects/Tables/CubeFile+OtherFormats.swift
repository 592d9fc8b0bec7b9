import HalationCore

extension CubeFile {
    /// A Hald image of this level has a point for every colour of 8 bits.
    private static let haldLevelLimit = 16

    /// A table in the `.3dl` format of Autodesk's Lustre and Flame: a line of the input codes at
    /// which it has points, and then rows of whole numbers in which blue changes fastest.
    init(lustre text: String) throws {
        var (inputs, outputBits, codes) = ([Int](), Int?.none, [SIMD3<Int>]())
        for (index, line) in text.lines.enumerated() {
            let words = line.prefix { $0 != "#" }.split(whereSeparator: \.isWhitespace)
            let numbers = words.compactMap { Int32($0).map(Int.init) }
            if words.first?.lowercased() == "mesh", numbers.count == 2,
                (8...16).contains(numbers[1])
            {
                outputBits = numbers[1]
            } else if words.first?.first?.isLetter != false || words == ["3DMESH"] {
                // Such as `LUT8` and `gamma 1.0`, which change nothing.
                continue
            } else if numbers.count == words.count, numbers.count != 3, inputs.isEmpty,
                codes.isEmpty
            {
                inputs = numbers
            } else if numbers.count == 3, words.count == 3 {
                codes.append(SIMD3(numbers))
            } else {
                let message = "\(String(line).quoted) is not three whole numbers"
                throw HalationError(.syntax, message, place: "\(index + 1)")
            }
        }
        // The input codes of a table of three points look like one of its rows.
        if inputs.isEmpty, codes.count == 28 {
            inputs = [codes.removeFirst()].flatMap { [$0.x, $0.y, $0.z] }
        }
        let side = try Self.side(ofRows: codes.count, inputs: inputs)
        // Few files state their depth, so it is the least of the usual ones that holds the codes.
        let brightest = codes.map { $0.max() }.max() ?? 0
        let bits = outputBits ?? [10, 12, 14].first { brightest < 1 << $0 } ?? 16
        let rows = codes.indices.map { index in
            let (red, green, blue) = (index % side, index / side % side, index / side / side)
            return SIMD4(SIMD3<Float>(codes[(red * side + green) * side + blue]), 0)
                / Float((1 << bits) - 1)
        }
        self.init(side: side, rows: rows)
    }

    private static func side(ofRows count: Int, inputs: [Int]) throws -> Int {
        guard let side = (2...cubeLimit).first(where: { $0 * $0 * $0 == count }),
            inputs.isEmpty || inputs.count == side
        else {
            let wanted = inputs.isEmpty ? "a number" : "its \(inputs.count) input codes"
            throw HalationError(
                .syntax,
                "it has \(count) rows, which is not the cube of \(wanted), from 2 to \(cubeLimit)")
        }
        let step = Double(inputs.last ?? 0) / Double(side - 1)
        guard inputs.enumerated().allSatisfy({ abs(Double($1) - Double($0) * step) <= 1.5 }) else {
            throw HalationError(.syntax, "its input codes must rise from 0 in even steps")
        }
        return side
    }

    /// A Hald image: the rows of a table of n² points a side, as a square of n³ pixels a side.
    init(hald frame: Frame) throws {
        let (size, pixels) = (frame.format.size, frame.format.pixels)
        guard let level = (2...25).first(where: { $0 * $0 * $0 == size.width }),
            size.height == size.width,
            pixels.model == .rgb
        else {
            throw HalationError(
                .unsupportedMedia,
                "a picture is an effect only if it is a Hald image, which is RGB and a "
                    + "square such as 512x512 or 1728x1728. This one is \(size).")
        }
        guard level <= Self.haldLevelLimit else {
            throw HalationError(
                .limitExceeded,
                "a Hald image of level \(level) is over the limit of \(Self.haldLevelLimit)")
        }
        let side = level * level
        var rows: [SIMD4<Float>] = []
        rows.reserveCapacity(size.area)
        for y in 0..<size.height {
            for x in 0..<size.width {
                let codes = SIMD4(
                    frame[component: 0, x, y], frame[component: 1, x, y], frame[component: 2, x, y],
                    0)
                rows.append(SIMD4<Float>(codes) / Float(pixels.maximum))
            }
        }
        self.init(side: side, rows: rows)
    }
}
