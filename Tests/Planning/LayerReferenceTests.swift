import HalationTestbed

/// Which layers a mask or an effect may name as `@id`.
struct LayerReferenceTests {
    private func masked(by id: String) -> Clip {
        var (clip, mask) = (Clip(color: .white, duration: 1), Mask())
        mask.matte = .layer(id)
        clip.mask = [mask]
        return clip
    }

    private func film(reading layer: Clip, sources: [URL: SourceInfo] = [:]) throws -> Composition {
        var layer = layer
        (layer.id, layer.opacity) = ("matte", 0)
        return try Composition(
            NestedTimelines(Timeline(clips: [masked(by: "matte")], layers: [layer])),
            sources: sources, library: EffectLibrary(folders: []))
    }

    @Test("A title and subtitles can be read, however faint they are")
    func text() throws {
        for layer in [Clip(text: "a"), Clip(source: URL(filePath: "/cues.srt"))] {
            let requests = try film(reading: layer).layout(ofFrame: 0).requests
            #expect(requests.map { $0.subject.source.typography != nil } == [true])
        }
    }

    @Test("Sound, a subtitle track, a layer with no video and an adjustment cannot")
    func noPicture() throws {
        let sound = URL(filePath: "/sound.wav")
        var info = SourceInfo(container: "wav")
        info.duration = 1
        info.audioTracks = [
            AudioInfo(codec: "pcm", sampleRate: 48_000, channels: 2, streamIndex: 0)
        ]
        var (track, hidden) = (Clip(source: URL(filePath: "/cues.srt")), Clip(color: .white))
        (track.burn, hidden.video) = (false, false)
        for layer in [Clip(source: sound), track, hidden, Clip(adjusting: [])] {
            let error = try failure { try film(reading: layer, sources: [sound: info]) }
            #expect(error.place == "clips[0].mask.matte")
            #expect(error.message.hasSuffix("must be one layer with a picture"))
        }
    }

    @Test(
        "A chain has at most 16 levels, in whatever order it is written", arguments: [false, true])
    func depth(isReversed: Bool) throws {
        func chain(levels: Int) throws -> Composition {
            let layers = (0...levels).map { level in
                var layer = level == 0 ? Clip(color: .white) : masked(by: "\(level - 1)")
                layer.id = "\(level)"
                return layer
            }
            var scene = Scene(size: Size(32, 32))
            scene.timeline.clips = [Clip(color: .black, duration: 1)]
            scene.timeline.layers = isReversed ? layers.reversed() : layers
            return try scene.composition()
        }
        _ = try chain(levels: 16)
        #expect(try failure { try chain(levels: 17) }.code == .limitExceeded)
    }
}
