import HalationCore
import HalationEffects

extension PlanBuilder {
    /// The picture after an effect. If it `isSDR`, the effect works as it does in an SDR film.
    package mutating func applying(
        _ use: EffectUse, to picture: Picture, at clock: EffectClock, isSDR: Bool = false
    ) throws -> Picture {
        guard !use.definition.file.hooks.isEmpty else {
            return try running(use, on: [picture], at: clock, isSDR: isSDR)
        }
        let shown = try use.showsHooksInput() ? picture : hooked(picture, by: use, at: clock)
        return try bytes(of: shown, inspectedBy: use) ?? shown
    }

    /// One frame of a transition between two pictures of the same size.
    package mutating func applying(
        _ use: EffectUse, from first: Picture, to second: Picture, at clock: EffectClock
    ) throws -> Picture {
        try running(use, on: [first, second], at: clock, isSDR: false)
    }

    private mutating func running(
        _ use: EffectUse, on inputs: [Picture], at clock: EffectClock, isSDR: Bool
    ) throws -> Picture {
        let file = use.definition.file
        dithers = true
        let context = Program.ColorContext(
            isFilmHDR: color.isHDR, isInputHDR: color.isHDR && !isSDR)
        var run = EffectRun(use: use, model: inputs[0], clock: clock, color: context)
        for (name, input) in zip(file.inputs, inputs) {
            let picture = file.wantsLinear ? try step("to-linear", on: input) : input
            run.pictures[name] = shared(picture, readers: file.readerCount(of: name))
        }
        try locating(file: file.name) {
            try giveHistory(to: &run)
            for pass in file.passes {
                try fill(pass, in: &run)
            }
        }
        let inspection = use.definition.inspection
        let result =
            try inspection?.picture.map { try showing($0, of: run) } ?? calling(nil, in: run)
        return try bytes(of: result, inspectedBy: use)
            ?? (file.wantsLinear ? step("from-linear", on: result) : result)
    }

    /// The bytes of a picture's floats, if an effect's inspection asks for those.
    mutating func bytes(of picture: Picture, inspectedBy use: EffectUse) throws -> Picture? {
        try use.definition.inspection?.firstByte.map {
            try step("bytes", [[Double($0), 0, 0, 0]], on: picture)
        }
    }

    /// One of an effect's inputs or passes, on the clip's pixels.
    private mutating func showing(_ name: String, of run: EffectRun) throws -> Picture {
        if let texture = run.textures[name] {
            return try picture(of: texture, size: run.model.size, bounds: run.model.bounds)
        }
        guard let found = run.pictures[name] else {
            let hint = name.suggestion(among: run.file.inputs + run.file.passes.map(\.name))
            throw HalationError(
                .usage, "it has no pass named \(name.quoted).\(hint)", file: run.file.name)
        }
        var picture = resized(found, to: run.model.size)
        picture.bounds = run.model.bounds
        return picture
    }

    private mutating func fill(_ pass: EffectPass, in run: inout EffectRun) throws {
        switch pass.work {
        case .function, .part:
            try draw(pass, in: &run)
        case .blur(let name, let sigma):
            guard let input = run.pictures[name] else { return }
            let length = run.use.numbers[sigma] ?? Double(sigma) ?? 0
            let scale = input.bounds.extent / run.model.bounds.extent
            run.pictures[pass.name] = shared(
                blurred(input, sigma: length * run.clock.pixelScale * scale.max()),
                readers: run.file.readerCount(of: pass.name))
        case .reduction(let reduction, let name):
            try offer(reduced(numbers(of: name, in: run), by: reduction), as: pass.name, in: &run)
        case .histogram(let name, let bins):
            try offer(
                histogram(of: numbers(of: name, in: run), bins: bins), as: pass.name, in: &run)
        }
    }

    private mutating func draw(_ pass: EffectPass, in run: inout EffectRun) throws {
        if pass.memory != nil, let drawn = run.use.history?.current[pass.name] {
            return try offer(given(drawn, for: pass, in: run), as: pass.name, in: &run)
        }
        let previous = EffectPass.previousName(of: pass.name)
        if pass.iterations > 1 { run.textures[pass.name] = run.textures[previous] }
        defer { run.clock.iteration = 0 }
        for iteration in 0..<pass.iterations {
            run.clock.iteration = iteration
            let picture = try calling(pass, in: run)
            guard pass.isAlwaysStored || run.needsOwnNumbers(pass, picture) else {
                let readers = run.file.readerCount(of: pass.name)
                run.pictures[pass.name] = shared(picture, readers: readers)
                return
            }
            let filled = texture(
                of: picture, alpha: run.file.alpha(of: pass), isFloat: pass.isFloat)
            try offer(filled, as: pass.name, in: &run)
            if pass.memory == nil {
                run.textures[previous] = filled
            } else if case .texture(let buffer, _, _, _) = filled {
                feedback[pass.name] = buffer
            }
        }
    }

