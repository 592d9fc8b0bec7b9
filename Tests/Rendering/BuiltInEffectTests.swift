import HalationTestbed

/// What holds for every file in `Shaders/effects`.
struct BuiltInEffectTests {
    static let names =
        ((try? FileManager.default.contentsOfDirectory(
            atPath: Workspace.project.appending(path: "Shaders/effects").path)) ?? [])
        .map { String($0.dropLast(".glsl".count)) }.sorted()

    @Test("Every effect and parameter says what it does, and every number has a range")
    func documented() throws {
        #expect(Self.names.count >= 25)
        let library = EffectLibrary(folders: [])
        for name in library.names {
            let file = try library.definition(named: name).file
            #expect(file.summary.hasSuffix("."), "\(name)")
            for parameter in file.parameters {
                #expect(parameter.summary.hasSuffix("."), "\(name).\(parameter.name)")
                let isNumber =
                    !parameter.isColor && !parameter.isDiscrete && parameter.control != .curve
                #expect(parameter.range != nil || !isNumber)
            }
        }
    }

    @Test("Every renderer draws what Vulkan draws", arguments: TestDevice.processors, names)
    func renderersAgree(device: TestDevice, name: String) throws {
        let source = try Frame.noise(Size(40, 24))
        let expected = try source.through(name, on: .vulkan, frame: 7)
        #expect(try source.through(name, on: device, frame: 7).difference(from: expected) <= 2)
    }

    @Test("An effect keeps alpha", arguments: TestDevice.all, names)
    func keepsAlpha(device: TestDevice, name: String) throws {
        // Reds, which no default key takes out.
        let source = try Frame.picture(Size(16, 8), hasAlpha: true) { x, y in
            [0.5 + Double(x) / 32, Double(y) / 32, 0.3, 0.6]
        }
        let result = try source.through(name, on: device)
        #expect(source.format.size.places.allSatisfy { abs(result[$0, $1].w - 0.6) <= 1 / 255 })
    }

    @Test(
        "Colours far outside 0 to 1 stay finite, at both ends of every range",
        arguments: TestDevice.all, names)
    func staysFinite(device: TestDevice, name: String) throws {
        let workspace = try Workspace()
        // A comparison with NaN is false.
        let judge = try workspace.write(
            "finite.glsl",
            "vec4 color(vec4 p) { return vec4(vec3(all(lessThan(abs(p), vec4(1e30)))), 1.0); }")
        let parameters = try EffectLibrary(folders: []).definition(named: name).file.parameters
        for end in [\ClosedRange<Double>.lowerBound, \.upperBound] {
            var effect = Effect(name)
            for parameter in parameters {
                effect.params[parameter.name] = parameter.range.map {
                    Animated(ParameterValue([$0[keyPath: end]]))
                }
            }
            let chain = [Effect("contrast", ["amount": 4]), effect, Effect(judge.path)]
            let result = try Scene(Frame.noise(), effects: chain).render(on: device)
            #expect(result.error { _, _ in .one } <= 1)
        }
    }
}
