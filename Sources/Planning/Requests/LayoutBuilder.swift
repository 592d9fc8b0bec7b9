import HalationCore
import HalationPasses

extension Composition {
    /// What a frame shows, and the source frames that it needs.
    ///
    /// The next frame is expected `step` frames on. No source in `unsteady` is trusted to hide
    /// what lies under it.
    package func layout(
        ofFrame frame: Int, step: Int = 1, unsteady: Set<PictureSource> = []
    ) -> FrameLayout {
        var builder = LayoutBuilder(rootCanvas: size, unsteady: unsteady)
        let outlook = SourceRequest.Outlook(step: Rational(step), framesLeft: step == 0 ? 0 : .max)
        let film = builder.layout(
            of: picture, frame: frame, on: Canvas(size: size, pixelScale: pixelScale),
            outlook: outlook)
        return FrameLayout(requests: builder.requests, film: film, color: color)
    }
}

/// Walks the tree from the top layer down, and stops at the first that hides the rest.
private struct LayoutBuilder {
    let rootCanvas: Size
    let unsteady: Set<PictureSource>
    var requests: [SourceRequest] = []

    /// The `outlook`'s step counts frames of `node`.
    mutating func layout(
        of node: FilmNode, frame: Int, on canvas: Canvas,
        outlook: SourceRequest.Outlook
    ) -> FilmLayout {
        let (canvas, pixelScale) = (canvas.size, canvas.pixelScale)
        let clock = node.clock(ofFrame: frame, pixelScale: pixelScale)
        var film = FilmLayout(node: node, canvas: canvas, clock: clock)
        film.mattes = mattes(of: node.effects.flatMap(\.masks), in: film, outlook: outlook)
        let (main, layers) = node.clips(atFrame: frame)
        for clip in layers.reversed() {
            guard let layer = layout(of: clip, in: film, outlook: outlook) else { continue }
            film.layers.insert(layer, at: 0)
            let source = clip.picture?.source
            film.isCovered =
                source.map(unsteady.contains) != true
                && layer.covers(canvas, with: source?.expectedShape)
            if film.isCovered { return film }
        }
        film.main = main.map { layout(of: $0, in: film, outlook: outlook) }
        if main.count == 2, let transition = main[1].transition {
            var clock = node.clock(
                ofFrame: frame - main[1].frames.lowerBound, pixelScale: pixelScale)
            clock.progress = (Double(clock.frame) + 0.5) / Double(transition.frameCount)
            film.transition = (transition.effect, clock)
        }
        return film
    }

    private mutating func layout(
        of clip: PlacedClip, in film: FilmLayout, outlook: SourceRequest.Outlook,
        asMatte: Bool = false
    ) -> ClipLayout? {
        let own = film.clock.frame - clip.frames.lowerBound
        let clock = film.node.clock(ofFrame: own, pixelScale: film.clock.pixelScale)
        let opacity = asMatte ? 1 : clip.opacity(inFrame: film.clock.frame, at: film.node.fps)
        guard let picture = clip.picture, opacity > 0, clip.frames.contains(film.clock.frame),
            clip.animation.scale.value(at: clock.time).x > 0
        else { return nil }
        var inner = outlook.within(clip, frame: own)
        let blend = clip.blend(inFrame: own)
        if blend != nil { inner.isSteady = false }
        let content: ClipLayout.Content =
            switch picture {
            case .color(let color):
                .color(color)
            case .source(let source):
                .source(
                    request(
                        source, for: clip, before: blend?.cutoffs[0] ?? clip.clock.cutoff(own),
                        in: film, outlook: inner))
            case .film(let node):
                nest(node, for: clip, frame: own, in: film, outlook: inner)
            case .adjustment:
                .adjustment
            }
        var layout = ClipLayout(
            clip: clip, content: content, clock: clock, opacity: opacity,
            reference: film.node.shape.referenceSize)
        if let blend, blend.share > 0, let source = picture.source {
            inner.use &+= 1
            layout.following = (
                request(source, for: clip, before: blend.cutoffs[1], in: film, outlook: inner),
                blend.share
            )
        }
        layout.mattes = mattes(of: clip.animation.allMasks, in: film, outlook: outlook)
        return layout
    }

