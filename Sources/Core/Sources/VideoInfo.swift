/// What probing finds of a source's picture.
public struct VideoInfo: Hashable, Sendable {
    /// libav's name for the codec.
    public let codec: String
    /// libav's name for the pixel format.
    public let pixelFormat: String
    /// The nominal frame rate, or nil for a still.
    public package(set) var fps: Rational?
    /// libav's number for the codec's profile.
    package var profile = 0
    /// The first frame's format.
    package var format: FrameFormat
    /// What a PQ picture says of its light, or else the usual values.
    package var light = HDRMetadata()
    package var orientation = Orientation.upright
    /// A stored pixel's width over its height.
    package var pixelAspect: Rational = 1
    /// What the first frame itself says of that, which the container may overrule.
    package var codedAspect: Rational?
    package var streamIndex = 0
    /// Its packets' times are whole numbers of these.
    package var ticksPerSecond = 1
    /// Whether its packets say when they show. Otherwise its frames are counted from the start.
    package var hasTimestamps = true
    /// The order of each frame's fields, if the container alone says that it has any.
    package var fieldOrder: FieldOrder?
    /// What the container crops from each frame. `format` has the size that is left.
    package var crop: Crop?
    /// Whether it is a drawing, which has any size that is asked for.
    package var isVector = false

    /// Which lines of an interlaced frame are the earlier.
    package enum FieldOrder: Sendable { case topFirst, bottomFirst }

    package struct Crop: Hashable, Sendable {
        /// The size of the frames that it applies to, and where in them the picture starts.
        package let uncropped: Size
        package let origin: SIMD2<Int>

        package init(uncropped: Size, origin: SIMD2<Int>) {
            self.uncropped = uncropped
            self.origin = origin
        }
    }

    package init(codec: String, pixelFormat: String, format: FrameFormat) {
        self.codec = codec
        self.pixelFormat = pixelFormat
        self.format = format
    }

    /// The size as a player shows it: upright, and in square pixels.
    public var size: Size { displayedSize(of: format.size) }

    /// The transfer function of its first frame, which tells SDR from HDR.
    public var transfer: Transfer { format.color.transfer }

    /// Whether the picture has transparency.
    public var hasAlpha: Bool { format.pixels.hasAlpha }

    /// All that decides which pictures its file gives, as a cache's keys name it.
    package var identity: String {
        let parts: [any CustomStringConvertible] = [
            codec, pixelFormat, fps ?? 0, format.size, format.color, orientation.degrees,
            orientation.isMirrored, pixelAspect, streamIndex, hasTimestamps,
        ]
        return parts.map(\.description).joined(separator: " ")
    }

    /// The displayed size of a frame that is stored at `stored`.
    package func displayedSize(of stored: Size, pixelAspect changed: Rational? = nil) -> Size {
        let width = max((Rational(stored.width) * (changed ?? pixelAspect)).rounded, 1)
        let square = Size(width: width, height: stored.height)
        return orientation.isTransposed ? square.transposed : square
    }
}
