import HalationCore

extension PlanBuilder {
    /// A small picture, blurred by `sigma` of its own pixels and then enlarged.
    package mutating func backdrop(of small: Picture, sigma: Double, size: Size) -> Picture {
        dithers = true
        let step = small.size.vector / size.vector
        var picture = blurred(stored(small), sigma: sigma)
        picture = resampled(
            picture, across: Axis(count: size.width, step: step.x),
            down: Axis(count: size.height, step: step.y))
        picture.bounds = Rectangle(size)
        return picture
    }
}
