import HalationCore
import HalationEffects

extension PlanBuilder {
    /// An image parameter's picture, in a buffer that the renderers keep from frame to frame.
    mutating func texture(
        of image: EffectImage, for parameter: EffectParameter, in file: EffectFile
    ) throws -> Picture.Input {
        let index = sourceCount + images.indexAppendingIfAbsent(image)
        var view = SourceView(index: index, format: image.frame.format)
        view.orientation = image.orientation
        var picture = try upright(view)
        let isColor = parameter.image?.isColor == true
        if isColor {
            picture = try inWorkingSpace(picture, of: view)
            if file.wantsLinear { picture = try step("to-linear", on: picture) }
        }
        let (size, alpha): (Size, Program.Alpha) = (picture.size, isColor ? .weight : .data)
        var (buffer, bounds) = (buffer(of: picture, alpha: alpha), Rectangle(size))
        guard parameter.image?.wrap == .repeat else {
            return .texture(buffer: buffer, size: size, bounds: bounds, alpha: alpha)
        }
        // A border from the opposite edges lets one bilinear read blend across the seam.
        var call = try core("tile", [])
        call.inputs = [
            ("source", .texture(buffer: buffer, size: size, bounds: bounds, alpha: .data))
        ]
        let padded = Size(size.sides &+ 2)
        bounds.origin = .one
        buffer = self.buffer(
            of: Picture(size: padded, bounds: bounds, recipe: .call(call)), alpha: .data)
        return .texture(buffer: buffer, size: padded, bounds: bounds, alpha: alpha)
    }
}
