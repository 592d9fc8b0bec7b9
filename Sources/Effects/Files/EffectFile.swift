import HalationCache
import HalationCore

/// A parsed effect file: what it declares, and its code in a form that fuses with others'.
package final class EffectFile: Sendable {
    /// The entry point.
    package enum Kind: String, CaseIterable, Sendable {
        case transition, effect, color
    }

    /// What errors call the file.
    package let name: String
    package let kind: Kind
    package let summary: String
    package let parameters: [EffectParameter]
    /// The parameters that only code which is switched off has. Setting one changes nothing.
    package let idleParameters: Set<String>
    package let digest: Digest
    /// Whether it was written for another host, and is run through an `Adaptation`.
    package let isAdapted: Bool
    /// Whether it is one of the engine's own steps.
    package let isCore: Bool
    /// The function that gives its result.
    package let entry: String
    package let passes: [EffectPass]
    /// The offsets of the frames that it can read.
    package let frames: ClosedRange<Int>
    /// What a file for mpv runs in place of its entry point.
    package let hooks: [Hook]
    /// Set if its invocations work together, and store their pixels themselves.
    package let workgroup: Workgroup?
    /// Whether `uv` starts at the bottom left.
    package let startsAtBottom: Bool
    /// Whether its pictures are in linear light.
    package let wantsLinear: Bool
    /// Whether its `uv` and its lengths keep to the whole source, however that is cropped or
    /// enlarged.
    package let isUncropped: Bool
    /// The pictures that the engine hands it. Its passes add to them.
    package let inputs: [String]
    /// The inputs and passes that its code can name.
    package let pictures: [String]
    /// The pictures that it reads as a `sampler2D`, and those of them that need smaller levels.
    package let samplers: [String]
    package let mipmapped: Set<String>
    /// For the entry point and each pass's function, the pictures that it reads.
    package let reads: [String: [CallGraph.Read]]
    /// The built-in names that the file mentions and does not declare itself.
    package let builtIns: Set<String>
    /// Every name that it declares or is offered.
    package let knownNames: [String]
    /// The files in `Shaders/core/host` that its code needs.
    package let suppliers: Set<Supplier>
    /// Whether it indexes anything. Lavapipe can take minutes to compile many copies of that.
    package let hasArrays: Bool
    package let hasLoops: Bool
    /// Whether it also runs for the next pixel along each axis, to find how values change.
    package let takesDerivatives: Bool
    /// Whether it sets `halationDiscards` to leave a pixel clear.
    package let discards: Bool
    package let code: Template
    /// Statements that set its global variables afresh, since one invocation draws many pixels.
    package let reset: Template
    /// What is wrong with its parameters and pragmas. A file with any is only ever checked.
    package let faults: [ShaderFault]

    /// A file of GLSL that stands in for a part of the language. Each may use those before it.
    package enum Supplier: String, CaseIterable, Sendable {
        case derivatives, samplers, levels, textures, powers
    }

    /// `isCore` is for the engine's own shaders, which also have `below`, `lookUp` and `inCube`.
    package convenience init(text: String, name: String, isCore: Bool = false) throws {
        try self.init(SourceFile(text: text, name: name), includer: Includer(), isCore: isCore)
    }

    /// Throws the file's first fault.
    convenience init(
        _ own: SourceFile, vertex: SourceFile? = nil, includer: Includer, isCore: Bool = false
    ) throws {
        do {
            try self.init(tolerating: own, vertex: vertex, includer: includer, isCore: isCore)
        } catch let fault as ShaderFault {
            throw fault.error
        }
        if let first = faults.first { throw first.error }
    }

    /// Reads on past the faults that it can, and throws any other as a `ShaderFault`.
    convenience init(
        tolerating own: SourceFile, vertex: SourceFile?, includer: Includer, isCore: Bool = false
    ) throws {
        do {
            let source = try EffectSource(own, vertex: vertex, includer: includer)
            let digest = Digest(list: [own.text] + includer.files.map(\.text))
            try self.init(reading: source, name: own.name, digest: digest, isCore: isCore)
        } catch let error as HalationError {
            throw ShaderFault((ForeignHost.refusal(of: own) ?? error).located(file: own.name))
        } catch let fault as ShaderFault {
            throw ForeignHost.refusal(of: own).map { ShaderFault($0) } ?? fault
        }
    }

    init(reading source: EffectSource, name: String, digest: Digest, isCore: Bool = false) throws {
        let reader = try EffectFileReader(source, isCore: isCore)
        let (writer, tokens) = (reader.writeCode(), reader.outline.tokens)
        (self.name, self.digest, self.isCore) = (name, digest, isCore)
        (hooks, workgroup) = (source.adaptation?.hooks ?? [], source.adaptation?.workgroup)
        startsAtBottom = source.adaptation?.startsAtBottom ?? (reader.kind == .transition)
        isAdapted = reader.adaptation != nil
        summary = reader.summary
        kind = reader.kind
        entry = reader.entry
        parameters = reader.parameters
        idleParameters = reader.idleParameters.subtracting(parameters.map(\.name))
        (passes, frames) = (reader.passes, reader.frames)
        (wantsLinear, isUncropped) = (reader.wantsLinear, reader.isUncropped)
        (inputs, pictures) = (reader.inputs, reader.pictures)
        samplers = reader.samplers
        mipmapped = reader.mipmapped
        reads = reader.reads
        builtIns = reader.builtIns
        knownNames = reader.knownNames
        faults = reader.faults
        takesDerivatives = reader.takesDerivatives
        let samples =
            isAdapted || !samplers.isEmpty
            || !writer.supplied.isDisjoint(with: CodeWriter.samplerWords)
        let needs: [Supplier: Bool] = [
            .derivatives: takesDerivatives
                || !writer.supplied.isDisjoint(with: CodeWriter.derivativeWords),
            .samplers: samples, .textures: samples,
            .levels: !mipmapped.isEmpty, .powers: writer.supplied.contains("pow"),
        ]
        suppliers = Set(needs.filter(\.value).keys)
        hasArrays = tokens.contains { $0.text == "[" }
        hasLoops = tokens.contains { $0.text == "for" || $0.text == "while" }
        discards = writer.supplied.contains("discard")
        code = writer.code
        reset = writer.reset
    }

    /// The name of the `sampler2D` of a picture whose own name is a function's.
    package static func samplerName(ofPicture name: String) -> String { "halation_" + name }

    /// The name under which the frame that is some way off is handed to `source`.
    package static func name(ofFrame offset: Int) -> String {
        offset == 0 ? "source" : "source@\(offset)"
    }

    /// The code that its passes and hooks have of their own.
    package var parts: [EffectFile] { passes.compactMap(\.part) + hooks.map(\.file) }

    /// How far back its feedback reaches, if it has any.
    package var memory: EffectPass.Memory? { passes.compactMap(\.memory).max() }

    /// Whether it reads other frames, or what they have left.
    package var isTemporal: Bool { frames.count > 1 || memory != nil }

    /// Whether every pixel depends on the same pixel of its input alone.
    package var isPointwise: Bool {
        passes.isEmpty && hooks.isEmpty && !isTemporal
            && !parameters.contains { $0.image?.content == .picture("source") }
            && reads.values.joined().allSatisfy { $0.isInPlace || !inputs.contains($0.name) }
    }

    /// Whether the engine gives it other values in each frame, even while its parameters stay.
    package var readsTime: Bool {
        builtIns.contains("time") || builtIns.contains("frame")
            || parts.contains(where: \.readsTime)
    }

    package var readsDuration: Bool { builtIns.contains("duration") }

    /// The parameter that each of its slots belongs to.
    package var slots: [EffectParameter] {
        parameters.flatMap { repeatElement($0, count: $0.initials.count) }
    }

    /// Whether `texture` picks a level of this sampler by itself.
    package func picksLevels(of sampler: String) -> Bool {
        parameters.contains { $0.name == sampler && $0.image?.hasMipmaps == true }
            || passes.contains { $0.name == sampler && $0.hasMipmaps }
    }

    /// Each buffer that it fills before its entry point runs, and what with.
    package var passDescriptions: [(name: String, work: String)] {
        passes.map { ($0.name, $0.summary) }
            + hooks.map { ($0.target, "\($0.summary), at \($0.stage.rawValue)") }
    }
}

extension EffectFile: Hashable {
    package static func == (left: EffectFile, right: EffectFile) -> Bool {
        left.digest == right.digest
    }

    package func hash(into hasher: inout Hasher) {
        hasher.combine(digest)
    }
}
