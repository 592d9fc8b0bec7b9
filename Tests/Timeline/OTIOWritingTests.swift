import HalationTestbed

struct OTIOWritingTests {
    private func roundTrip(_ scene: Scene) throws -> Timeline {
        try Timeline(otio: scene.composition().otio().text)
    }

    @Test("Random cuts, speeds and transitions come back to the frame", arguments: 1...6)
    func randomFilms(seed: Int) throws {
        var random = SeededGenerator(seed: seed)
        var scene = Scene(size: Size(24, 16))
        let fps = random.pick([24, Rational(30_000, 1_001), 50])
        scene.timeline.output.fps = fps
        let source = scene.clip(try Frame.noise(), hasSound: true)
        scene.timeline.clips = (0..<20).map { index in
            var clip = source
            clip.in = Rational(random.int(0...4_000_000), 1_000_000)
            clip.duration = Rational(random.int(6...12)) / fps
            clip.speed = random.pick([1, 1, 0, Rational(1, 3), 2.5])
            clip.reverse = clip.speed != 0 && random.int(0...3) == 0
            clip.audio = random.int(0...3) > 0
            if index > 0, random.int(0...1) == 0 {
                let length = Rational(random.int(1...3)) / fps
                clip.transition = Transition(random.pick(["dissolve", "iris"]), duration: length)
            }
            return clip
        }
        let back = try roundTrip(scene)
        #expect(back.clips == scene.timeline.clips)
        #expect(back.layers.isEmpty && back.warnings.isEmpty)
    }

    @Test("Titles, subtitles and gaps come back")
    func withoutMedia() throws {
        var scene = Scene(size: Size(24, 16))
        var title = Clip(text: "Day one", duration: 1)
        title.style.size = 96
        var subtitles = Clip(source: URL(filePath: "/captions.srt"))
        subtitles.duration = 3
        scene.timeline.clips = [title, Clip(color: .transparent, duration: 2)]
        scene.timeline.layers = [subtitles, title]
        let back = try roundTrip(scene)
        #expect(back.clips == scene.timeline.clips)
        #expect(back.layers == scene.timeline.layers)
    }

    @Test("A layer that starts before the film is cut there, with a warning")
    func earlyLayer() throws {
        var scene = Scene(try Frame.noise())
        var layer = scene.timeline.clips[0]
        (layer.at, layer.duration, layer.speed) = (-11, 3, 2)
        scene.timeline.layers = [layer]
        #expect(try scene.composition().otio().warnings.map(\.place) == ["layers[0]"])
        #expect(try roundTrip(scene).layers.map { [$0.at, $0.in, $0.duration] } == [[0, 2, 2]])
    }
}
