/// Red, green, blue and straight alpha, each from 0 to 1.
package typealias RGBA = SIMD4<Double>

extension Size {
    package init(_ width: Int, _ height: Int) {
        self.init(width: width, height: height)
    }

    /// Every pixel's column and row.
    package var places: [(x: Int, y: Int)] { (0..<area).map { ($0 % width, $0 / width) } }
}

extension FrameFormat {
    /// The format that an output has: full range for RGB, and else limited.
    package init(size: Size, pixels: PixelFormat, transfer: Transfer = .sdr) {
        var color = ColorSpace.video(transfer)
        if pixels.model == .rgb { color.range = .full }
        self.init(size: size, pixels: pixels, color: color)
    }
}

extension Frame {
    /// A frame with the code value that `value` gives for each component, column and row.
    package static func make(_ format: FrameFormat, value: (Int, Int, Int) -> Int) throws -> Frame {
        let frame = try FramePool(capacity: 0).makeFrame(format)
        for (component, size) in frame.componentSizes {
            for (x, y) in size.places {
                frame[component: component, x, y] = value(component, x, y)
            }
        }
        return frame
    }

    /// An 8-bit RGB picture with the colour that `color` gives for each column and row.
    package static func picture(
        _ size: Size, hasAlpha: Bool = false, color: (Int, Int) -> RGBA
    ) throws -> Frame {
        let colors = size.places.map(color)
        return try make(FrameFormat(size: size, pixels: PixelFormat(.rgb, hasAlpha: hasAlpha))) {
            component, x, y in
            Int((colors[y * size.width + x][component].clamped(to: 0...1) * 255).rounded())
        }
    }

    /// An opaque picture in which every pixel has a random colour.
    package static func noise(_ size: Size = Size(24, 16), seed: Int = 1) throws -> Frame {
        var random = SeededGenerator(seed: seed)
        return try picture(size) { _, _ in RGBA((0..<4).map { _ in random.double(0...1) }) }
    }

    /// The colour of a pixel of an RGB frame.
    package subscript(x: Int, y: Int) -> RGBA {
        let codes = RGBA((0..<4).map { Double(self[component: $0, x, y]) }) / format.pixels.maximum
        return RGBA(codes.x, codes.y, codes.z, format.pixels.hasAlpha ? codes.w : 1)
    }

    /// How many code values of 255 the worst pixel of an RGB frame is from what was expected.
    package func error(against expected: (Int, Int) -> RGBA) -> Double {
        format.size.places.map { x, y in
            let gap = self[x, y] - expected(x, y).clamped(lowerBound: .zero, upperBound: .one)
            return max(gap.max(), -gap.min()) * 255
        }.max() ?? 0
    }
}

extension RGBA {
    package var rgb: SIMD3<Double> { SIMD3(x, y, z) }
}
