import FoundationEssentials
import HalationPasses

extension CompositionEngine {
    /// Compiles a shader, for trying it out.
    package func trial(of effect: Effect) async throws -> ShaderTrial {
        try await onDedicatedThread("shader") { [self] _ in
            try ShaderTrial(effect, engine: self)
        }
    }

    /// All that is wrong with a shader's code, line by line. A build stops at the first.
    package func faults(in effect: Effect) async throws -> [ShaderFault] {
        try await onDedicatedThread("shader") { [self] _ in
            let (file, faults) = try library(beside: .currentDirectory()).draft(named: effect.name)
            let all = faults + (file.map(ShaderCompiler.faults) ?? [])
            let files = all.map(\.error.file)
            func order(_ fault: ShaderFault) -> (Int, Int) {
                (
                    files.firstIndex(of: fault.error.file) ?? 0,
                    fault.error.place.flatMap(Int.init) ?? .max
                )
            }
            return all.sorted { order($0) < order($1) }
        }
    }

    /// Makes every user's effect that is built from now on show this in place of its result.
    package nonisolated func inspect(_ inspection: Inspection?) {
        effects.inspection.withLock { $0 = inspection }
    }

    /// The floats at one pixel of an input or a pass of the one user's effect in a timeline, or of
    /// its result if `picture` is nil.
    package func numbers(
        of picture: String?, in timeline: Timeline, size: Resolution?, at time: Time,
        pixel: SIMD2<Int>
    ) async throws -> SIMD4<Float> {
        defer { inspect(nil) }
        var bytes: [UInt8] = []
        while bytes.count < MemoryLayout<SIMD4<Float>>.size {
            inspect(Inspection(picture: picture, firstByte: bytes.count))
            let still = try await frame(of: build(timeline, size: size), at: time)
            guard all(pixel .>= 0), all(pixel .< still.size.sides) else {
                throw HalationError(
                    .usage, "the picture is \(still.size), and has no pixel \(pixel.x),\(pixel.y)")
            }
            bytes += (0..<3).map { UInt8(still.frame[component: $0, pixel.x, pixel.y]) }
        }
        return bytes.withUnsafeBytes { $0.loadUnaligned(as: SIMD4<Float>.self) }
    }
}

extension ShaderTrial {
    /// Draws each of its cases, and compares it with the picture that `golden` names, if any.
    package func check(
        tolerance: Int, golden: @escaping @Sendable (Case) -> URL?
    ) async throws -> [(Case, GoldenCheck)] {
        try await onDedicatedThread("shader") { group in
            var renderers = [try resources.renderer()]
            if resources.settings.device == .auto, runsOnCPU {
                renderers += rival(of: renderers[0]).map { [$0] } ?? []
            }
            return try cases.map { item in
                try group.checkCancellation()
                return (
                    item,
                    try GoldenCheck(
                        self, item, golden: golden(item), tolerance: tolerance, renderers: renderers
                    )
                )
            }
        }
    }

    /// The other kind of renderer, if there is one. It also finds other NaN: the CPU renderer makes
    /// 0 of a negative number's power, where a GPU makes NaN.
    private func rival(of renderer: any Renderer) -> (any Renderer)? {
        guard renderer.device.kind == .vulkan else {
            return try? resources.anyVulkan()
        }
        return AutomaticRenderer(
            gpu: nil, isCPUOnly: false, cache: resources.cache, threads: Machine.processorCount
        ) { [resources] in try resources.anyVulkan() }
    }

    /// The seconds that a frame takes at each size, and the device that they were measured on.
    package func costs(
        at sizes: [Size]
    ) async throws -> (seconds: [Double], device: DeviceDescription) {
        try await onDedicatedThread("shader") { group in
            let seconds = try sizes.map { try cost(at: $0, in: group) }
            let own = try resources.renderer().device
            let isStoodInFor = own.kind != .vulkan && !runsOnCPU
            return (seconds, isStoodInFor ? try resources.anyVulkan().device : own)
        }
    }
}
