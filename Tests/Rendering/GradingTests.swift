import HalationTestbed

/// The effects that change each colour by itself.
struct GradingTests {
    private typealias RGB = SIMD3<Double>

    private func error(
        of effect: String, on device: TestDevice, against formula: (RGB) -> RGB
    ) throws -> Double {
        let source = try Frame.noise()
        return try source.through(effect, on: device).error { RGBA(formula(source[$0, $1].rgb), 1) }
    }

    /// What an effect makes of each colour.
    private func results(_ effect: String, of colors: [RGB], on device: TestDevice) throws -> [RGBA]
    {
        let source = try Frame.picture(Size(colors.count, 2), hasAlpha: true) { x, _ in
            RGBA(colors[x], 1)
        }
        let result = try source.through(effect, on: device)
        return colors.indices.map { result[$0, 0] }
    }

    private let greys = (0..<32).map { RGB(repeating: Double($0) / 31) }

    @Test(
        "Temperature scales light by the ratio of two black bodies, and keeps white's luminance",
        arguments: TestDevice.all, [(3_200.0, 0.0), (6_500, 0), (11_000, 0.6)])
    func temperature(device: TestDevice, setting: (kelvin: Double, tint: Double)) throws {
        func wien(_ kelvin: Double) -> RGB {
            RGB(630e-9, 540e-9, 450e-9).each { pow($0, -5) * exp(-1.4388e-2 / ($0 * kelvin)) }
        }
        let gain = wien(6_500) / wien(setting.kelvin) * RGB(1, pow(2, -setting.tint / 2), 1)
        let effect = "temperature:kelvin=\(setting.kelvin),tint=\(setting.tint)"
        let error = try error(of: effect, on: device) { color in
            (color.each { pow($0, 2.4) } * gain / gain.luma709).each { pow($0, 1 / 2.4) }
        }
        #expect(error <= 2)
    }

    @Test("In HDR too, temperature scales light", arguments: TestDevice.all)
    func temperatureInHDR(device: TestDevice) throws {
        var scene = Scene(size: Size(4, 4))
        var clip = Clip(color: .white)
        clip.effects = [Effect("temperature", ["tint": 1])]
        (scene.timeline.clips, scene.timeline.output.color) = ([clip], .pq)
        let frame = try scene.render(on: device, as: PixelFormat(.rgb, depth: 16))
        let light = frame[1, 1].rgb.lightOfPQ.inBT709
        #expect(abs(light.y / light.x / pow(2, -0.5) - 1) <= 0.01)
    }

    @Test("Levels stretch, bend and clip", arguments: TestDevice.all)
    func levels(device: TestDevice) throws {
        let effect = "levels:black=0.21,white=0.7,gamma=1.5,outputBlack=0.1,outputWhite=0.9"
        let error = try error(of: effect, on: device) { color in
            color.each { 0.1 + 0.8 * pow((($0 - 0.21) / 0.49).clamped(to: 0...1), 1 / 1.5) }
        }
        #expect(error <= 2)
    }

    @Test("Lift, gamma and gain work on each component", arguments: TestDevice.all)
    func liftGammaGain(device: TestDevice) throws {
        let effect = "lift-gamma-gain:lift=0.1/0/-0.2,gamma=1.4/1/0.8,gain=0.9"
        let error = try error(of: effect, on: device) { color in
            let line = RGB(0.09, 0, -0.18) + RGB(0.81, 0.9, 1.08) * color
            return RGB(pow(line.x, 1 / 1.4), line.y, pow(max(line.z, 0), 1.25))
        }
        #expect(error <= 2)
    }

    @Test(
        "Vibrance keeps luma, greys and pure colours, and adds most to the palest",
        arguments: TestDevice.all)
    func vibrance(device: TestDevice) throws {
        let colors: [RGB] = [
            [0.6, 0.6, 0.6], [0.6, 0.48, 0.48], [0.6, 0.24, 0.24], [0.6, 0, 0],
        ]
        let results = try results("vibrance:amount=1", of: colors, on: device).map(\.rgb)
        for (color, result) in zip(colors, results) {
            let saturation = (color.x - color.y) / color.x
            let spread = (color.x - color.y) * (1 + pow(1 - saturation, 2))
            #expect(abs(result.x - result.y - spread) <= 3 / 255)
            #expect(abs(result.luma709 - color.luma709) <= 2 / 255)
        }
    }