    /// Lets later code read a buffer, and the engine's own passes too.
    func offer(_ texture: Picture.Input, as name: String, in run: inout EffectRun) throws {
        guard case .texture(let buffer, let size, let bounds, let alpha) = texture else { return }
        run.textures[name] = texture
        run.pictures[name] = try picture(
            of: .texture(
                buffer: buffer, size: size, bounds: bounds,
                alpha: alpha == .straight ? .data : alpha),
            size: size, bounds: bounds)
    }

    /// A buffer with the four numbers of each of a picture's pixels.
    private mutating func numbers(of name: String, in run: EffectRun) -> Picture.Input {
        if case .texture(let buffer, let size, _, let alpha) = run.textures[name], alpha != .weight
        {
            return .texture(buffer: buffer, size: size, bounds: Rectangle(size), alpha: .data)
        }
        let picture = run.pictures[name] ?? run.model
        return .texture(
            buffer: buffer(of: picture, alpha: .data), size: picture.size,
            bounds: Rectangle(picture.size), alpha: .data)
    }

    /// The picture in a form that several passes can read without each working it out again.
    private mutating func shared(_ picture: Picture, readers: Int) -> Picture {
        let isCheap = picture.plainStream.map {
            $0.across.kernel == .linear && $0.down.kernel == .linear
        }
        let isCrowded = picture.imageCount > Limits.imagesInPass / 2
        return isCrowded || (readers > 1 && isCheap != true) ? stored(picture) : picture
    }

    /// The picture of a pass's code, or without one of the entry point.
    private mutating func calling(_ pass: EffectPass?, in run: EffectRun) throws -> Picture {
        let (use, file) = (run.use, pass?.part ?? run.file)
        let (function, (size, bounds)) = (pass?.function ?? file.entry, try run.shape(of: pass))
        var clock = run.clock
        clock.pixelScale *= pass?.scale ?? 1
        var call = Picture.Call(file, function: function, with: use, at: clock, color: run.color)
        if file.kind == .color, pass == nil { call.pixel = run.pictures["source"] }
        for read in file.reads[function] ?? [] {
            let parameter = file.parameters.first { $0.name == read.name }
            let input: Picture.Input?
            if let parameter {
                let name = pass.flatMap { $0.part == nil ? nil : parameter.offered(by: $0).name }
                input = try texture(for: parameter, setAs: name ?? read.name, in: run)
            } else if read.isInPlace, pass?.sides == nil, run.textures[read.name] == nil {
                input = run.pictures[read.name].map { .fused(resized($0, to: size)) }
            } else {
                input = texture(named: read.name, in: run)
            }
            guard let input else { continue }
            call.inputs.append((read.name, input))
            for offset in file.frames where offset != 0 && read.name == "source" {
                let name = EffectFile.name(ofFrame: offset)
                call.inputs.append((name, run.textures[name] ?? input))
            }
            if file.mipmapped.contains(read.name),
                let levels = try levels(of: input, repeats: parameter?.image?.wrap == .repeat)
            {
                call.levels.append((read.name, levels))
            }
        }
        return Picture(size: size, bounds: bounds, recipe: .call(call))
    }

    /// One of an effect's inputs or passes in a buffer, unless it has yet to be filled.
    mutating func texture(named name: String, in run: EffectRun) -> Picture.Input? {
        run.textures[name] ?? run.pictures[name].map { texture(of: $0) }
    }

    /// What reading a picture bilinearly at each pixel of another size gives.
    private mutating func resized(_ picture: Picture, to size: Size) -> Picture {
        guard picture.size != size else { return picture }
        let step = picture.size.vector / size.vector
        let (across, down) = (
            Axis(count: size.width, step: step.x), Axis(count: size.height, step: step.y)
        )
        return resampled(picture, across: across, down: down)
    }
}

extension EffectFile {
    /// How a pass's own buffer is read. A transition's code sees premultiplied colours.
    func alpha(of pass: EffectPass) -> Program.Alpha {
        pass.isData || kind == .transition ? .data : .straight
    }
}

extension Picture.Call {
    /// A function of an effect's file or of one of its parts, with the effect's parameters. `own`
    /// has those that only the part has.
    init(
        _ file: EffectFile, function: String, with use: EffectUse, at clock: EffectClock,
        color: Program.ColorContext, own: [String: SIMD4<Double>] = [:]
    ) {
        self.init(
            file: file, function: function, arguments: [], color: color, clock: clock,
            table: use.definition.table)
        let slots = use.slots
        for parameter in file.parameters {
            guard let range = slots[parameter.name], own[parameter.name] == nil else {
                arguments.append(own[parameter.name] ?? .zero)
                continue
            }
            for slot in range {
                if use.animated.contains(slot) { changingArguments.append(arguments.count) }
                arguments.append(
                    use.arguments[slot] * (parameter.isInPixels ? clock.pixelScale : 1))
            }
        }
    }
}
