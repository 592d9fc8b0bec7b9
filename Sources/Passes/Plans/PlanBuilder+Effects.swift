import HalationCore
import HalationEffects

/// An effect with its parameters' values for one frame.
package struct EffectUse {
    package let definition: EffectDefinition
    /// One for each of the file's parameters. Lengths are in timeline pixels.
    package var arguments: [SIMD4<Double>]
    /// The indices of those that have keyframes.
    package var animated: [Int] = []

    /// The effect with the given values, or else with its defaults.
    package init(_ definition: EffectDefinition, arguments: [SIMD4<Double>]? = nil) {
        self.definition = definition
        self.arguments = arguments ?? definition.file.parameters.map(\.initial)
    }
}

extension PlanBuilder {
    /// The picture after an effect. If it `isSDR`, the effect works as it does in an SDR film.
    package mutating func applying(
        _ use: EffectUse, to picture: Picture, at clock: EffectClock, isSDR: Bool = false
    ) throws -> Picture {
        try running(use, on: [picture], at: clock, isSDR: isSDR)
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
        var run = Run(use: use, model: inputs[0], clock: clock, color: context)
        for (name, input) in zip(file.inputs, inputs) {
            let picture = file.wantsLinear ? try step("to-linear", on: input) : input
            run.pictures[name] = shared(picture, readers: file.readerCount(of: name))
        }
        for parameter in file.parameters {
            guard let image = use.definition.images[parameter.name] else { continue }
            run.textures[parameter.name] = try texture(of: image, for: parameter, in: file)
        }
        for pass in file.passes {
            try locating(file: file.name) { try fill(pass, in: &run) }
        }
        let inspection = use.definition.inspection
        let result =
            try inspection?.picture.map { try showing($0, of: run) } ?? calling(file.entry, in: run)
        if let byte = inspection?.firstByte {
            return try step("bytes", [[Double(byte), 0, 0, 0]], on: result)
        }
        return file.wantsLinear ? try step("from-linear", on: result) : result
    }

    /// One of an effect's inputs or passes, on the clip's pixels.
    private mutating func showing(_ name: String, of run: Run) throws -> Picture {
        if let texture = run.textures[name] {
            return try picture(of: texture, size: run.model.size, bounds: run.model.bounds)
        }
        guard let found = run.pictures[name] else {
            let file = run.use.definition.file
            let hint = name.suggestion(among: file.inputs + file.passes.map(\.name))
            throw HalationError(
                .usage, "it has no pass named \(name.quoted).\(hint)", file: file.name)
        }
        var picture = resized(found, to: run.model.size)
        picture.bounds = run.model.bounds
        return picture
    }

    private mutating func fill(_ pass: EffectPass, in run: inout Run) throws {
        let picture: Picture
        switch pass.work {
        case .function(let function, let scale):
            picture = try calling(function, in: run, scale: scale)
            guard needsOwnNumbers(pass, picture, at: scale, in: run) else { break }
            let (index, size, bounds) = (
                buffer(of: picture, alpha: .straight), picture.size, picture.bounds
            )
            run.textures[pass.name] = .texture(
                buffer: index, size: size, bounds: bounds, alpha: .straight)
            run.pictures[pass.name] = try self.picture(
                of: .texture(buffer: index, size: size, bounds: bounds, alpha: .data), size: size,
                bounds: bounds)
            return
        case .blur(let name, let sigma):
            guard let input = run.pictures[name] else { return }
            let length = run.numbers[sigma] ?? Double(sigma) ?? 0
            let scale = input.bounds.extent / run.model.bounds.extent
            picture = blurred(input, sigma: length * run.clock.pixelScale * scale.max())
        case .data(let function, let sides):
            let data = try calling(function, in: run, size: sides.map(run.size))
            run.textures[pass.name] = .texture(
                buffer: buffer(of: data, alpha: .data), size: data.size, bounds: data.bounds,
                alpha: .data)
            return
        }
        let readers = run.use.definition.file.readerCount(of: pass.name)
        run.pictures[pass.name] = shared(picture, readers: readers)
    }

    /// Whether the file's code reads a pass from a buffer, which must then hold just what fusing
    /// would give. Premultiplying would lose the colours of clear pixels, and alphas beyond 0 to 1.
    /// A transition's code sees premultiplied colours either way.
    private func needsOwnNumbers(
        _ pass: EffectPass, _ picture: Picture, at scale: Double, in run: Run
    ) -> Bool {
        let file = run.use.definition.file
        let reads = file.reads.compactMapValues { $0.first { $0.name == pass.name } }
        let fuses = reads.allSatisfy { $1.isInPlace && file.scales(ofFunction: $0) == [scale] }
        let isAlone =
            file.readerCount(of: pass.name) == 1 && picture.imageCount <= Limits.imagesInPass / 2
        let isShown = run.use.definition.inspection?.picture == pass.name
        return file.kind != .transition
            && (isShown ? scale < 1 || !isAlone : !reads.isEmpty && !(fuses && isAlone))
    }