    @Test(
        "Shadows and highlights move their own tones, and keep the order of all",
        arguments: TestDevice.all, [(2.0, 0.0), (0, -2), (2, -2), (-1, 1)])
    func highlightsShadows(
        device: TestDevice, setting: (shadows: Double, highlights: Double)
    ) throws {
        let effect =
            "highlights-shadows:shadows=\(setting.shadows),highlights=\(setting.highlights)"
        let tones = try results(effect, of: greys, on: device).map(\.y)
        for (grey, tone) in zip(greys.map(\.y), tones) {
            let lifted = setting.shadows * grey * pow(1 - grey, 3)
            let held = setting.highlights * pow(grey, 3) * (1 - grey)
            #expect(abs(tone - (grey + lifted + held)) <= 2 / 255)
        }
        #expect(zip(tones, tones.dropFirst()).allSatisfy { $0 <= $1 + 1.5 / 255 })
    }

    @Test(
        "A key clears its screen, lit or shaded, and leaves other colours be",
        arguments: TestDevice.all)
    func chromaKey(device: TestDevice) throws {
        let screens: [RGB] = [[0, 0.7, 0.2], [0, 0.42, 0.12], [0, 1, 0], [0.25, 0.75, 0.35]]
        #expect(try results("chroma-key", of: screens, on: device).allSatisfy { $0.w == 0 })
        #expect(try results("chroma-key:key=#0047bb", of: [[0.1, 0.3, 0.8]], on: device)[0].w == 0)
        let others: [RGB] = [
            [0.9, 0.65, 0.55], [1, 1, 1], [0, 0, 0], [0.9, 0.8, 0.1], [0, 0.2, 0.9],
        ]
        for (color, result) in zip(others, try results("chroma-key", of: others, on: device)) {
            #expect((result - RGBA(color, 1)).rgb.each(abs).max() <= 2 / 255)
            #expect(result.w == 1)
        }
    }

    @Test(
        "An edge that is part screen is part clear, and loses its cast", arguments: TestDevice.all)
    func despill(device: TestDevice) throws {
        let edge = 0.65 * RGB(repeating: 0.6) + 0.35 * RGB(0, 0.7, 0.2)
        let result = try results("chroma-key", of: [edge], on: device)[0]
        // 0.35 is half way through the soft band from 0.2 to 0.5.
        #expect(abs(result.w - 0.5) <= 0.03)
        #expect((result.rgb - edge.luma709).each(abs).max() <= 2 / 255)
        let kept = try results("chroma-key:despill=0", of: [edge], on: device)[0]
        #expect((kept.rgb - edge).each(abs).max() <= 2 / 255)
    }

    @Test(
        "Noir is grey, with hard contrast, dark blues and dark corners", arguments: TestDevice.all)
    func noir(device: TestDevice) throws {
        let source = try Frame.noise()
        let error = try source.through("noir", on: device).error { x, y in
            let offset = pixelCenter(x, y) / source.format.size.vector - 0.5
            let tone = smoothstep(0.03, 0.95, (source[x, y].rgb * [0.5, 0.45, 0.05]).sum())
            return RGBA(RGB(repeating: tone * (1 - 0.7 * (offset * offset).sum())), 1)
        }
        #expect(error <= 2)
    }

    @Test("Chrome deepens and cools shadows, and strengthens colour", arguments: TestDevice.all)
    func chrome(device: TestDevice) throws {
        let colors: [RGB] = [.zero, .one, .one * 0.2, .one * 0.8, [0.6, 0.4, 0.4]]
        let results = try results("chrome", of: colors, on: device).map(\.rgb)
        #expect(results[0].max() <= 1 / 255 && results[1].min() >= 254 / 255)
        #expect(results[2].max() < 0.18 && results[2].z > results[2].x)
        #expect(results[3].min() > 0.82 && results[3].x > results[3].z)
        #expect(results[4].x - results[4].y > 0.26)
    }

    @Test("Fade mutes colour, and narrows the tones to those of a print", arguments: TestDevice.all)
    func fade(device: TestDevice) throws {
        let error = try error(of: "fade", on: device) { color in
            let muted = 0.7 * color + 0.3 * color.luma709
            return RGB(0.11, 0.12, 0.14) * (1 - muted) + RGB(0.97, 0.94, 0.88) * muted
        }
        #expect(error <= 2)
    }

    @Test(
        "At its neutral setting an effect changes nothing", arguments: TestDevice.all,
        [
            "levels", "lift-gamma-gain", "highlights-shadows", "vibrance:amount=0",
            "noir:intensity=0", "chrome:intensity=0", "fade:intensity=0", "chroma-key:key=#808080",
        ])
    func neutral(device: TestDevice, effect: String) throws {
        #expect(try error(of: effect, on: device) { $0 } <= 1)
    }
}
