import HalationCore
import HalationPasses

extension Composition: LayoutSource {
    package func layout(
        ofFrame frame: Int, step: Int = 1, unsteady: Set<PictureSource> = []
    ) -> FrameLayout {
        var builder = LayoutBuilder(rootCanvas: size, color: color, unsteady: unsteady)
        let canvas = Canvas(size: size, pixelScale: pixelScale)
        return builder.finish(
            builder.layout(of: picture, frame: frame, on: canvas, outlook: .init(frameStep: step)))
    }
}

/// Walks the tree from the top layer down, and stops at the first that hides the rest.
struct LayoutBuilder {
    /// What a clip or a film is laid out for.
    enum Role: Equatable {
        case shown
        /// To be read by a mask or an effect, however faint it is itself.
        case sideInput
        /// The input or the feedback of the effect with this index.
        case input(Int)
        case feedback(Int)
    }

    let rootCanvas: Size
    let color: ColorPipeline
    let unsteady: Set<PictureSource>
    private var requests: [SourceRequest] = []
    private var temporals: [TemporalRequest] = []
    private var sounds: [SoundRequest] = []

    init(rootCanvas: Size, color: ColorPipeline, unsteady: Set<PictureSource>) {
        (self.rootCanvas, self.color, self.unsteady) = (rootCanvas, color, unsteady)
    }

    mutating func finish(_ film: FilmLayout, for owner: TemporalEffect? = nil) -> FrameLayout {
        FrameLayout(
            requests: requests, temporals: temporals, sounds: sounds, film: film, color: color,
            owner: owner)
    }

    /// The `outlook`'s step counts frames of `node`.
    mutating func layout(
        of node: FilmNode, frame: Int, on canvas: Canvas, as role: Role = .shown,
        outlook: SourceRequest.Outlook
    ) -> FilmLayout {
        var film = FilmLayout(node, frame: frame, on: canvas)
        film.chain = chain(of: nil, in: film, as: role, outlook: outlook)
        if film.chain.temporal == nil { addClips(to: &film, outlook: outlook) }
        return film
    }

    /// A film with only what an effect over time needs for its input or its feedback.
    mutating func layout(
        of effect: TemporalEffect, as role: Role, frame: Int, outlook: SourceRequest.Outlook
    ) -> FilmLayout {
        guard let clip = effect.clip else {
            return layout(
                of: effect.film, frame: frame, on: effect.canvas, as: role, outlook: outlook)
        }
        var film = FilmLayout(effect.film, frame: clip.frames.lowerBound + frame, on: effect.canvas)
        guard let own = layout(of: clip, in: film, as: role, outlook: outlook) else { return film }
        if clip.clip.adjustment, own.chain.temporal == nil {
            addClips(to: &film, below: clip, outlook: outlook)
        }
        film.layers.append(own)
        return film
    }

    private mutating func addClips(
        to film: inout FilmLayout, below ceiling: PlacedClip? = nil, outlook: SourceRequest.Outlook
    ) {
        let (node, frame) = (film.node, film.clock.frame)
        let (main, layers) = node.clips(atFrame: frame)
        for clip in layers.prefix(while: { $0 !== ceiling }).reversed() {
            guard let layer = layout(of: clip, in: film, outlook: outlook) else { continue }
            film.layers.insert(layer, at: 0)
            let source = clip.picture?.source
            film.isCovered =
                source.map(unsteady.contains) != true
                && layer.covers(film.canvas, with: source?.expectedShape)
            if film.isCovered || layer.replacesAllBelow { return }
        }
        film.main = main.map { layout(of: $0, in: film, outlook: outlook) }
        guard main.count == 2, let (effect, count) = main[1].transition else { return }
        var clock = node.clock(
            ofFrame: frame - main[1].frames.lowerBound, of: count, pixelScale: film.clock.pixelScale
        )
        clock.progress = (Double(clock.frame) + 0.5) / Double(count)
        var chain = ChainLayout(effects: [effect])
        addInputs(of: [effect], to: &chain, in: film, outlook: outlook)
        film.transition = (chain, clock)
    }

    private mutating func layout(
        of clip: PlacedClip, in film: FilmLayout, as role: Role = .shown,
        outlook: SourceRequest.Outlook
    ) -> ClipLayout? {
        let own = film.clock.frame - clip.frames.lowerBound
        let clock = film.node.clock(
            ofFrame: own, of: clip.frames.count, pixelScale: film.clock.pixelScale)
        let opacity =
            role == .shown ? clip.opacity(inFrame: film.clock.frame, at: film.node.fps) : 1
        guard let picture = clip.picture, opacity > 0, clip.frames.contains(film.clock.frame),
            !role.isWhole || clip.animation.scale.value(at: clock.time).x > 0
        else { return nil }
        let chain = chain(of: clip, in: film, as: role, outlook: outlook)
        var inner = outlook.within(clip, frame: own)
        let blend = chain.temporal == nil ? clip.blend(inFrame: own) : nil
        if blend != nil { inner.isSteady = false }
        let content: ClipLayout.Content =
            switch picture {
            case .adjustment:
                .adjustment
            case _ where chain.temporal != nil:
                .kept
            case .color(let color):
                .color(color)
            case .source(let source):
                .source(
                    request(
                        source, for: clip, before: blend?.cutoffs[0] ?? clip.clock.cutoff(own),
                        in: film, outlook: inner))
            case .film(let node):
                nest(node, for: clip, frame: own, in: film, outlook: inner)
            }
        var layout = ClipLayout(
            clip: clip, content: content, clock: clock, opacity: opacity,
            reference: film.node.shape.referenceSize, chain: chain)
        if let blend, blend.fraction > 0, let source = picture.source {
            inner.use &+= 1
            layout.following = (
                request(source, for: clip, before: blend.cutoffs[1], in: film, outlook: inner),
                blend.fraction
            )
        }
        return layout
    }

