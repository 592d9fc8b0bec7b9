import HalationTestbed

struct ColorTests {
    private func flat(
        _ codes: [Int], _ pixels: PixelFormat, configure: (inout ColorSpace) -> Void = { _ in }
    ) throws -> Frame {
        var format = FrameFormat(size: Size(16, 8), pixels: pixels)
        configure(&format.color)
        return try Frame.make(format) { component, _, _ in codes[component] }
    }

    private func codes(of frame: Frame) -> [Int] { (0..<3).map { frame[component: $0, 3, 2] } }

    /// The equations of ITU-R BT.601 and BT.709, from limited-range 8-bit codes to RGB.
    private func rgb(_ codes: [Int], red: Double, blue: Double) -> RGBA {
        let (y, cb, cr) = (
            Double(codes[0] - 16) / 219, Double(codes[1] - 128) / 224, Double(codes[2] - 128) / 224
        )
        let (r, b) = (y + 2 * (1 - red) * cr, y + 2 * (1 - blue) * cb)
        return RGBA(r, (y - red * r - blue * b) / (1 - red - blue), b, 1)
    }

    static let layouts = [
        PixelFormat.yuv420, .nv12, .p010, PixelFormat(.yuv, depth: 10, chromaShift: [1, 0]),
        PixelFormat(.yuv, depth: 16),
    ]

    @Test("Each layout decodes by its own matrix", arguments: TestDevice.all, layouts)
    func matrices(device: TestDevice, pixels: PixelFormat) throws {
        let green = [112, 86, 81]
        for (matrix, red, blue) in [(YUVMatrix.bt601, 0.299, 0.114), (.bt709, 0.2126, 0.0722)] {
            let source = try flat(green.map { $0 << (pixels.depth - 8) }, pixels) {
                $0.matrix = matrix
            }
            #expect(
                try Scene(source).render(on: device, as: PixelFormat(.rgb, depth: 16)).error {
                    _, _ in
                    rgb(green, red: red, blue: blue)
                } <= 0.1)
        }
    }

    @Test("Each layout encodes as BT.709 in limited range", arguments: TestDevice.all, layouts)
    func encoding(device: TestDevice, pixels: PixelFormat) throws {
        let source = try Frame.picture(Size(16, 8)) { _, _ in RGBA(1, 0, 0, 1) }
        let (luma, blue): (Double, Double) = (16 + 219 * 0.2126, 128 - 112 * 0.2126 / 0.9278)
        let expected = [luma, blue, 240].map {
            Int(($0 * Double(1 << (pixels.depth - 8))).rounded())
        }
        #expect(try codes(of: Scene(source).render(on: device, as: pixels)) == expected)
    }

    @Test("Full range is taken to limited", arguments: TestDevice.all)
    func fullRange(device: TestDevice) throws {
        for (full, limited) in [(0, 16), (255, 235)] {
            let source = try flat([full, 128, 128], .yuv420) { $0.range = .full }
            #expect(
                try codes(of: Scene(source).render(on: device, as: .yuv420)) == [limited, 128, 128])
        }
    }

    @Test("Dither leaves a value that no effect has changed as it is", arguments: TestDevice.all)
    func ditherKeepsWholeValues(device: TestDevice) throws {
        let source = try Frame.make(FrameFormat(size: Size(220, 8), pixels: .yuv420)) {
            component, x, _ in component == 0 ? 16 + x : 128
        }
        #expect(
            try Scene(source, effects: [Effect("brightness")]).render(on: device, as: .yuv420)
                .difference(from: source) == 0)
    }

    @Test(
        "Chroma stays where it is sited", arguments: TestDevice.all,
        [(ChromaSiting.left, 0.0), (.center, 0.5)])
    func siting(device: TestDevice, siting: (ChromaSiting, Double)) throws {
        // Cb rises by 4 for each luma column, and the output's samples lie on the even ones.
        var format = FrameFormat(size: Size(16, 8), pixels: .yuv420)
        format.siting = siting.0
        let source = try Frame.make(format) { component, x, _ in
            component == 1 ? 100 + 8 * x + Int(4 * siting.1) : 128
        }
        let result = try Scene(source, effects: [Effect("brightness")]).render(
            on: device, as: .yuv420)
        #expect((1..<7).map { result[component: 1, $0, 1] } == (1..<7).map { 100 + 8 * $0 })
    }

    @Test(
        "SDR white is 203 nits in HDR: 75% in HLG and 58% in PQ, by ITU-R BT.2408",
        arguments: TestDevice.all)
    func referenceWhite(device: TestDevice) throws {
        for (transfer, code) in [(Transfer.hlg, 721), (.pq, 573)] {
            var scene = Scene(try flat([235, 128, 128], .yuv420))
            scene.timeline.output.color = transfer
            #expect(try codes(of: scene.render(on: device, as: .p010)) == [code, 512, 512])
        }
    }

    @Test("HLG is tone-mapped into SDR, and kept as it is in HLG", arguments: TestDevice.all)
    func toneMapping(device: TestDevice) throws {
        for code in [64, 397, 721, 940] {
            var scene = Scene(
                try flat([code, 512, 512], .p010) { $0 = .video(.hlg) },
                effects: [Effect("exposure")])
            let luma = try codes(of: scene.render(on: device, as: .yuv420))[0]
            #expect(abs(Double(luma) - toneMappedLuma(nits: nits(ofHLGGrey: code))) < 1)
            scene.timeline.output.color = .hlg
            #expect(try codes(of: scene.render(on: device, as: .p010)) == [code, 512, 512])
        }
    }

    @Test(
        "Highlights follow the documented curve, at their own size and enlarged",
        arguments: TestDevice.all, [1, 3])
    func highlightsKeepDetail(device: TestDevice, enlargement: Int) throws {
        for nits in [40.0, 203, 400, 600, 800] {
            let signal = SIMD3<Double>(repeating: nits / 203).inPQ.x
            let source = try flat([Int(64.5 + 876 * signal), 512, 512], .p010) { $0 = .video(.pq) }
            var scene = Scene(source)
            scene.timeline.output.size = Resolution(Size(source.format.size.sides &* enlargement))
            let luma = try codes(of: scene.render(on: device, as: .yuv420))[0]
            #expect(abs(Double(luma) - toneMappedLuma(nits: nits)) < 1, "\(nits) nits")
        }
    }
}
