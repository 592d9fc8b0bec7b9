import HalationCore

/// An effect with its parameters' values for one frame.
package struct EffectUse {
    package let definition: EffectDefinition
    /// One for each of the file's parameters. Lengths are in timeline pixels.
    package var arguments: [SIMD4<Double>]

    /// The effect with the given values, or else with its defaults.
    package init(_ definition: EffectDefinition, arguments: [SIMD4<Double>]? = nil) {
        self.definition = definition
        self.arguments = arguments ?? definition.file.parameters.map(\.initial)
    }
}

extension PlanBuilder {
    /// The picture after an effect.
    package mutating func applying(
        _ use: EffectUse, to picture: Picture, at moment: Moment
    ) throws -> Picture {
        try running(use, on: [picture], at: moment)
    }

    /// One frame of a transition between two pictures of the same size.
    package mutating func applying(
        _ use: EffectUse, from first: Picture, to second: Picture, at moment: Moment
    ) throws -> Picture {
        try running(use, on: [first, second], at: moment)
    }

    private mutating func running(
        _ use: EffectUse, on inputs: [Picture], at moment: Moment
    ) throws -> Picture {
        let file = use.definition.file
        dithers = true
        var pictures: [String: Picture] = [:]
        for (name, input) in zip(file.inputs, inputs) {
            let picture = file.wantsLinear ? try step("to-linear", on: input) : input
            pictures[name] = shared(picture, readers: file.readerCount(of: name))
        }
        for pass in file.passes {
            let picture: Picture
            switch pass.work {
            case .function(let function, let scale):
                picture = calling(
                    function, of: use, on: pictures, like: inputs[0], scale: scale, at: moment)
            case .blur(let name, let sigma):
                guard let input = pictures[name] else { continue }
                let index = file.parameters.firstIndex { $0.name == sigma }
                let length = index.map { use.arguments[$0].x } ?? Double(sigma) ?? 0
                let scale = input.bounds.extent / inputs[0].bounds.extent
                picture = blurred(input, sigma: length * moment.pixelScale * scale.max())
            }
            pictures[pass.name] = shared(picture, readers: file.readerCount(of: pass.name))
        }
        let result = calling(
            file.kind.rawValue, of: use, on: pictures, like: inputs[0], scale: 1, at: moment)
        return file.wantsLinear ? try step("from-linear", on: result) : result
    }

    /// The picture in a form that several passes can read without each working it out again.
    private mutating func shared(_ picture: Picture, readers: Int) -> Picture {
        let isCheap = picture.plainStream.map {
            $0.across.kernel == .linear && $0.down.kernel == .linear
        }
        let isCrowded = picture.imageCount > Self.imageLimit / 2
        return isCrowded || (readers > 1 && isCheap != true) ? stored(picture) : picture
    }

    /// A picture of one of an effect's functions, at a share of `model`'s size.
    private mutating func calling(
        _ function: String, of use: EffectUse, on pictures: [String: Picture], like model: Picture,
        scale: Double, at moment: Moment
    ) -> Picture {
        let file = use.definition.file
        let size = Size(SIMD2((model.size.vector * scale).rounded(.up)))
        let share = size.vector / model.size.vector
        var moment = moment
        moment.pixelScale *= scale
        var call = Picture.Call(
            file: file, function: function,
            arguments: zip(file.parameters, use.arguments).map {
                $0.isInPixels ? $1 * moment.pixelScale : $1
            },
            transfer: format.color.transfer, moment: moment, table: use.definition.table)
        if file.kind == .color, function == file.kind.rawValue { call.pixel = pictures["source"] }
        for read in file.reads[function] ?? [] {
            guard let picture = pictures[read.name] else { continue }
            let input: Picture.Input =
                read.isInPlace
                ? .fused(resized(picture, to: size))
                : .texture(buffer: buffer(of: picture), size: picture.size, bounds: picture.bounds)
            call.inputs.append((read.name, input))
        }
        let bounds = Rectangle(
            origin: model.bounds.origin * share, extent: model.bounds.extent * share)
        return Picture(size: size, bounds: bounds, recipe: .call(call))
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
    /// How many of the file's passes, counting its entry point, read a picture.
    fileprivate func readerCount(of name: String) -> Int {
        let blurs = passes.count { if case .blur(name, _) = $0.work { true } else { false } }
        let functions = reads.count { function, reads in
            reads.contains { $0.name == name } || (function == "color" && name == "source")
        }
        return blurs + functions
    }
}
