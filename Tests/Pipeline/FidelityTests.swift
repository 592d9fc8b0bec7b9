import HalationTestbed

struct FidelityTests {
    /// Feedback is kept for exports only where nothing falls short.
    @Test("A stabilised clip falls short of its export until its correction is known")
    func unstabilized() throws {
        let frame = try Frame.noise()
        var scene = Scene(frame)
        var source = SourceFrame(frame)
        func fidelity() throws -> Fidelity {
            FrameInputs(try scene.composition().layout(ofFrame: 0), sources: [source]).fidelity
        }
        #expect(try fidelity() == [])
        scene.timeline.clips[0].stabilize = Stabilization()
        #expect(try fidelity() == .unstabilized)
        source.shape.correction = SourceShape.Correction(zoom: 1, angle: 0, shift: .zero)
        #expect(try fidelity() == [])
    }
}