    /// The picture in a form that several passes can read without each working it out again.
    private mutating func shared(_ picture: Picture, readers: Int) -> Picture {
        let isCheap = picture.plainStream.map {
            $0.across.kernel == .linear && $0.down.kernel == .linear
        }
        let isCrowded = picture.imageCount > Limits.imagesInPass / 2
        return isCrowded || (readers > 1 && isCheap != true) ? stored(picture) : picture
    }

    /// A picture of one of an effect's functions, at a share of the clip's size or at its own.
    private mutating func calling(
        _ function: String, in run: Run, scale: Double = 1, size own: Size? = nil
    ) throws -> Picture {
        let (use, model, file) = (run.use, run.model, run.use.definition.file)
        let size = own ?? Size(SIMD2((model.size.vector * scale).rounded(.up)))
        let share = size.vector / model.size.vector
        var clock = run.clock
        clock.pixelScale *= scale
        var call = Picture.Call(
            file: file, function: function,
            arguments: zip(file.parameters, use.arguments).map {
                $0.isInPixels ? $1 * clock.pixelScale : $1
            },
            changingArguments: use.animated, color: run.color, clock: clock,
            table: use.definition.table)
        if file.kind == .color, function == file.entry { call.pixel = run.pictures["source"] }
        for read in file.reads[function] ?? [] {
            let own = run.pictures[read.name].flatMap { run.textures[read.name] == nil ? $0 : nil }
            guard
                let input = own.map({ self.input($0, read, size: size) }) ?? run.textures[read.name]
            else { continue }
            call.inputs.append((read.name, input))
            guard file.mipmapped.contains(read.name) else { continue }
            let repeats = file.parameters.first { $0.name == read.name }?.image?.wrap == .repeat
            if let levels = try levels(of: input, repeats: repeats) {
                call.levels.append((read.name, levels))
            }
        }
        let bounds = Rectangle(
            origin: model.bounds.origin * share, extent: model.bounds.extent * share)
        return Picture(size: size, bounds: own.map(Rectangle.init) ?? bounds, recipe: .call(call))
    }

    private mutating func input(
        _ picture: Picture, _ read: CallGraph.Read, size: Size
    ) -> Picture.Input {
        read.isInPlace
            ? .fused(resized(picture, to: size))
            : .texture(buffer: buffer(of: picture), size: picture.size, bounds: picture.bounds)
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

/// One use of an effect while its passes are planned.
private struct Run {
    let use: EffectUse
    /// The picture whose pixels the result has.
    let model: Picture
    let clock: EffectClock
    let color: Program.ColorContext
    /// What its code can read so far. The textures are in buffers already.
    var pictures: [String: Picture] = [:]
    var textures: [String: Picture.Input] = [:]

    /// The first number of each parameter.
    var numbers: [String: Double] {
        Dictionary(
            uniqueKeysWithValues: zip(use.definition.file.parameters, use.arguments).map {
                ($0.name, $1.x)
            })
    }

    func size(from sides: [SizeFormula]) throws -> Size {
        var variables = numbers
        (variables["WIDTH"], variables["HEIGHT"]) = (model.bounds.extent.x, model.bounds.extent.y)
        let lengths = sides.map { $0.value(with: variables) }.map {
            $0 >= 1 ? Int(min($0, 1e9)) : 1
        }
        let size = Size(SIMD2(lengths))
        try Limits.check(size)
        return size
    }
}

extension EffectFile {
    /// The shares of the picture's size at which a function runs.
    fileprivate func scales(ofFunction name: String) -> Set<Double> {
        let own = passes.compactMap {
            if case .function(name, let scale) = $0.work { scale } else { nil }
        }
        return Set(own + (name == entry ? [1] : []))
    }

    /// How many of the file's passes, counting its entry point, read a picture.
    fileprivate func readerCount(of name: String) -> Int {
        let blurs = passes.count { if case .blur(name, _) = $0.work { true } else { false } }
        let functions = reads.count { function, reads in
            reads.contains { $0.name == name } || (function == "color" && name == "source")
        }
        return blurs + functions
    }
}
