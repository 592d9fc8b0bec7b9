import FoundationEssentials
import HalationPasses

/// How a shader's picture for one case compares with the one that is kept for it.
package struct GoldenCheck: Sendable {
    package let picture: Still
    /// How many pixels are not a number, and how many are infinite.
    package let invalid: (notNumbers: Int, infinite: Int)
    /// A picture of where those are.
    package let invalidPicture: Still
    /// Nil where there is no golden picture.
    package let difference: Difference?
    /// How another renderer's picture compares with it, if there is another.
    package let rival: (device: DeviceDescription, difference: Difference)?

    package struct Difference: Sendable {
        /// The most code values that any sample is off by.
        package let worst: Int
        /// How many pixels are off by more than the tolerance.
        package let count: Int
        /// Those pixels in red, over the golden picture in grey.
        package let picture: Still

        /// Devices round differently, which tips a few pixels on hard edges to the other side.
        package var isWithinTolerance: Bool { count * 1_000 <= ShaderTrial.chartSize.area }
    }

    init(
        _ trial: ShaderTrial, _ item: ShaderTrial.Case, golden: URL?, tolerance: Int,
        renderers: [any Renderer]
    ) throws {
        picture = try trial.picture(for: item, on: renderers[0])
        rival = try renderers.dropFirst().first.map { [picture] in
            let other = try trial.picture(for: item, on: $0)
            return ($0.device, try Difference(other, from: picture.frame, tolerance: tolerance))
        }
        let verdicts = try renderers.map { renderer in
            let marked = try trial.picture(
                for: item, on: renderer, followedBy: [Effect("show-invalid")])
            let pixels = try Self.pixels(marked.rgba())
            return (marked, pixels.count { $0.x > 200 }, pixels.count { $0.y > 200 })
        }
        let worst = verdicts.max { $0.1 + $0.2 < $1.1 + $1.2 } ?? (picture, 0, 0)
        (invalidPicture, invalid) = (worst.0, (worst.1, worst.2))
        difference = try golden.map { [picture] in
            try Difference(picture, from: Self.read($0, in: trial.resources), tolerance: tolerance)
        }
    }

    private static func read(_ url: URL, in resources: EngineResources) throws -> Frame {
        let info = try SourceInfo(probing: url)
        guard let video = info.video, video.format.size == ShaderTrial.chartSize else {
            throw HalationError(
                .unsupportedMedia,
                "it is not a picture of \(ShaderTrial.chartSize). --update writes it anew.",
                file: url.displayPath)
        }
        let frame = try VideoReader(
            url, info: info, video: video, settings: DecodingSettings(threads: 1)
        )
        .frame(before: 1)
        return try resources.renderer().convert(
            frame, to: FrameFormat(size: frame.format.size, pixels: .rgba, color: .still))
    }

    /// Premultiplied, since the colour of a clear pixel means nothing.
    fileprivate static func pixels(_ bytes: [UInt8]) -> [(x: Int, y: Int, z: Int, w: Int)] {
        stride(from: 0, to: bytes.count, by: 4).map { start in
            let alpha = Int(bytes[start + 3])
            func weighed(_ offset: Int) -> Int { (Int(bytes[start + offset]) * alpha + 127) / 255 }
            return (weighed(0), weighed(1), weighed(2), alpha)
        }
    }
}

extension GoldenCheck.Difference {
    fileprivate init(_ found: Still, from golden: Frame, tolerance: Int) throws {
        let size = found.size
        let marked = try FramePool().makeFrame(
            FrameFormat(size: size, pixels: PixelFormat(.rgb), color: .still))
        var (worst, count) = (0, 0)
        let pairs = try zip(
            GoldenCheck.pixels(found.rgba()), GoldenCheck.pixels(golden.packedRGBA()))
        for (index, (own, kept)) in pairs.enumerated() {
            let gap = max(
                abs(own.x - kept.x), abs(own.y - kept.y), abs(own.z - kept.z), abs(own.w - kept.w))
            let (isOff, grey) = (gap > tolerance, (kept.x + kept.y + kept.z) / 9)
            (worst, count) = (max(worst, gap), count + (isOff ? 1 : 0))
            let (x, y) = (index % size.width, index / size.width)
            marked[component: 0, x, y] = isOff ? min(150 + gap * 2, 255) : grey
            marked[component: 1, x, y] = isOff ? 0 : grey
            marked[component: 2, x, y] = isOff ? 0 : grey
        }
        self.init(worst: worst, count: count, picture: found.showing(marked))
    }
}
