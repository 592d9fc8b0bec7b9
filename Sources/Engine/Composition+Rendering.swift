extension Composition {
    /// Whether the film is to have an alpha channel, where its codec allows one.
    var isTransparent: Bool { timeline.output.background.alpha < 1 }

    /// The format of the film's frames, as pictures for a screen.
    func format(_ form: PictureForm) -> FrameFormat {
        switch form {
        case .jpeg:
            return .jpeg(size)
        case .video:
            return FrameFormat(size: size.evened, pixels: .yuv420, color: .video(.sdr))
        default:
            let pixels = PixelFormat(.rgb, hasAlpha: isTransparent)
            return FrameFormat(size: size, pixels: pixels, color: .still)
        }
    }

    /// Draws one frame with the plan that an export would make for these pictures.
    func render(
        _ frame: Int, from pictures: [OpenSources.Picture], as form: PictureForm,
        with renderer: any Renderer
    ) throws -> (rendering: Rendering, passes: Int) {
        let sources = pictures.map(\.source.frame)
        let plan = try plan(
            frame: frame, sources: pictures.map { ($0.clip, $0.source.shape) }, format: format(form)
        )
        guard !plan.passes.isEmpty else { return (Rendering(frame: sources[0]), 0) }
        return (try renderer.render(plan, from: sources), plan.passes.count)
    }
}
