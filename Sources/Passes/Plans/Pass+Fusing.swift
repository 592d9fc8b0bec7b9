import HalationCore
import HalationEffects

extension Pass {
    /// The one dispatch that draws the first `size` pixels of a picture.
    init(drawing picture: Picture, size: Size, premultiplies: Bool) {
        self.init(size: size)
        program.result = add(picture, origin: .zero)
        program.premultiplies = premultiplies
        // GLSL has no empty arrays.
        if values.isEmpty { values = [.zero] }
        program.valueCount = values.count
        program.streamCount = streams.count
        program.textureCount = textures.count
        program.tableCount = tables.count
    }

    private mutating func add(_ picture: Picture, origin: SIMD2<Int>) -> Program.Operand {
        switch picture.recipe {
        case .stream(var stream):
            stream.origin = origin
            let index = streams.indexAppendingIfAbsent(stream)
            if case .buffer = stream.image { return .stream(index, isPremultiplied: true) }
            return .stream(index, isPremultiplied: false)
        case .call(let call):
            return add(call, bounds: picture.bounds, origin: origin)
        }
    }

    private mutating func add(
        _ call: Picture.Call, bounds: Rectangle, origin: SIMD2<Int>
    ) -> Program.Operand {
        let pixel = call.pixel.map { add($0, origin: origin) }
        var pictures: [String: Program.Operand] = [:]
        for (name, input) in call.inputs {
            switch input {
            case .fused(let picture, let offset):
                pictures[name] = add(picture, origin: origin &+ offset)
            case .texture(let buffer, let size, let bounds, let alpha):
                let area = call.file.area(of: bounds)
                pictures[name] = .texture(
                    textures.indexAppendingIfAbsent(buffer), slot: values.count, alpha: alpha)
                addMap(scale: area.extent / size.vector, offset: area.origin / size.vector)
                addMap(scale: bounds.extent, offset: size.vector)
            }
        }
        var levels: [String: Program.Operand] = [:]
        for (name, stack) in call.levels {
            let (area, size) = (call.file.area(of: stack.bounds), stack.fullSize.vector)
            levels[name] = .levels(
                textures.indexAppendingIfAbsent(stack.buffer), slot: values.count,
                alpha: stack.alpha)
            addMap(scale: area.extent / size, offset: area.origin / size)
            addMap(scale: size, offset: stack.size.vector)
        }
        if call.file.readsTime || call.file.kind == .transition {
            changingSlots.append(values.count + BuiltIn.clockSlot)
        }
        if call.file.builtIns.contains("iteration") {
            changingSlots.append(values.count + BuiltIn.iterationSlot)
        }
        changingSlots += call.changingArguments.map { values.count + BuiltIn.slotCount + $0 }
        program.stages.append(
            Program.Stage(
                file: call.file, function: call.function, color: call.color,
                slot: values.count, pixel: pixel, pictures: pictures, levels: levels,
                table: call.table.map { tables.indexAppendingIfAbsent($0) }))
        let area = call.file.area(of: bounds.moved(by: SIMD2(origin)))
        addMap(scale: 1 / area.extent, offset: -area.origin / area.extent)
        var arguments = call.arguments
        if let index = call.areaArgument {
            arguments[index] += SIMD4(lowHalf: SIMD2(origin), highHalf: SIMD2(origin))
        }
        values += (call.builtIns(resolution: bounds.extent) + arguments).map(SIMD4<Float>.init)
        return .stage(program.stages.count - 1)
    }

    private mutating func addMap(scale: SIMD2<Double>, offset: SIMD2<Double>) {
        values.append(SIMD4(SIMD4(lowHalf: scale, highHalf: offset)))
    }
}

extension Picture.Call {
    /// Slots 1 to 3 of `BuiltIn`. What a file never reads stays zero, so that its frames' plans
    /// are equal.
    fileprivate func builtIns(resolution: SIMD2<Double>) -> [SIMD4<Double>] {
        func used(_ name: String, _ value: Double) -> Double {
            file.builtIns.contains(name) ? value : 0
        }
        return [
            SIMD4(resolution.x, resolution.y, clock.pixelScale, resolution.x / resolution.y),
            SIMD4(
                used("time", clock.time), used("frame", Double(clock.frame)), clock.progress,
                clock.frameRate),
            SIMD4(
                used("duration", clock.duration), used("iteration", Double(clock.iteration)), 0, 0),
        ]
    }
}

extension EffectFile {
    /// The rectangle over which `uv` runs from 0 to 1.
    fileprivate func area(of bounds: Rectangle) -> Rectangle {
        guard startsAtBottom else { return bounds }
        return Rectangle(origin: [bounds.origin.x, bounds.end.y], extent: bounds.extent * [1, -1])
    }
}

extension Array where Element: Equatable {
    package mutating func indexAppendingIfAbsent(_ element: Element) -> Int {
        if let index = firstIndex(of: element) { return index }
        append(element)
        return count - 1
    }
}
