import Glibc
import HalationCore
import HalationEffects
import HalationHarness
import HalationPasses

/// A frame to render: a synthetic source through some effects, planned without a timeline.
struct Job: Sendable {
    let name: String
    let plan: FramePlan
    let source: Frame

    typealias Chain = [(name: String, settings: [String: Double])]

    static let grade: Chain = [
        ("exposure", ["stops": 0.3]), ("contrast", ["amount": 1.1]),
        ("saturation", ["amount": 1.2]), ("sepia", [:]),
        ("vignette", [:]),
    ]

    static func blur(_ radius: Double) -> Chain { [("blur", ["radius": radius])] }

    init(
        _ name: String, _ chain: Chain, size: Size = Size(width: 1_280, height: 720),
        from sourceSize: Size? = nil, pixels: PixelFormat = .yuv420, transfer: Transfer = .sdr,
        orientation: Orientation = .upright
    ) throws {
        self.name = name
        source = try Self.waves(
            FrameFormat(size: sourceSize ?? size, pixels: pixels, color: .video(transfer)))
        var builder = PlanBuilder(
            format: FrameFormat(size: size, pixels: pixels, color: .video(.sdr)))
        var view = SourceView(index: 0, format: source.format)
        view.orientation = orientation
        var picture = try builder.picture(of: view, size: size, bounds: Rectangle(size))
        let library = EffectLibrary(folders: [])
        var clock = EffectClock(time: 0.5, frame: 15)
        clock.progress = 0.4
        for (name, settings) in chain {
            let definition = try library.definition(named: name)
            let arguments = definition.file.parameters.map { parameter in
                settings[parameter.name].map { SIMD4($0, 0, 0, 0) } ?? parameter.initial
            }
            let use = EffectUse(definition, arguments: arguments)
            if definition.file.kind == .transition {
                let other = try builder.applying(
                    EffectUse(library.definition(named: "invert")), to: picture, at: clock)
                picture = try builder.applying(use, from: picture, to: other, at: clock)
            } else {
                picture = try builder.applying(use, to: picture, at: clock)
            }
        }
        // An effect may leave pixels clear, and a frame with no alpha shows those as black.
        let black = try builder.picture(of: .black, size: size, bounds: Rectangle(size))
        let backed = try builder.compositing(picture, at: .zero, over: black)
        plan = try builder.finish(backed)
    }

    private static func waves(_ format: FrameFormat) throws -> Frame {
        let frame = try FramePool(capacity: 0).makeFrame(format)
        for (component, size) in frame.componentSizes {
            let reach = component == 0 ? 0.35 : 0.1
            let across = (0..<size.width).map { sin(Double($0) * 0.13 + Double(component)) }
            for y in 0..<size.height {
                let down = reach * cos(Double(y) * 0.07)
                for x in 0..<size.width {
                    frame[component: component, x, y] = Int(
                        (0.5 + across[x] * down) * format.pixels.maximum)
                }
            }
        }
        return frame
    }

    /// The source as a frame that no renderer has seen, so that it has to be uploaded.
    var freshSource: Frame { Frame(format: source.format, planes: source.planes, owner: source) }
}
