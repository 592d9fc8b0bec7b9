import HalationCache
import HalationTestbed

/// Where a film is cut into segments, and what their digests go by.
struct SegmentTests {
    /// Colours that last whole frames, some with transitions, under some layers.
    private func randomScene(seed: Int) -> Scene {
        var random = SeededGenerator(seed: seed)
        var scene = Scene(size: Size(32, 32))
        scene.timeline.clips = (0..<random.int(1...5)).map { index in
            var clip = Clip(color: .white, duration: Rational(random.int(60...700), 30))
            if index > 0, random.int(0...1) == 0 {
                clip.transition = Transition("dissolve", duration: Rational(random.int(1...30), 30))
            }
            return clip
        }
        scene.timeline.layers = (0..<random.int(0...6)).map { _ in
            var layer = Clip(color: .black, duration: Rational(random.int(1...300), 30))
            layer.at = Rational(random.int(0...900), 30)
            return layer
        }
        return scene
    }

    private func digests(of scene: Scene) throws -> [Digest] {
        let film = try scene.composition()
        var digests = SegmentDigest(film)
        return try film.picture.segments.map { segment in
            try digests.digest(of: segment.frames) { _ in Digest("") }
        }
    }

    @Test("Segments tile the film in up to 8 s each, and know their clips", arguments: 0..<30)
    func tiling(seed: Int) throws {
        let film = try randomScene(seed: seed).composition().picture
        #expect(film.segments.flatMap(\.frames) == Array(0..<film.frameCount))
        for segment in film.segments {
            let showing = film.clips.indices.filter {
                film.clips[$0].frames.overlaps(segment.frames)
            }
            #expect((1...240).contains(segment.frames.count))
            #expect(segment.clips + segment.layers == showing)
        }
    }

    @Test(
        "A layer's edges end segments, or move outwards so as to leave a second",
        arguments: [
            (0..<29, [0, 30, 240]), (0..<210, [0, 210, 240]), (0..<211, [0, 240]),
            (60..<87, [0, 60, 90, 240]), (29..<240, [0, 240]), (225..<240, [0, 210, 240]),
        ])
    func layerEdges(frames: Range<Int>, starts: [Int]) throws {
        var scene = Scene(size: Size(32, 32))
        var layer = Clip(color: .black, duration: Rational(frames.count, 30))
        layer.at = Rational(frames.lowerBound, 30)
        scene.timeline.clips = [Clip(color: .white, duration: 9)]
        scene.timeline.layers = [layer]
        #expect(try scene.composition().picture.segments.map(\.frames.lowerBound) == starts)
    }

    @Test("Segments keep their digests when a clip is put before them", arguments: 0..<10)
    func moving(seed: Int) throws {
        var scene = randomScene(seed: seed)
        scene.timeline.layers = []
        let before = try digests(of: scene)
        scene.timeline.clips.insert(Clip(color: .black, duration: Rational(seed + 1, 30)), at: 0)
        #expect(try Array(digests(of: scene).dropFirst()) == before)
    }

    @Test("A nested film that gains footage, and so a shape of its own, has other digests")
    func nestedShape() throws {
        var scene = Scene(size: Size(36, 64))
        // It has the size that a film without footage is given.
        let footage = scene.clip(
            try FramePool().makeFrame(FrameFormat(size: Size(1_920, 1_080), pixels: .yuv420)))
        let title = Clip(text: "a", duration: 1)
        let all = try [[title], [title, footage]].map { clips in
            var nested = Clip(timeline: Timeline(clips: clips))
            (nested.fit, nested.out) = (.cover, 1)
            scene.timeline.clips = [nested]
            return try digests(of: scene)
        }
        #expect(all[0] != all[1])
    }
}
