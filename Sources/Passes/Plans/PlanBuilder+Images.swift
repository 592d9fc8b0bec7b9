import HalationCore
import HalationEffects

extension PlanBuilder {
    /// What an image parameter shows, or nil for nothing. `name` is the key that sets it.
    mutating func texture(
        for parameter: EffectParameter, setAs name: String, in run: EffectRun
    ) throws -> Picture.Input? {
        guard let image = parameter.image else { return nil }
        let found: Picture.Input? =
            switch (run.use.sampled[name], run.use.definition.images[name], image.content) {
            case (.input, _, _): run.file.inputs.first.flatMap { texture(named: $0, in: run) }
            case (.source(let view), _, _): try texture(of: view, as: image, in: run.file)
            case (.drawn(let picture), _, _): try texture(ofDrawn: picture, as: image, in: run.file)
            case (.curve(let row), _, _):
                given(row, bounds: Rectangle(origin: [0.5, 0], extent: row.size.vector - [1, 0]))
            case (_, let still?, _): try texture(of: view(of: still), as: image, in: run.file)
            case (_, _, .picture(let name)): texture(named: name, in: run)
            case (_, _, .table(let table)): given(table)
            case (_, _, .sound(let kind)):
                given(try run.use.sound.texels(of: kind, startsAtBottom: run.file.startsAtBottom))
            default: nil
            }
        return try found.map { try wrapped($0, as: image) }
    }

    private mutating func view(of still: EffectImage) -> SourceView {
        let index = sourceCount + images.indexAppendingIfAbsent(still)
        var view = SourceView(index: index, format: still.frame.format)
        view.orientation = still.orientation
        return view
    }

    private mutating func texture(
        of view: SourceView, as image: EffectParameter.Image, in file: EffectFile
    ) throws -> Picture.Input {
        let own = try upright(view)
        return try texture(
            ofDrawn: image.isColor ? inWorkingSpace(own, of: view) : own, as: image, in: file)
    }

    private mutating func texture(
        ofDrawn picture: Picture, as image: EffectParameter.Image, in file: EffectFile
    ) throws -> Picture.Input {
        guard image.isColor else { return texture(of: picture, alpha: .data) }
        return texture(of: file.wantsLinear ? try step("to-linear", on: picture) : picture)
    }

    /// If an image repeats, a border from the opposite edges lets one bilinear read blend across
    /// the seam.
    mutating func wrapped(
        _ texture: Picture.Input, as image: EffectParameter.Image
    ) throws -> Picture.Input {
        guard image.wrap == .repeat,
            case .texture(let index, let size, let bounds, let alpha) = texture
        else { return texture }
        var call = try core("tile", [])
        call.inputs = [
            ("source", .texture(buffer: index, size: size, bounds: bounds, alpha: .data))
        ]
        let inside = try Size(drawing: bounds.extent.rounded(.toNearestOrEven))
        let padded = Picture(
            size: Size(inside.sides &+ 2), bounds: Rectangle(origin: .one, extent: inside.vector),
            recipe: .call(call))
        let isFloat = passes[index].isFloat || passes[index].given != nil
        return .texture(
            buffer: buffer(of: padded, alpha: .data, isFloat: isFloat), size: padded.size,
            bounds: padded.bounds, alpha: alpha)
    }
}
