/// The way of a film's colours, in three stages.
///
/// 1. Each source's *input transform* takes it to the working space, and tone-maps it if it is
///    brighter than the film.
/// 2. Effects, transitions and blends run in the *working space*: BT.709 with the SDR curve, and
///    SDR white at 1. In an HDR film, highlights lie above 1 and wide colours below 0.
/// 3. The *view* takes that to the film's own space. An SDR frame of an HDR film goes on from
///    there, through the input transform that the exported film would have.
package struct ColorPipeline: Hashable, Sendable {
    /// The space that the film is exported in.
    package let space: ColorSpace
    /// What a PQ film says of its light.
    package private(set) var metadata: HDRMetadata?

    package init(_ space: ColorSpace) {
        self.space = space
    }

    /// A PQ film is as bright as the brightest of its HDR `sources`.
    package init(_ transfer: Transfer, sources: [HDRMetadata] = []) {
        var space = ColorSpace.video(transfer)
        if transfer == .pq {
            var light =
                sources.max {
                    ($0.peak, $0.display.luminance.upperBound)
                        < ($1.peak, $1.display.luminance.upperBound)
                } ?? HDRMetadata()
            light.peak = max(light.peak, ColorSpace.referenceWhite)
            let averages = sources.map(\.frameAverage)
            light.frameAverage = averages.contains(0) ? 0 : averages.max() ?? 0
            (metadata, space.peak) = (light, light.peak)
        }
        self.space = space
    }

    package var isHDR: Bool { space.transfer.isHDR }

    /// Whether a source is brighter than the film can be.
    package func toneMaps(_ source: ColorSpace) -> Bool {
        source.brightest > space.brightest && space.transfer != .pq
    }
}
