import HalationCore
import HalationEffects
import HalationPasses

/// One pass as Vulkan runs it: the shader that it needs, and the values to bind to that.
struct Dispatch {
    /// One image that the shader samples.
    enum Input: Hashable {
        case plane(Int, ofFrame: Int)
        case buffer(Int)
    }

    var shader: PassShader
    private(set) var inputs: [Input] = []
    /// The `geometry` array of `vulkan-read.glsl`.
    private(set) var geometry: [SIMD4<Int32>] = []
    let values: [SIMD4<Float>]
    let size: Size

    init(
        pass index: Int, of plan: FramePlan, sources: [FrameFormat], on device: PhysicalDevice,
        numbers: inout NumberLayout
    ) {
        let pass = plan.passes[index]
        let isLast = index == plan.passes.count - 1
        shader = PassShader(
            program: pass.program, output: isLast ? plan.format.pixels : nil,
            dithers: isLast && plan.dithers, isForSoftware: device.isSoftware,
            mayUnroll: !device.compilesSlowly)
        if pass.isFloat { shader.target = .floats }
        shader.counts = pass.work == .counting
        values = pass.values
        size = pass.size
        _ = add(pass.size.width, pass.size.height)
        for plane in isLast ? plan.format.layout : [] {
            _ = add(plane.offset / 4, plane.stride / 4, plane.rows)
        }
        for stream in pass.streams {
            switch stream.image {
            case .frame(let frame):
                shader.streams.append(
                    read(stream, frame: frame, format: sources[frame], numbers: &numbers))
            case .buffer(let buffer):
                shader.streams.append(
                    read(stream, buffer: buffer, size: plan.passes[buffer].size, numbers: &numbers))
            }
        }
        shader.textures = pass.textures.map { inputs.indexAppendingIfAbsent(.buffer($0)) }
        for table in pass.tables {
            let start = numbers.place(.lookup(table)).lowerBound
            shader.tables.append(add(start, table.rows.count, table.cubeSide))
        }
        shader.geometryCount = geometry.count
        shader.inputsArePlanes = inputs.map { if case .plane = $0 { true } else { false } }
    }

    /// The workgroups that cover the pass, at the sizes that the `main` functions declare.
    var groups: Size {
        let plain = shader.output == nil ? SIMD2(16, 8) : SIMD2(64 * shader.blockWidth, 2)
        let pixels =
            shader.counts ? SIMD2(size.width, 1) : shader.program.workgroup?.block.sides ?? plain
        return Size((size.sides &+ pixels &- 1) / pixels)
    }

    /// Adds an entry to `geometry`, and returns its index.
    private mutating func add(_ x: Int, _ y: Int, _ z: Int = 0, _ w: Int = 0) -> Int {
        geometry.append(SIMD4(clamping: SIMD4(x, y, z, w)))
        return geometry.count - 1
    }

    private mutating func addFilter(
        _ axis: Axis, from origin: Int, length: Int, group: Int, numbers: inout NumberLayout
    ) -> Int {
        let place = numbers.place(.filter(axis, length: length, group: group))
        return add(place.lowerBound, (place.count / axis.count - 1) / group, axis.count, origin)
    }

    private mutating func read(
        _ stream: Stream, frame: Int, format: FrameFormat, numbers: inout NumberLayout
    ) -> PassShader.Read {
        let pixels = format.pixels
        let isAligned = stream.isAligned && pixels.chromaShift.max() <= 1
        let components = pixels.components.map { component -> PassShader.Component? in
            guard let component else { return nil }
            let input = inputs.indexAppendingIfAbsent(.plane(component.plane, ofFrame: frame))
            let size = format.size(ofPlane: component.plane)
            guard !isAligned else {
                return .init(input: input, geometry: add(size.width, size.height))
            }
            let axes = stream.axes(forPlane: component.plane, of: format)
            var sides = [(axes.across, stream.origin.x), (axes.down, stream.origin.y)]
            if stream.isTransposed { sides.reverse() }
            let perWord = 4 / (pixels.bytesPerSample * component.step)
            let first = addFilter(
                sides[0].0, from: sides[0].1, length: size.width, group: perWord, numbers: &numbers)
            _ = addFilter(
                sides[1].0, from: sides[1].1, length: size.height, group: 1, numbers: &numbers)
            return .init(input: input, geometry: first)
        }
        return isAligned
            ? .alignedFrame(pixels, components, format.siting)
            : .filteredFrame(pixels, components, isTransposed: stream.isTransposed)
    }

    private mutating func read(
        _ stream: Stream, buffer: Int, size: Size, numbers: inout NumberLayout
    ) -> PassShader.Read {
        let input = inputs.indexAppendingIfAbsent(.buffer(buffer))
        guard stream.across.kernel == .linear, stream.down.kernel == .linear else {
            let first = addFilter(
                stream.across, from: stream.origin.x, length: size.width, group: 1,
                numbers: &numbers)
            _ = addFilter(
                stream.down, from: stream.origin.y, length: size.height, group: 1, numbers: &numbers
            )
            return .filteredBuffer(.init(input: input, geometry: first))
        }
        let step = SIMD2(stream.across.step, stream.down.step)
        let offset = SIMD2(stream.across.start, stream.down.start) - SIMD2(stream.origin) * step
        if all(step .== 1), offset == offset.rounded(.down) {
            let place = add(Int(offset.x), Int(offset.y), size.width - 1, size.height - 1)
            return .shiftedBuffer(.init(input: input, geometry: place))
        }
        let map = SIMD4<Float>(SIMD4(lowHalf: step / size.vector, highHalf: offset / size.vector))
        geometry.append(unsafeBitCast(map, to: SIMD4<Int32>.self))
        return .bilinearBuffer(.init(input: input, geometry: geometry.count - 1))
    }
}
