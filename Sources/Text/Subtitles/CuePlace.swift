import HalationCore

/// Where a WebVTT cue asks to be, by the standard's "apply WebVTT cue settings". Lengths are
/// fractions of the frame. What is nil is left to the clip's style.
struct CuePlace {
    /// The stretch of the frame that its lines go in.
    struct Column {
        var left: Double
        var width: Double
        /// Where lines lie in it: 0 for its left, a half for its middle and 1 for its right.
        var align = 0.5
    }

    enum Line {
        /// The point at `anchor` of the text's height lies at this fraction of the frame's.
        case fraction(Double, anchor: Double)
        /// Its first line's number: from 0 at the top, or from -1 at the bottom.
        case number(Double)
        /// It ends this many lines below a fraction of the frame's height.
        case region(Double, linesBelow: Double)
    }

    private(set) var column: Column?
    private(set) var line: Line?

    /// The words for the points of a length. `middle` is from the standard's drafts.
    private static let anchors: [Substring: Double] = [
        "start": 0, "left": 0, "line-left": 0, "center": 0.5, "middle": 0.5, "end": 1, "right": 1,
        "line-right": 1,
    ]

    /// The pairs of a list such as `line:0 align:start`.
    static func settings(in text: Substring) -> [String: String] {
        text.split(whereSeparator: \.isWhitespace).reduce(into: [:]) { settings, pair in
            let parts = pair.split(separator: ":", maxSplits: 1)
            if parts.count == 2 { settings[String(parts[0])] = String(parts[1]) }
        }
    }

    /// The place of the cues in a region.
    init(region settings: [String: String]) {
        func point(_ key: String) -> SIMD2<Double> {
            let fractions = settings[key]?.split(separator: ",").compactMap(Self.fraction) ?? []
            return fractions.count == 2 ? SIMD2(fractions) : SIMD2(0, 1)
        }
        let width = settings["width"].flatMap(Self.fraction) ?? 1
        let (own, frame) = (point("regionanchor"), point("viewportanchor"))
        let lines = Double(settings["lines"].flatMap { UInt8($0) } ?? 3)
        column = Column(left: frame.x - own.x * width, width: width)
        line = .region(frame.y, linesBelow: (1 - own.y) * lines)
    }

    /// A setting that makes no sense is passed over, as the standard asks.
    init(
        settings text: Substring, regions: [String: CuePlace],
        isRightToLeft: @autoclosure () -> Bool
    ) {
        let settings = Self.settings(in: text)
        // In a vertical cue each setting is of the other axis.
        guard settings["vertical"] == nil else { return }
        var align = settings["align"].flatMap { Self.anchors[$0[...]] }
        if ["start", "end"].contains(settings["align"]), isRightToLeft() {
            align = align.map { 1 - $0 }
        }
        let size = settings["size"].flatMap(Self.fraction)
        line = settings["line"].flatMap(Self.line)
        if line == nil, size == nil, let region = settings["region"].flatMap({ regions[$0] }) {
            self = region
            column?.align = align ?? 0.5
            return
        }
        let parts = settings["position"]?.split(separator: ",") ?? []
        let position = parts.first.flatMap(Self.fraction)
        guard position != nil || size != nil || align != nil else { return }
        let stated = position == nil ? nil : parts.dropFirst().first.flatMap { Self.anchors[$0] }
        let (anchor, point) = (stated ?? align ?? 0.5, position ?? align ?? 0.5)
        let width = min(
            size ?? 1, anchor > 0 ? point / anchor : 1, anchor < 1 ? (1 - point) / (1 - anchor) : 1)
        column = Column(left: point - anchor * width, width: width, align: align ?? 0.5)
    }

    private static func line(_ text: String) -> Line? {
        let parts = text.split(separator: ",")
        if let fraction = parts.first.flatMap(Self.fraction) {
            return .fraction(fraction, anchor: parts.dropFirst().first.flatMap { anchors[$0] } ?? 0)
        }
        return parts.first.flatMap { Double($0) }.flatMap {
            $0.isFinite ? .number($0.rounded()) : nil
        }
    }

    /// Reads a percentage.
    private static func fraction(_ text: some StringProtocol) -> Double? {
        guard text.last == "%", let value = Double(text.dropLast()), (0...100).contains(value)
        else { return nil }
        return value / 100
    }
}
