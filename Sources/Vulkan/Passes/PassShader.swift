import HalationCore
import HalationEffects
import HalationPasses

/// All that decides a pass's compute shader. Sizes and parameters are not part of it.
struct PassShader: Hashable {
    /// Which image holds something, and where its entries in `geometry` start.
    struct Component: Hashable {
        var input: Int
        var geometry: Int
    }

    /// Which function of `vulkan-read.glsl` reads a stream.
    enum Read: Hashable {
        case alignedFrame(PixelFormat, [Component?], ChromaSiting)
        case filteredFrame(PixelFormat, [Component?], isTransposed: Bool)
        case shiftedBuffer(Component)
        case bilinearBuffer(Component)
        case filteredBuffer(Component)
    }

    let program: Program
    /// The frame's pixel format, or nil for a pass that fills a buffer.
    let output: PixelFormat?
    let dithers: Bool
    let isForSoftware: Bool
    let mayUnroll: Bool
    /// What it fills, if that is no frame.
    var target = Image.Kind.buffer
    /// Whether it makes a histogram, and does not run its program.
    var counts = false
    var streams: [Read] = []
    /// Each texture's input, and each table's entry in `geometry`.
    var textures: [Int] = []
    var tables: [Int] = []
    var inputsArePlanes: [Bool] = []
    var geometryCount = 0

    /// The values, the geometry, the numbers, the target, the tally and the sampler come first.
    static let firstInputBinding = 6

    /// The GLSL that follows the program's own.
    var host: String {
        var lines = [
            "#define GEOMETRY_COUNT \(geometryCount)", BuiltInShaders.text("core/host/vulkan-read"),
        ]
        for (index, isPlane) in inputsArePlanes.enumerated() {
            let type = isPlane ? "utexture2D" : "texture2D"
            lines.append(
                "layout(binding = \(Self.firstInputBinding + index)) uniform \(type) image\(index);"
            )
        }
        for (index, read) in streams.enumerated() {
            lines.append("vec4 stream\(index)() { return \(read.glsl); }")
        }
        for (index, input) in textures.enumerated() {
            let read = "textureLod(sampler2D(image\(input), halationBilinear), at, 0.0)"
            lines.append("vec4 texture\(index)(vec2 at) { return \(read); }")
        }
        for (index, entry) in tables.enumerated() {
            lines.append(
                "vec4 table\(index)(int row) { return tableRow(geometry[\(entry)], row); }")
            lines.append("vec4 cube\(index)(vec3 at) { return tableCube(geometry[\(entry)], at); }")
        }
        lines +=
            output.map(constants) ?? ["#define TARGET_FORMAT rgba\(target == .floats ? 32 : 16)f"]
        if tallies { lines.append("#define main drawPixels") }
        if counts { lines.append("const int SPAN = \(Pass.histogramRows);") }
        let filling = counts ? "histogram" : program.workgroup == nil ? "buffer" : "workgroup"
        lines.append(BuiltInShaders.text("core/host/vulkan-\(output == nil ? filling : "frame")"))
        if tallies { lines.append(BuiltInShaders.text("core/host/vulkan-tally")) }
        return lines.joined(separator: "\n")
    }

    /// Whether it counts the invocations whose loops the driver cut short.
    private var tallies: Bool { isForSoftware && program.hasLoops }

    /// Unrolling lets a block's pixels share their fetches, but repeats the code for each column.
    /// Lavapipe takes ten seconds to compile so many reads of a table.
    private var unrolls: Bool {
        mayUnroll && program.isLight && !(isForSoftware && program.tableCount > 0)
            && streams.allSatisfy { if case .alignedFrame = $0 { true } else { false } }
    }

    /// The columns of a frame that one invocation makes. More of them fetch fewer neighbours.
    var blockWidth: Int { unrolls && output?.depth == 8 ? 16 : 8 }

    private func constants(for pixels: PixelFormat) -> [String] {
        let planes = pixels.components.map { "\($0?.plane ?? -1)" }.joined(separator: ", ")
        return [
            "#define BLOCK_LOOP \(unrolls ? "unroll" : "dont_unroll")",
            "const int WIDTH = \(blockWidth);",
            "const int BITS = \(pixels.bytesPerSample * 8);",
            "const int PADDING = \(pixels.padding);",
            "const int MAXIMUM = \(Int(pixels.maximum));",
            "const ivec2 SHIFT = \(pixels.chromaShift.glsl);",
            "const ivec4 PLANES = ivec4(\(planes));",
            "const bool SEMI_PLANAR = \(pixels.isSemiPlanar);",
            "const bool DITHERS = \(dithers);",
        ]
    }
}

extension PassShader.Read {
    fileprivate var glsl: String {
        switch self {
        case .alignedFrame(let pixels, let components, let siting):
            Self.color(pixels, components, function: "aligned") { component, plane in
                let shift = pixels.isChroma(plane: plane) ? pixels.chromaShift : .zero
                let lag = shift &* SIMD2(siting.isLeft ? 0 : 1, siting.isTop ? 0 : 1)
                return "geometry[\(component.geometry)].xy, \(shift.glsl), \(lag.glsl)"
            }
        case .filteredFrame(let pixels, let components, let isTransposed):
            Self.color(pixels, components, function: "filtered") { component, _ in
                "\(component.filters), (block + within).\(isTransposed ? "yx" : "xy")"
            }
        case .shiftedBuffer(let buffer):
            "shiftedBuffer(image\(buffer.input), geometry[\(buffer.geometry)])"
        case .bilinearBuffer(let buffer):
            "bilinearBuffer(image\(buffer.input), geometry[\(buffer.geometry)])"
        case .filteredBuffer(let buffer):
            "filteredBuffer(image\(buffer.input), \(buffer.filters))"
        }
    }

    /// A frame's four components, each read by `function`. An absent alpha is 1.
    private static func color(
        _ pixels: PixelFormat, _ components: [PassShader.Component?], function: String,
        arguments: (PassShader.Component, _ plane: Int) -> String
    ) -> String {
        let reads = zip(components, pixels.components).map { component, place -> String? in
            guard let component, let place else { return nil }
            let (bits, rest) = (pixels.bytesPerSample * 8, arguments(component, place.plane))
            let packing = "Packing(\(bits), \(place.step), \(place.offset), \(pixels.padding))"
            return "\(function)(image\(component.input), \(packing), \(rest))"
        }
        let alpha = reads[3].map { "\($0) / \(pixels.maximum)" } ?? "1.0"
        return "vec4(\(reads.prefix(3).map { $0 ?? "0.0" }.joined(separator: ", ")), \(alpha))"
    }
}

extension PassShader.Component {
    fileprivate var filters: String { "geometry[\(geometry)], geometry[\(geometry + 1)]" }
}

extension SIMD2<Int> {
    fileprivate var glsl: String { "ivec2(\(x), \(y))" }
}
