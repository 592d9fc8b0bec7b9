import HalationTestbed

@testable import HalationPlanning

struct SpeedRampTests {
    /// From 1 at 1 s to 3 at 3 s.
    @Test(
        "A ramp plays the integral of its speed, which holds outside its keys",
        arguments: [(Ease.linear, 2.5, 5.0), (.smooth, 2.375, 5.0), (.hold, 2.0, 3.0)])
    func integral(ease: Ease, halfway: Double, end: Double) throws {
        let ramp = try SpeedRamp(
            [Keyframe(at: 1, value: 1, ease: ease), Keyframe(at: 3, value: 3)], place: "speed")
        for (time, distance) in zip([0.0, 1, 2, 3, 4], [0, 1, halfway, end, end + 3]) {
            #expect(abs(ramp.distance(after: time) - distance) < 1e-12)
        }
    }

    @Test("Its slope is its keyframes' value, and `time` undoes `distance`", arguments: 0..<20)
    func slopeAndInverse(seed: Int) throws {
        var random = SeededGenerator(seed: seed)
        let keys = (0..<random.int(1...5)).map { index in
            Keyframe(
                at: Time(2 * index + random.int(0...1)), value: random.double(0.1...16),
                ease: random.pick(Ease.allCases))
        }
        let ramp = try SpeedRamp(keys, place: "speed")
        let speed = try Curve(Animated(keyframes: keys), place: "speed", within: 0.1...16)
        // Keys lie on whole seconds, where a speed may jump.
        for time in stride(from: 0.25, to: 11, by: 0.5) {
            let rise = ramp.distance(after: time + 1e-4) - ramp.distance(after: time - 1e-4)
            #expect(abs(rise / 2e-4 - speed.value(at: time).x) < 1e-5)
            #expect(abs(ramp.time(after: ramp.distance(after: time)) - time) < 1e-9)
        }
    }
}
