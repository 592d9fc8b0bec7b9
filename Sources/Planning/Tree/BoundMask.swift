import HalationCore
import HalationPasses
import HalationTimeline

/// A mask that has been checked, with a curve for each of its numbers.
struct BoundMask: Sendable {
    enum Form {
        case shape(Mask.Shape, center: Curve, size: Curve, rotation: Curve)
        case polygon([Curve])
        case color(Color, tolerance: Curve)
        case matte(SideInput)
    }

    let form: Form
    let feather: Curve
    let isInverted: Bool

    private static let countLimit = 8
    private static let pointLimit = 64

    /// The masks of the clip or the effect at `place`.
    static func all(
        _ masks: [Mask], of place: String, matte: SideInput.ClipMaker
    ) throws -> [BoundMask] {
        guard masks.count <= countLimit else {
            throw HalationError(
                .limitExceeded, "a list has at most \(countLimit) masks", place: "\(place).mask")
        }
        return try masks.enumerated().map {
            try BoundMask(
                $1, place: "\(place).mask" + (masks.count > 1 ? "[\($0)]" : ""), matte: matte)
        }
    }

    private init(_ mask: Mask, place: String, matte: SideInput.ClipMaker) throws {
        try Self.checkKeys(of: mask, place: place)
        isInverted = mask.invert
        feather = try Curve(mask.feather, place: "\(place).feather", within: 0...1)
        if let shape = mask.shape {
            form = .shape(
                shape, center: try Curve(mask.center, place: "\(place).center", within: -10...10),
                size: try Curve(mask.size, place: "\(place).size", within: 0...20),
                rotation: try Curve(mask.rotation, place: "\(place).rotation", within: -1e6...1e6))
        } else if let points = mask.points {
            form = .polygon(try Self.corners(points, place: "\(place).points"))
        } else if let picture = mask.matte {
            let place = "\(place).matte"
            let origin: SideInput.Origin =
                switch picture {
                case .file(let url, let start): .file(try matte(url, start, place))
                case .layer(let id): .layer(id: id)
                }
            form = .matte(SideInput(origin: origin, place: place))
        } else {
            form = .color(
                mask.color ?? .black,
                tolerance: try Curve(mask.tolerance, place: "\(place).tolerance", within: 0...1))
        }
    }

    private static func checkKeys(of mask: Mask, place: String) throws {
        let forms = [mask.shape != nil, mask.points != nil, mask.color != nil, mask.matte != nil]
        guard forms.count(where: \.self) == 1 else {
            throw HalationError(
                .invalidValue,
                "a mask has exactly one of \"shape\", \"points\", \"color\" and \"matte\"",
                place: place)
        }
        let plain = Mask()
        let keys = [
            ("center", mask.center != plain.center, "shape"),
            ("size", mask.size != plain.size, "shape"),
            ("rotation", mask.rotation != plain.rotation, "shape"),
            ("tolerance", mask.tolerance != plain.tolerance, "color"),
        ]
        for (key, isSet, form) in keys where isSet && !forms[form == "shape" ? 0 : 2] {
            throw HalationError(
                .invalidValue, "only a mask with a \"\(form)\" has this", place: "\(place).\(key)")
        }
    }

    private static func corners(
        _ points: Animated<[SIMD2<Double>]>, place: String
    ) throws -> [Curve] {
        let counts = Set(points.keyframes.map(\.value.count))
        guard counts.count == 1, let count = counts.first, (3...pointLimit).contains(count) else {
            throw HalationError(
                .invalidValue,
                "a polygon has 3 to \(pointLimit) points, and as many at each keyframe",
                place: place)
        }
        return try (0..<count).map { index in
            let keys = points.keyframes.map {
                Keyframe(at: $0.at, value: $0.value[index], ease: $0.ease)
            }
            return try Curve(Animated(keyframes: keys), place: place, within: -10...10)
        }
    }

    /// The second from which its own numbers no longer change.
    var end: Double {
        let curves: [Curve] =
            switch form {
            case .shape(_, let center, let size, let rotation): [center, size, rotation]
            case .polygon(let corners): corners
            case .color(_, let tolerance): [tolerance]
            case .matte: []
            }
        return curves.reduce(feather.end) { max($0, $1.end) }
    }

    var matte: SideInput? { if case .matte(let input) = form { input } else { nil } }
}