    /// The effects of a clip, or without one of the film, from the last that reads other frames.
    private mutating func chain(
        of clip: PlacedClip?, in film: FilmLayout, as role: Role, outlook: SourceRequest.Outlook
    ) -> ChainLayout {
        let all = clip?.animation.effects ?? film.node.effects
        var effects =
            switch role {
            case .shown, .sideInput: all.dropFirst(clip?.animation.hookCount ?? 0)
            case .input(let index): all[..<index].dropFirst(clip?.animation.hookCount ?? 0)
            case .feedback(let index): all[index...index]
            }
        var chain = ChainLayout(
            effects: effects, masks: role.isWhole ? clip?.animation.masks ?? [] : [],
            isWhole: role.isWhole)
        if let index = effects.lastIndex(where: \.isTemporal) {
            let effect = TemporalEffect(
                film: film.node, clip: clip, index: index,
                canvas: Canvas(size: film.canvas, pixelScale: film.clock.pixelScale),
                rootCanvas: rootCanvas, color: color,
                use: outlook.use &* 31 &+ (clip?.place.hashValue ?? 0))
            (effects, chain.effects) = (effects[index...], effects[(index + 1)...])
            chain.temporal = (effect, role == .feedback(index) ? nil : temporals.count)
            if role != .feedback(index) {
                temporals.append(
                    TemporalRequest(
                        effect: effect, frame: film.clock.frame - (clip?.frames.lowerBound ?? 0),
                        direction: outlook.step == 0 ? 0 : outlook.step < 0 ? -1 : 1))
            }
        }
        addInputs(of: effects, to: &chain, in: film, outlook: outlook)
        return chain
    }

    private mutating func addInputs(
        of effects: ArraySlice<BoundEffect>, to chain: inout ChainLayout, in film: FilmLayout,
        outlook: SourceRequest.Outlook
    ) {
        for input in effects.flatMap(\.sideInputs) + chain.masks.compactMap(\.matte) {
            guard let clip = film.node.clip(of: input) else { continue }
            chain.sideInputs[input.place] = layout(
                of: clip, in: film, as: .sideInput, outlook: outlook)
        }
        guard effects.contains(where: \.hearsSound) else { return }
        let known = sounds.firstIndex { $0.film === film.node && $0.frame == film.clock.frame }
        chain.sound = known ?? sounds.count
        if known == nil { sounds.append(SoundRequest(film: film.node, frame: film.clock.frame)) }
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
            subject.scale = min(factors.max(), video.size.maxScale(inFrameOf: rootCanvas))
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
    /// If it blends frames: the cutoffs of the two source frames around one of its own, and the
    /// fraction of the later that is mixed in. No frame from past its end is.
    fileprivate func blend(inFrame frame: Int) -> (cutoffs: [Time], fraction: Double)? {
        guard clip.retime == .blend, let rate = media?.info.video?.fps else { return nil }
        // A time that was rounded to a microsecond may lie just before its frame.
        let position = clock.time(ofFrame: frame) * rate + Rational(1, 1_024)
        let index = Rational(position.roundedDown)
        let fraction = (position - index).doubleValue - 1.0 / 1_024
        let isLast = (index + 1 + Rational(1, 1_024)) / rate >= clock.end
        return (
            [(index + 0.5) / rate, (index + 1.5) / rate], isLast || fraction < 0.002 ? 0 : fraction
        )
    }
}

extension LayoutBuilder.Role {
    /// Whether all of a chain runs, and the clip is then placed.
    fileprivate var isWhole: Bool { self == .shown || self == .sideInput }
}

extension FilmLayout {
    fileprivate init(_ node: FilmNode, frame: Int, on canvas: Canvas) {
        let clock = node.clock(ofFrame: frame, of: node.frameCount, pixelScale: canvas.pixelScale)
        self.init(node: node, canvas: canvas.size, clock: clock)
    }
}

extension FilmNode {
    fileprivate func clock(ofFrame frame: Int, of count: Int, pixelScale: Double) -> EffectClock {
        var clock = EffectClock(
            time: time(ofFrame: frame).seconds, frame: frame, pixelScale: pixelScale,
            frameRate: fps.doubleValue)
        clock.duration = time(ofFrame: count).seconds
        return clock
    }
}

extension SourceRequest.Outlook {
    /// That of a film whose next frame is so many on.
    init(frameStep: Int) {
        self.init(step: Rational(frameStep), framesLeft: frameStep == 0 ? 0 : .max)
    }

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
