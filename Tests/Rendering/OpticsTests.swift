import HalationTestbed

/// The effects that read a pixel's neighbours, or depend on its place.
struct OpticsTests {
    /// Two greys that meet between columns 31 and 32.
    private func edge(from left: Double, to right: Double) throws -> Frame {
        try Frame.picture(Size(64, 8)) { x, _ in RGBA(SIMD3(repeating: x < 32 ? left : right), 1) }
    }

    /// The share of a Gaussian around column `x` that lies right of that edge.
    private func share(beyondEdgeFrom x: Int, sigma: Double) -> Double {
        (1 + erf((Double(x) + 0.5 - 32) / (sigma * 2.0.squareRoot()))) / 2
    }

    @Test("Sharpen adds what a Gaussian takes away", arguments: TestDevice.all)
    func sharpen(device: TestDevice) throws {
        let source = try edge(from: 0.4, to: 0.6)
        let error = try source.through("sharpen:amount=1.5,radius=3", on: device).error { x, y in
            let soft = 0.4 + 0.2 * share(beyondEdgeFrom: x, sigma: 3)
            return RGBA(source[x, y].rgb + 1.5 * (source[x, y].rgb - soft), 1)
        }
        #expect(error <= 2)
    }

    @Test("Bloom screens a Gaussian of what is over the threshold", arguments: TestDevice.all)
    func bloom(device: TestDevice) throws {
        let source = try edge(from: 0.2, to: 0.8)
        let result = try source.through("bloom:amount=1.5,threshold=0.6,radius=6", on: device)
        let error = result.error { x, y in
            // 0.8 is half way from the threshold to white.
            let glow = 1.5 * 0.8 * 0.5 * share(beyondEdgeFrom: x, sigma: 6)
            return RGBA(1 - (1 - source[x, y].rgb) * (1 - glow), 1)
        }
        #expect(error <= 2)
    }

    @Test("Halation tints the dark side of an edge alone", arguments: TestDevice.all)
    func halation(device: TestDevice) throws {
        let source = try edge(from: 0.2, to: 0.8)
        let error = try source.through("halation:radius=6", on: device).error { x, y in
            let glow = x < 32 ? 0.5 * share(beyondEdgeFrom: x, sigma: 6) : 0
            return RGBA(1 - (1 - source[x, y].rgb) * (1 - glow * SIMD3(1, 0.2, 0)), 1)
        }
        #expect(error <= 2)
    }

    @Test(
        "Grain has the strength that is asked, no bias, and no memory", arguments: TestDevice.all,
        [1, 2.5])
    func grain(device: TestDevice, size: Double) throws {
        let source = try Frame.picture(Size(96, 96)) { _, _ in [0.5, 0.5, 0.5, 1] }
        func grain(frame: Int, seed: Int = 0) throws -> [Double] {
            let effect = "grain:amount=0.08,size=\(size),seed=\(seed)"
            let result = try source.through(effect, on: device, frame: frame)
            return source.format.size.places.map { (result[$0, $1].y - source[$0, $1].y) / 0.08 }
        }
        func meanProduct(_ one: [Double], _ other: some Sequence<Double>) -> Double {
            zip(one, other).map(*).reduce(0, +) / Double(one.count)
        }
        // Some 1,500 independent grains give each of these a standard error of about 0.03.
        let first = try grain(frame: 0)
        #expect(abs(first.reduce(0, +) / Double(first.count)) < 0.1)
        #expect(abs(meanProduct(first, first) - 1) < 0.1)
        #expect(abs(meanProduct(first, first.dropFirst(5))) < 0.1)
        #expect(abs(meanProduct(first, first.dropFirst(5 * 96))) < 0.1)
        #expect(abs(meanProduct(first, try grain(frame: 1))) < 0.1)
        #expect(abs(meanProduct(first, try grain(frame: 0, seed: 1))) < 0.1)
        #expect(try grain(frame: 0) == first)
    }

    @Test("Grain leaves black and white clean", arguments: TestDevice.all)
    func grainAtEnds(device: TestDevice) throws {
        let source = try edge(from: 0, to: 1)
        #expect(try source.through("grain:amount=0.3", on: device).error { source[$0, $1] } <= 1)
    }

    @Test(
        "Each square of four pixels a side is their mean, and outside the region nothing changes",
        arguments: TestDevice.all, [SIMD4(0, 0, 24, 16), SIMD4(6, 2, 18, 10)])
    func pixelate(device: TestDevice, region: SIMD4<Int>) throws {
        let source = try Frame.noise(Size(24, 16))
        let shares = SIMD4<Double>(region) / [24, 16, 24, 16]
        let effect = "pixelate:size=4,region=\(shares.x)/\(shares.y)/\(shares.z)/\(shares.w)"
        let error = try source.through(effect, on: device).error { x, y in
            guard (region.x..<region.z).contains(x), (region.y..<region.w).contains(y) else {
                return source[x, y]
            }
            let (left, top) = (x - (x - region.x) % 4, y - (y - region.y) % 4)
            return Size(4, 4).places.reduce(.zero) { $0 + source[left + $1.x, top + $1.y] } / 16
        }
        #expect(error <= 2)
        let backwards = "pixelate:size=4,region=\(shares.z)/\(shares.y)/\(shares.x)/\(shares.w)"
        let forwards = try source.through(effect, on: device)
        #expect(try source.through(backwards, on: device).error { forwards[$0, $1] } <= 0.01)
    }

    @Test("Aberration enlarges red and shrinks blue about the centre", arguments: TestDevice.all)
    func chromaticAberration(device: TestDevice) throws {
        // The corners are 25 pixels from the centre.
        let source = try Frame.waves(Size(40, 30))
        let error = try source.through("chromatic-aberration:amount=2.5", on: device).error {
            x, y in
            let offset = pixelCenter(x, y) - [20, 15]
            let red = source.bilinear(at: [20, 15] + 0.9 * offset).x
            return RGBA(red, source[x, y].y, source.bilinear(at: [20, 15] + 1.1 * offset).z, 1)
        }
        #expect(error <= 2)
    }

    @Test(
        "Distortion is radial and quadratic, and never reads outside", arguments: TestDevice.all,
        [0.5, -0.25])
    func lensDistortion(device: TestDevice, amount: Double) throws {
        let source = try Frame.waves(Size(40, 30))
        let error = try source.through("lens-distortion:amount=\(amount)", on: device).error {
            x, y in
            let offset = pixelCenter(x, y) - [20, 15]
            let stretch = 1 + amount * (offset * offset).sum() / 625
            return source.bilinear(at: [20, 15] + offset * stretch / max(1 + amount, 1))
        }
        #expect(error <= 2)
    }

    @Test(
        "A length in pixels scales with the output", arguments: TestDevice.all,
        [
            ("sharpen", "radius"), ("bloom", "radius"), ("halation", "radius"), ("grain", "size"),
            ("pixelate", "size"), ("chromatic-aberration", "amount"),
        ])
    func scalesWithOutput(device: TestDevice, length: (effect: String, key: String)) throws {
        let source = try Frame.waves(Size(48, 32))
        var proxy = Scene(source, effects: [Effect(length.effect, [length.key: 12])])
        proxy.timeline.output.referenceSize = Size(144, 96)
        let expected = try source.through("\(length.effect):\(length.key)=4", on: device)
        #expect(try proxy.render(on: device).difference(from: expected) <= 1)
    }
}