    private mutating func mattes(
        of masks: [BoundMask], in film: FilmLayout, outlook: SourceRequest.Outlook
    ) -> [String: ClipLayout] {
        masks.reduce(into: [:]) { mattes, mask in
            guard let clip = mask.matte ?? mask.layerID.flatMap({ film.node.matteLayers[$0] })
            else { return }
            mattes[mask.place] = layout(of: clip, in: film, outlook: outlook, asMatte: true)
        }
    }

    private mutating func request(
        _ source: PictureSource, for clip: PlacedClip, before cutoff: Time, in film: FilmLayout,
        outlook: SourceRequest.Outlook
    ) -> Int {
        let isText = source.typography != nil
        let canvas = isText ? TextCanvas(size: film.canvas, pixelScale: film.clock.pixelScale) : nil
        var outlook = outlook
        if source.isStill { outlook.step = 0 }
        // A cue has no neighbour to be mistaken for, so it is timed by the frame's own start.
        let time = source.isStill ? 0 : cutoff - (isText ? clip.clock.tolerance : 0)
        var subject = SourceRequest.Subject(
            source: source, canvas: canvas, smoothing: clip.clip.stabilize?.smoothing)
        if let video = source.video, video.isVector {
            let factors = clip.largestFactors(of: video.size, in: film.canvas)
            subject.scale = min(factors.max(), video.size.mostScale(inFrameOf: rootCanvas))
            // It must keep a pixel, however small it shows.
            subject.scale = max(subject.scale, 1 / Double(video.size.shorterSide), 0.001)
        }
        let request = SourceRequest(subject: subject, time: time, outlook: outlook)
        if let known = requests.firstIndex(where: request.asksSame) { return known }
        requests.append(request)
        return requests.count - 1
    }

    private mutating func nest(
        _ node: FilmNode, for clip: PlacedClip, frame: Int, in parent: FilmLayout,
        outlook: SourceRequest.Outlook
    ) -> ClipLayout.Content {
        let canvas = Canvas(
            of: node, for: clip,
            in: Canvas(size: parent.canvas, pixelScale: parent.clock.pixelScale), root: rootCanvas)
        var outlook = outlook
        outlook.step = outlook.step * node.fps
        outlook.isSteady = outlook.isSteady && outlook.step.denominator == 1
        let film = layout(
            of: node, frame: node.frame(before: clip.clock.cutoff(frame)), on: canvas,
            outlook: outlook)
        return .film(film, shown: node.size(in: parent.canvas, fit: clip.clip.fit))
    }
}

extension PlacedClip {
    /// If it blends frames: what asks for the two nearest to one of its own, and the later's share.
    /// No frame from past its end is mixed in.
    fileprivate func blend(inFrame frame: Int) -> (cutoffs: [Time], share: Double)? {
        guard clip.retime == .blend, let rate = media?.info.video?.fps else { return nil }
        // A time that was rounded to a microsecond may lie just before its frame.
        let position = clock.time(ofFrame: frame) * rate + Rational(1, 1_024)
        let index = Rational(position.roundedDown)
        let share = (position - index).doubleValue - 1.0 / 1_024
        let isLast = (index + 1 + Rational(1, 1_024)) / rate >= clock.end
        return ([(index + 0.5) / rate, (index + 1.5) / rate], isLast || share < 0.002 ? 0 : share)
    }
}

extension FilmNode {
    fileprivate func clock(ofFrame frame: Int, pixelScale: Double) -> EffectClock {
        EffectClock(
            time: time(ofFrame: frame).seconds, frame: frame, pixelScale: pixelScale,
            frameRate: fps.doubleValue)
    }
}

extension SourceRequest.Outlook {
    /// The outlook of a film, from one of a clip's own frames. Its step then counts source seconds.
    fileprivate func within(_ clip: PlacedClip, frame: Int) -> Self {
        var inner = self
        inner.use = use &* 31 &+ clip.place.hashValue
        inner.step = step * clip.clock.step
        if clip.clock.ramp != nil { inner.isSteady = false }
        guard step != 0 else { return inner }
        let inRound = frame % clip.clock.period
        let ahead = min(clip.clock.period - inRound, clip.frames.count - frame) - 1
        inner.framesLeft = min(
            framesLeft, (Rational(step > 0 ? ahead : inRound) / step.magnitude).roundedDown)
        return inner
    }
}
