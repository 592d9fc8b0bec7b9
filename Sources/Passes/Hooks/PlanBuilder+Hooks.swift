import HalationCore
import HalationEffects

// The stages that mpv takes a frame through: its planes, their merging, RGB, and scaling.
extension PlanBuilder {
    private typealias Plane = HookRun.Plane

    private static let identity: [SIMD4<Double>] = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]

    /// A source's own RGB after its hooks, on `size` pixels among which its window fills `bounds`.
    mutating func hooked(_ source: SourceView, size: Size, bounds: Rectangle) throws -> Picture {
        let whole = try upright(source)
        let scaledSize = try Size(
            drawing: (bounds.extent / source.window.extent).rounded(.toNearestOrEven))
        var run = HookRun(uses: source.hooks, inputSize: whole.size, outputSize: scaledSize)
        let main = try hooked(whole, from: source, in: &run)
        let result = scaled(main, source.window, size, bounds)
        guard !whole.isOpaque else { return result }
        let plain = scaled(Plane(picture: whole, area: whole.bounds), source.window, size, bounds)
        return try joining(plain, result, by: "plane-alpha")
    }

    /// A picture that is no source's frame, after one file's hooks. It keeps its size.
    mutating func hooked(
        _ picture: Picture, by use: EffectUse, at clock: EffectClock
    ) throws -> Picture {
        let (size, own) = (picture.size, reusable(picture, mayFuse: false))
        var run = HookRun(uses: [(use, clock)], inputSize: size, outputSize: size)
        let main = try hooked(own, from: nil, in: &run)
        var result = scaled(main, .unit, size, Rectangle(size))
        if !picture.isOpaque { result = try joining(own, result, by: "plane-alpha") }
        return try withBounds(result, to: picture.bounds)
    }

    private mutating func hooked(
        _ rgb: Picture, from source: SourceView?, in run: inout HookRun
    ) throws -> Plane {
        dithers = true
        var main = try plane(Self.identity, of: rgb)
        // mpv passes over the hooks of planes for a picture in RGB. A user who names such a file
        // wants it to run, so the picture is then given planes.
        if source?.format.pixels.model != .yuv, run.hooks(.rgb) {
            main = try hook(main, at: .rgb, in: &run)
        } else if let merged = try hookPlanes(of: rgb, from: source, in: &run) {
            main = merged
        }
        main = try hook(hook(main, at: .main, in: &run), at: .preKernel, in: &run)
        guard run.hooks(.postKernel, .scaled, .output) else { return main }
        let size = run.outputSize
        main = Plane(picture: scaled(main, .unit, size, Rectangle(size)), area: Rectangle(size))
        return try [.postKernel, .scaled, .output].reduce(main) { try hook($0, at: $1, in: &run) }
    }

    /// RGB from the planes, if any hook has changed those.
    private mutating func hookPlanes(
        of rgb: Picture, from source: SourceView?, in run: inout HookRun
    ) throws -> Plane? {
        let own = source.flatMap { $0.format.pixels.model == .yuv ? $0 : nil }
        let format =
            own?.format
            ?? FrameFormat(size: rgb.size, pixels: PixelFormat(.yuv), color: .video(.sdr))
        let (base, maximum) = (own.map(codes) ?? rgb, format.pixels.maximum)
        let toCodes = own == nil ? ColorMatrix.encoding(format).rows : Self.identity
        let rows = toCodes.map { $0 / maximum }
        var chroma = try plane([rows[1], rows[2], .zero], of: base)
        if let own { chroma = subsampled(chroma, as: own) }
        run.planes[Hook.Stage.chroma.rawValue] = chroma
        let luma = try hook(plane([rows[0], .zero, .zero], of: base), at: .luma, in: &run)
        chroma = try hook(chroma, at: .chroma, in: &run)
        var native = try plane(rows, of: base)
        if luma.isHooked || chroma.isHooked {
            let size = luma.picture.size
            let fitted = scaled(chroma, .unit, size, luma.area)
            var merged = try joining(luma.picture, fitted, by: "plane-merge")
            (merged.bounds, merged.isOpaque) = (Rectangle(size), true)
            native = Plane(picture: merged, area: luma.area, isHooked: true)
        }
        native = try hook(native, at: .native, in: &run)
        guard native.isHooked else { return nil }
        let decoding = ColorMatrix.decoding(format).rows.map {
            $0 * [maximum, maximum, maximum, 1]
        }
        return Plane(picture: try plane(decoding, of: native.picture).picture, area: native.area)
    }

    private func plane(_ rows: [SIMD4<Double>], of picture: Picture) throws -> Plane {
        var own = try step("plane", rows, on: picture, commutesWithFilters: true)
        (own.bounds, own.isOpaque) = (Rectangle(own.size), true)
        return Plane(picture: own, area: own.bounds)
    }

    /// A source's chroma on its own samples.
    private func subsampled(_ chroma: Plane, as source: SourceView) -> Plane {
        let (format, turn) = (source.format, source.orientation)
        let axes = (0..<2).map { side -> Axis in
            let stored = turn.isTransposed ? 1 - side : side
            let factor = Double(1 << format.pixels.chromaShift[stored])
            let count = format.size(ofPlane: 1).sides[stored]
            let lead = [format.siting.isLeft, format.siting.isTop][stored] ? (factor - 1) / 2 : 0
            let tail = Double(count) * factor - format.size.vector[stored] - lead
            let isFlipped = [turn.flipsAcross, turn.flipsDown][side]
            return Axis(count: count, start: isFlipped ? -tail : -lead, step: factor)
        }
        var picture = chroma.picture.restreamed(across: axes[0], down: axes[1])
        let area = exchange(&picture.bounds, with: Rectangle(picture.size))
        return Plane(picture: picture, area: area)
    }

    /// A plane on `size` pixels, among which `window`, in fractions of the frame, fills `bounds`.
    private mutating func scaled(
        _ plane: Plane, _ window: Rectangle, _ size: Size, _ bounds: Rectangle
    ) -> Picture {
        let part = Rectangle(
            origin: plane.area.origin + window.origin * plane.area.extent,
            extent: window.extent * plane.area.extent)
        var picture = plane.picture
        if size == picture.size, part == bounds, picture.bounds == bounds { return picture }
        let isOnOwnPixels = picture.plainStream.map {
            abs($0.across.step) == 1 && abs($0.down.step) == 1
        }
        if isOnOwnPixels != true { picture = stored(picture) }
        return scaled(picture, part, size, bounds)
    }

    /// A stage's picture after all that hook it.
    private mutating func hook(
        _ plane: Plane, at stage: Hook.Stage, in run: inout HookRun
    ) throws -> Plane {
        run.planes[stage.rawValue] = plane
        for (use, clock) in run.uses {
            for hook in use.definition.file.hooks where hook.stage == stage {
                try locating(file: hook.file.name) { try draw(hook, of: use, at: clock, in: &run) }
            }
        }
        return run.planes[stage.rawValue] ?? plane
    }

    /// As in mpv, a hook is passed over if anything that it names is missing.
    private mutating func draw(
        _ hook: Hook, of use: EffectUse, at clock: EffectClock, in run: inout HookRun
    ) throws {
        func value(_ formula: HookFormula?, or plain: Int) -> Double? {
            guard let formula else { return Double(plain) }
            return formula.value { run.value(of: $0, at: hook.stage, for: use) }
        }
        guard let hooked = run.planes[hook.stage.rawValue],
            hook.needs.allSatisfy({ run.planes[$0] != nil }),
            value(hook.condition, or: 1) ?? 0 != 0,
            let width = value(hook.width, or: hooked.picture.size.width),
            let height = value(hook.height, or: hooked.picture.size.height)
        else { return }
        let size = try Size(drawing: SIMD2(width, height).rounded(.toNearestOrAwayFromZero))
        let isStage = hook.target == hook.stage.rawValue
        var call = Picture.Call(
            hook.file, function: hook.file.entry, with: use, at: clock, color: .init(),
            own: arguments(of: hook, on: hooked, in: run))
        for parameter in hook.file.parameters {
            guard let image = parameter.image else { continue }
            if case .table(let table) = image.content {
                call.inputs.append((parameter.name, try wrapped(given(table), as: image)))
            } else if case .picture(let name) = image.content, let plane = run.planes[name] {
                call.inputs.append(
                    (parameter.name, plane.texture ?? texture(of: plane.picture, alpha: .data)))
            }
        }
        let drawn = Picture(size: size, bounds: Rectangle(size), recipe: .call(call))
        let filled = texture(of: drawn, alpha: .data)
        var result = drawn
        // A stage's picture is opaque, so its numbers are those of a premultiplied buffer.
        if case .texture(let buffer, _, _, _) = filled {
            (result.recipe, result.isOpaque) = (.stream(Stream(.buffer(buffer), size: size)), true)
        }
        let growth = size.vector / hooked.picture.size.vector
        let area = Rectangle(
            origin: hook.offset.map { hooked.area.origin * growth + $0 } ?? .zero,
            extent: hooked.area.extent * growth)
        run.planes[hook.target] = Plane(
            picture: result, area: area, texture: filled, isHooked: isStage)
    }

    /// What mpv tells a hook of sizes and offsets.
    private func arguments(
        of hook: Hook, on hooked: Plane, in run: HookRun
    ) -> [String: SIMD4<Double>] {
        let count =
            hook.target == hook.stage.rawValue
            ? hook.stage.componentCount : hook.componentCount ?? 4
        var pairs: [String: SIMD2<Double>] = [
            "input_size": run.inputSize.vector, "target_size": run.outputSize.vector,
            "tex_offset": run.planes[Hook.Stage.preKernel.rawValue]?.area.origin ?? .zero,
            Hook.shiftName: hooked.area.origin / hooked.picture.size.vector,
            Hook.componentCountName: [Double(count), 0],
        ]
        for name in hook.needs {
            pairs[Hook.offsetName(of: name)] = run.planes[name]?.area.origin
        }
        return pairs.mapValues { SIMD4(lowHalf: $0, highHalf: .zero) }
    }
}

extension EffectUse {
    /// Whether a hook file is inspected for what goes into it, which is all it has but its result.
    func showsHooksInput() throws -> Bool {
        guard let name = definition.inspection?.picture else { return false }
        guard definition.file.inputs.contains(name) else {
            throw HalationError(
                .usage, "of mpv's hooks only the source and the result can be shown",
                file: definition.file.name)
        }
        return true
    }
}
