import HalationCore
import HalationPasses

// Effects that read other frames.
extension FramePlanner {
    /// Without a request, it is that of the layout's owner.
    func past(for request: Int?) -> EffectPast {
        guard let request else { return context.ownPast }
        return context.pasts.dropFirst(request).first ?? EffectPast()
    }

    /// What a chain's effect over time makes on its own pixels, if the chain has one.
    mutating func temporalResult(of subject: ChainSubject) throws -> Picture? {
        guard let (effect, request) = subject.chain.temporal else { return nil }
        let (past, pixels) = (past(for: request), effect.pixels)
        let input =
            try past.inputs[0].map { try builder.picture(of: $0.picture, for: effect.file) }
            ?? builder.picture(of: .transparent, size: pixels.size, bounds: Rectangle(pixels.size))
        var own = subject
        own.clock.pixelScale = effect.canvas.pixelScale * pixels.scale
        return try applying(effect.effect, to: input, of: own, history: past.history)
    }

    /// An effect's input, from the film that was laid out for that.
    mutating func input(
        of effect: TemporalEffect, in film: FilmLayout
    ) throws -> (picture: Picture, outline: Outline?) {
        guard effect.clip?.clip.adjustment == false else { return (try picture(of: film), nil) }
        let (size, scale) = effect.pixels
        guard let layout = film.layers.last, let outline = outline(of: layout, on: film.canvas)
        else {
            return (try builder.picture(of: .transparent, size: size, bounds: Rectangle(size)), nil)
        }
        var subject = ChainSubject(layout, outline, on: film.canvas)
        subject.clock.pixelScale *= scale
        let content = try content(of: layout, outline, size: size, bounds: Rectangle(size))
        return (try applyingChain(to: content, of: subject), outline)
    }

    /// Adds the passes of the one effect that a film was laid out for.
    mutating func runFeedback(of film: FilmLayout) throws {
        let subject = film.layers.last.flatMap { layout in
            outline(of: layout, on: film.canvas).map { ChainSubject(layout, $0, on: film.canvas) }
        }
        _ = try temporalResult(of: subject ?? ChainSubject(film))
    }
}
