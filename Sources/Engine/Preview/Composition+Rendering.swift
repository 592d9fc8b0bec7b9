extension Composition {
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
