import HalationCore
import HalationKernels
import HalationPasses

/// A source frame or a pass's buffer, as the kernels read it.
struct KernelImage {
    /// One component: a constant, or a channel whose filters are yet to be set.
    struct Component {
        var kind: Lowering.Component
        var channel = HalationChannel()
        /// The frame's plane that it lies in.
        var plane = 0
    }

    var components: [Component]
    /// All four components side by side, if a shader samples them.
    var texels: Texels?
    /// The components of a buffer that are the same everywhere.
    var constants: [Float?] = [nil, nil, nil, nil]
    /// A frame's format, which says where its chroma lies.
    var format: FrameFormat?
    /// Keeps the planes alive.
    let memory: AnyObject

    /// `planes` are the frame's own, or those transposed, which `memory` then holds.
    private init(_ format: FrameFormat, planes: [HalationPlane], memory: AnyObject) {
        let pixels = format.pixels
        self.format = format
        self.memory = memory
        components = pixels.components.enumerated().map { index, place in
            guard let place else { return Component(kind: .constant(index == 3 ? 1 : 0)) }
            let (bytes, bits) = (pixels.bytesPerSample * place.step, pixels.bytesPerSample * 8)
            var channel = HalationChannel()
            channel.plane = planes[place.plane]
            channel.element = bytes == 1 ? .byte : bytes == 2 ? .short : .word
            channel.shift = UInt32(place.offset * bits + pixels.padding)
            channel.mask = place.step > 1 || pixels.padding > 0 ? UInt32(pixels.maximum) : 0
            return Component(
                kind: .samples(factor: index == 3 ? Float(1 / pixels.maximum) : 1),
                channel: channel, plane: place.plane)
        }
    }

    init(_ frame: Frame) {
        self.init(frame.format, planes: frame.kernelPlanes, memory: frame)
    }

    /// A buffer that only shaders read.
    init(_ texels: Texels) {
        (components, self.texels, memory) = ([], texels, texels)
    }

    /// A copy of a frame whose columns are rows.
    init(
        transposing frame: Frame, pool: FramePool, scheduler: RowScheduler, kernels: HalationKernels
    ) throws {
        let format = frame.format
        let shapes = frame.planes.indices.map { plane in
            let size = format.size(ofPlane: plane)
            let bytes = format.rowBytes(ofPlane: plane) / size.width
            return (
                size: size.transposed, bytes: bytes,
                stride: ((size.height * bytes).dividedRoundingUp(by: 64) | 1) * 64
            )
        }
        let memory = try pool.memory(
            byteCount: shapes.reduce(0) { $0 + $1.stride * $1.size.height })
        var base = memory.item.base
        let planes = zip(frame.kernelPlanes, shapes).map { source, shape in
            let plane = HalationPlane(base, stride: shape.stride, size: shape.size)
            base += shape.stride * shape.size.height
            scheduler.distribute(rows: shape.size.height) { bands in
                while let band = bands.next() {
                    kernels.transpose(source, plane, Int32(shape.bytes), band.first, band.end)
                }
            }
            return plane
        }
        self.init(format, planes: planes, memory: memory)
    }

    /// A buffer for a routine to fill.
    init(size: Size, isFloat: Bool, for output: Lowering.Output, pool: FramePool) throws {
        // An odd number of blocks keeps a column's rows from sharing one set of the cache.
        let width =
            (size.width.dividedRoundingUp(by: HalationBlockLength) | 1) * HalationBlockLength
        let (planes, stride) = (output.targets.filter { $0.storage == .halves }, 2 * width)
        let lease = try pool.memory(byteCount: max(planes.count * stride * size.height, 1))
        memory = lease
        if planes.count < output.targets.count {
            texels = try Texels(size: size, isFloat: isFloat, pool: pool)
        }
        // A half holds these two exactly.
        constants = output.constants.map { $0 == 0 || $0 == 1 ? $0 : nil }
        components = output.originals.enumerated().map { index, original in
            Component(
                kind: original < index
                    ? .twin(of: original) : .constant(output.constants[index] ?? 0))
        }
        var base = lease.item.base
        for (_, component) in planes {
            let plane = HalationPlane(base, stride: stride, size: size)
            base += stride * size.height
            components[component].kind = .samples(factor: 1)
            (components[component].channel.plane, components[component].channel.element) = (
                plane, .half
            )
        }
    }

    /// Where a routine that fills the image writes. Frames are dithered as the plan says.
    func targets(for output: Lowering.Output, dithers: Bool) -> [HalationTarget] {
        output.targets.map { storage, component in
            var target = HalationTarget()
            target.storage = storage
            let sampled = storage == .texels ? texels.map(HalationPlane.init) : nil
            target.planes = (
                sampled ?? components[component].channel.plane,
                components[min(component + 1, 2)].channel.plane
            )
            guard let pixels = format?.pixels else { return target }
            (target.depth, target.padding) = (Int32(pixels.depth), Int32(pixels.padding))
            (target.dithers, target.halvesRows) = (
                dithers && component < 3, pixels.chromaShift.y == 1
            )
            return target
        }
    }
}

extension HalationPlane {
    init(_ base: UnsafeMutableRawPointer, stride: Int, size: Size, hasFloats: Bool = false) {
        self.init(
            base: base, stride: stride, width: Int32(size.width), height: Int32(size.height),
            hasFloats: hasFloats)
    }

    init(_ texels: Texels) {
        self.init(texels.base, stride: texels.stride, size: texels.size, hasFloats: texels.isFloat)
    }
}

extension Frame {
    fileprivate var kernelPlanes: [HalationPlane] {
        planes.enumerated().map {
            HalationPlane($1.base, stride: $1.stride, size: format.size(ofPlane: $0))
        }
    }
}
