import CHalationLibav
import HalationCore

extension HDRMetadata {
    /// What a source says, as far as that is believable. With no MaxCLL, its display's peak counts.
    init(display stated: AVMasteringDisplayMetadata?, content: AVContentLightMetadata?) {
        self.init()
        let peaks = 100.0...10_000
        func number(_ value: AVRational) -> Double { Rational(value)?.doubleValue ?? 0 }
        if let stated, case (let red, let green, let blue) = stated.display_primaries {
            let points = [red, green, blue, stated.white_point].map {
                SIMD2(number($0.0), number($0.1))
            }
            if points.allSatisfy({ all($0 .> 0) && all($0 .< 1) }) {
                display.chromaticities = points
            }
            if case let highest = number(stated.max_luminance), peaks.contains(highest) {
                display.luminance = number(stated.min_luminance).clamped(to: 0...5)...highest
            }
        }
        let brightest = Double(content?.MaxCLL ?? 0)
        peak = peaks.contains(brightest) ? brightest : display.luminance.upperBound
        frameAverage = min(Double(content?.MaxFALL ?? 0), peak)
    }

    /// Chromaticities count steps of 0.00002, and luminances of 0.0001 nits (SMPTE ST 2086).
    private static let steps = (chromaticity: 50_000.0, luminance: 10_000.0)

    var libavDisplay: AVMasteringDisplayMetadata {
        func fraction(_ value: Double, of steps: Double) -> AVRational {
            AVRational(num: Int32((value * steps).rounded()), den: Int32(steps))
        }
        let points = display.chromaticities.map {
            (
                fraction($0.x, of: Self.steps.chromaticity),
                fraction($0.y, of: Self.steps.chromaticity)
            )
        }
        return AVMasteringDisplayMetadata(
            display_primaries: (points[0], points[1], points[2]), white_point: points[3],
            min_luminance: fraction(display.luminance.lowerBound, of: Self.steps.luminance),
            max_luminance: fraction(display.luminance.upperBound, of: Self.steps.luminance),
            has_primaries: 1, has_luminance: 1)
    }

    var libavContent: AVContentLightMetadata {
        AVContentLightMetadata(MaxCLL: UInt32(peak), MaxFALL: UInt32(frameAverage))
    }

    /// The option that has an encoder write it into the stream, for those that read no side data.
    func option(ofEncoder name: String) -> (key: String, value: String)? {
        func mastering(in steps: (chromaticity: Double, luminance: Double), places: Int) -> String {
            let points = display.chromaticities.map { $0 * steps.chromaticity }
            let range = SIMD2(display.luminance.upperBound, display.luminance.lowerBound)
            return zip(
                ["G", "B", "R", "WP", "L"],
                [1, 2, 0, 3].map { points[$0] } + [range * steps.luminance]
            )
            .map { "\($0)(\($1.x.formatted(upTo: places)),\($1.y.formatted(upTo: places)))" }
            .joined()
        }
        let (whole, light) = (
            mastering(in: Self.steps, places: 0), "\(Int(peak)),\(Int(frameAverage))"
        )
        switch name {
        case "libx265":
            return ("x265-params", "master-display=\(whole):max-cll=\(light)")
        case "libx264":
            return ("x264-params", "mastering-display=\(whole):cll=\(light)")
        case "libsvtav1":
            let plain = mastering(in: (1, 1), places: 5)
            return ("svtav1-params", "mastering-display=\(plain):content-light=\(light)")
        default:
            return nil
        }
    }

    /// Hardware encoders take it from each frame.
    func attach(to frame: CodecFrame) throws {
        try allocated(av_mastering_display_metadata_create_side_data(frame.handle)).pointee =
            libavDisplay
        try allocated(av_content_light_metadata_create_side_data(frame.handle)).pointee =
            libavContent
    }

    /// Has a container say it too.
    func attach(to stream: UnsafeMutablePointer<AVStream>) throws {
        func add<Value: BitwiseCopyable>(_ value: Value, as type: AVPacketSideDataType) throws {
            try allocated(halation_new_stream_side_data(stream, type, MemoryLayout<Value>.size))
                .storeBytes(of: value, as: Value.self)
        }
        try add(libavDisplay, as: AV_PKT_DATA_MASTERING_DISPLAY_METADATA)
        try add(libavContent, as: AV_PKT_DATA_CONTENT_LIGHT_LEVEL)
    }
}
