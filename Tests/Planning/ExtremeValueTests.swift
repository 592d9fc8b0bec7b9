import HalationTestbed

/// Values that a timeline can hold, and that its arithmetic cannot.
struct ExtremeValueTests {
    @Test("A source time of thousands of years is refused at its place")
    func farTimes() throws {
        var (late, looped) = (Clip(text: "a", duration: 1), Clip(text: "a", duration: 1))
        late.in = 999_999_999_999
        (looped.loop, looped.out) = (true, 999_999_999_999)
        for (clip, place) in [(late, "clips[0].in"), (looped, "clips[0].out")] {
            var scene = Scene(size: Size(32, 32))
            scene.timeline.clips = [clip]
            #expect(try failure(of: scene.composition).place == place)
        }
    }

    @Test("An effect over time keeps pictures of bounded size, however far a sliver is enlarged")
    func enlargedSliver() throws {
        var clip = Clip(color: .white, duration: 1)
        (clip.crop, clip.fit, clip.scale) = ([0.5, 0, 0.499_998_5, 0], .cover, 1_000)
        clip.effects = [Effect("denoise")]
        var scene = Scene(size: Size(4_096, 4_096))
        scene.timeline.clips = [clip]
        let request = try #require(scene.composition().layout(ofFrame: 0).temporals.first)
        #expect((1...Limits.picturePixels * 64).contains(request.effect.byteCount))
    }
}
