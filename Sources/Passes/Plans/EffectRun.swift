import HalationCore
import HalationEffects

/// One use of an effect while its passes are planned.
struct EffectRun {
    let use: EffectUse
    /// The picture whose pixels the result has.
    let model: Picture
    var clock: EffectClock
    let color: Program.ColorContext
    /// What its code can read so far. The textures are in buffers already.
    var pictures: [String: Picture] = [:]
    var textures: [String: Picture.Input] = [:]

    var file: EffectFile { use.definition.file }

    /// A pass's pixels, and where `uv` runs from 0 to 1 among them.
    func shape(of pass: EffectPass?) throws -> (size: Size, bounds: Rectangle) {
        guard let sides = pass?.sides else {
            let size = try Size(drawing: (model.size.vector * (pass?.scale ?? 1)).rounded(.up))
            let (scale, bounds) = (size.vector / model.size.vector, model.bounds)
            return (size, Rectangle(origin: bounds.origin * scale, extent: bounds.extent * scale))
        }
        var variables = use.numbers
        (variables["WIDTH"], variables["HEIGHT"]) = (model.bounds.extent.x, model.bounds.extent.y)
        let size = try Size(drawing: SIMD2(sides.map { $0.value(with: variables) }))
        return (size, Rectangle(size))
    }

    /// Whether the file's code reads a pass from a buffer, which must then hold just what fusing
    /// would give. Premultiplying would lose the colours of clear pixels, and alphas beyond 0 to 1.
    /// A transition's code sees premultiplied colours either way.
    func needsOwnNumbers(_ pass: EffectPass, _ picture: Picture) -> Bool {
        let reads = file.reads.compactMapValues { $0.first { $0.name == pass.name } }
        let fuses = reads.allSatisfy { $1.isInPlace && file.scales(ofFunction: $0) == [pass.scale] }
        let isAlone =
            file.readerCount(of: pass.name) == 1 && picture.imageCount <= Limits.imagesInPass / 2
        let isShown = use.definition.inspection?.picture == pass.name
        return file.kind != .transition
            && (isShown ? pass.scale != 1 || !isAlone : !reads.isEmpty && !(fuses && isAlone))
    }
}

extension Size {
    /// The whole pixels of what a formula gives, which are at least one.
    init(drawing sides: SIMD2<Double>) throws {
        self.init(SIMD2([sides.x, sides.y].map { $0 >= 1 ? Int(min($0, 1e9)) : 1 }))
        try Limits.check(self)
    }
}

extension EffectPass {
    /// Whether it needs a buffer, however it is read.
    var isAlwaysStored: Bool { isData || isFloat || recurs || sides != nil }
}

extension EffectFile {
    /// The scales at which a function runs. A pass with a size of its own counts as scale 0.
    fileprivate func scales(ofFunction name: String) -> Set<Double> {
        let own = passes.filter { $0.function == name }.map { $0.sides == nil ? $0.scale : 0 }
        return Set(own + (name == entry ? [1] : []))
    }

    /// How many of the file's dispatches, counting its entry point's, read a picture.
    func readerCount(of name: String) -> Int {
        let functions = reads.filter { function, reads in
            reads.contains { $0.name == name } || (function == "color" && name == "source")
        }
        let repeats = passes.count { $0.iterations > 1 && functions[$0.function ?? ""] != nil }
        return passes.count { $0.operand == name } + functions.count + repeats
    }
}
