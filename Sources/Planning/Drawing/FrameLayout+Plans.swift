import HalationCore
import HalationPasses

/// A part of a frame that is drawn by itself, and laid over a source's own frame.
package struct FramePatch: Equatable, Sendable {
    package let origin: SIMD2<Int>
    package let plan: FramePlan
}

extension FrameLayout {
    /// The plan that draws the frame in a format.
    ///
    /// `shapes` has one for each request, and nil where that shows nothing, as subtitles do between
    /// cues. The plan's source frames are those of the others, in order.
    package func plan(
        shapes: [SourceShape?], context: FrameContext = FrameContext(), format: FrameFormat
    ) throws -> FramePlan {
        try plan(of: film, shapes: shapes, context: context, format: format)
    }

    /// The plan as it is known before anything is read: each source has the shape of its first
    /// frame, and text is left out.
    package func expectedPlan(in format: FrameFormat) throws -> FramePlan {
        try plan(shapes: requests.map(\.subject.source.expectedShape), format: format)
    }

    /// Where a few small layers lie over an untouched source, the plan that hands that on, and a
    /// patch for each group of them. All the rest then stays in the source's own YUV.
    package func patches(
        shapes: [SourceShape?], context: FrameContext, format: FrameFormat
    ) throws -> (base: FramePlan, patches: [FramePatch])? {
        guard !film.layers.isEmpty, film.node.effects.isEmpty, film.transition == nil,
            case .source(let request) = film.main.first??.content,
            var own = shapes[request]?.format,
            own.size == format.size, film.main[0]?.clip.animation.effects.isEmpty == true
        else { return nil }
        var part = film
        part.layers = []
        let base = try plan(of: part, shapes: shapes, context: context, format: format)
        guard base.untouchedSource != nil else { return nil }
        var planner = FramePlanner(self, shapes: shapes, context: context, format: format)
        let groups = Self.groups(
            of: try planner.areas(ofLayersOf: film), within: Rectangle(format.size))
        let covered = groups.reduce(0) { $0 + $1.area.extent.x * $1.area.extent.y }
        guard groups.count <= 8, covered <= Double(format.size.area) / 2 else { return nil }
        own.color = format.color
        let patches = try groups.map { area, layers in
            (part.layers, own.size) = (
                layers.sorted().map { film.layers[$0] }, Size(SIMD2(area.extent))
            )
            return FramePatch(
                origin: SIMD2(area.origin),
                plan: try plan(of: part, in: area, shapes: shapes, context: context, format: own))
        }
        return (base, patches)
    }

    private func plan(
        of film: FilmLayout, in window: Rectangle? = nil, shapes: [SourceShape?],
        context: FrameContext, format: FrameFormat
    ) throws -> FramePlan {
        var planner = FramePlanner(self, shapes: shapes, context: context, format: format)
        var picture = try planner.picture(of: film, keepsAlpha: format.pixels.hasAlpha)
        if let window {
            picture = try planner.builder.picture(
                of: picture, window: window, size: format.size, bounds: Rectangle(format.size))
        }
        return try planner.builder.finish(picture, mayHandOn: window == nil)
    }

    /// Rectangles that do not touch, each with the layers in it. They lie on the grid of the chroma
    /// and of the dither, and leave room for the chroma's filter.
    private static func groups(
        of areas: [Rectangle?], within canvas: Rectangle
    ) -> [(area: Rectangle, layers: [Int])] {
        var groups: [(area: Rectangle, layers: [Int])] = []
        for case (let index, let drawn?) in areas.enumerated() {
            var low = pointwiseMax(((drawn.origin - 2) / 16).rounded(.down) * 16, .zero)
            var high = pointwiseMin(((drawn.end + 2) / 16).rounded(.up) * 16, canvas.end)
            var layers = [index]
            while let other = groups.firstIndex(where: {
                all($0.area.origin .< high) && all($0.area.end .> low)
            }) {
                let (area, more) = groups.remove(at: other)
                (low, high) = (pointwiseMin(low, area.origin), pointwiseMax(high, area.end))
                layers += more
            }
            groups.append((Rectangle(origin: low, extent: high - low), layers))
        }
        return groups
    }
}
