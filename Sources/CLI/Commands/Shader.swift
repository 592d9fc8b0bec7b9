import FoundationEssentials
import Halation

extension Command {
    static let shader = [shaderNew, shaderCheck, shaderTest, shaderWatch, shaderProbe]

    private static let shaderNew = Command(
        name: "shader new", usage: "NAME", summary: "Write a commented effect file to start from.",
        groups: [OptionGroup("Options", .kind, .force)],
        examples: ["warmth", "glow --kind multipass"]
    ) { arguments, console in
        guard arguments.operands.count == 1, let name = arguments.operands.first, !name.isEmpty
        else { throw HalationError(.usage, "name the effect, as in `halation shader new warmth`") }
        let starter: Starter = try arguments.choice(.kind) ?? Starter.allCases[0]
        let url = URL(typed: name.hasSuffix(".glsl") ? name : name + ".glsl")
        try TextOutput(url, replaces: arguments.has(.force))
            .write(BuiltInShaders.text("starters/\(starter)"))
        let path = url.displayPath.printable
        console.note("Wrote \(path). `halation shader watch \(path)` shows it while you edit.")
    }

    private static let shaderCheck = Command(
        name: "shader check", usage: "FILE...",
        summary: "Compile effect files, and show their errors, or their parameters and passes.",
        groups: [OptionGroup("Options", .emit, .effectsDir, .cacheDir, .noCache)],
        examples: ["effects/*.glsl", "mine.glsl --emit spirv"]
    ) { arguments, console in
        let (engine, language): (_, Language?) = (
            try arguments.engine(), try arguments.choice(.emit)
        )
        try await arguments.forEachShader(on: engine, console: console) { effect in
            let trial = try await engine.trial(of: effect)
            guard let language else {
                console.print(try await trial.description(of: engine.effect(named: effect.name)))
                return true
            }
            let listings = try trial.listings(inSPIRV: language == .spirv)
            for (index, listing) in listings.enumerated() {
                let comment = language == .spirv ? ";" : "//"
                console.print("\(comment) Dispatch \(index + 1) of \(listings.count)\n\(listing)")
            }
            return true
        }
    }
}

private struct Starter: Choice {
    let name: String

    static let allCases = ["color", "effect", "transition", "multipass", "feedback", "sound"]
        .map(Starter.init(name:))
}

private struct Language: Choice {
    let name: String

    static let spirv = Language(name: "spirv")
    static let allCases = [Language(name: "glsl"), spirv]
}

extension Option {
    fileprivate static let kind = Option(
        "kind", value: Starter.choices, "What it is to be. Default: color.")
    fileprivate static let emit = Option(
        "emit", value: Language.choices, "Print the code of each dispatch that a frame takes.")
}

extension ShaderTrial {
    fileprivate func description(of effect: EffectInfo) throws -> String {
        let passTable = Table([["pass", "filled with"]] + passes.map { [$0.name, $0.work] })
        let fusion =
            fusesWithEarlier
            ? "It fuses with the effects before it, and with the color effects after it."
            : "What comes before it is drawn into a buffer first. "
                + "The color effects after it fuse with it."
        let count = try listings(inSPIRV: false).count
        let noun = count == 1 ? "dispatch" : "dispatches"
        let parts = [
            effect.details, passes.isEmpty ? "" : passTable.text,
            "\(fusion)\nAlone, it takes \(count) \(noun) a frame.\n",
        ]
        return parts.filter { !$0.isEmpty }.joined(separator: "\n\n")
    }
}

extension Arguments {
    /// Does `work` for each operand, also after one has an error. `work` returns whether it passed.
    func forEachShader(
        on engine: CompositionEngine, console: Console, _ work: (Effect) async throws -> Bool
    ) async throws {
        guard !operands.isEmpty else { throw HalationError(.usage, "name the effect files") }
        var faults: [HalationError.Code] = []
        for operand in operands {
            do {
                if try await !work(Effect(parsing: operand)) { faults.append(.testFailed) }
            } catch let error as HalationError {
                let isInCode = [.invalidShader, .limitExceeded].contains(error.code)
                let all = isInCode ? try? await engine.faults(in: Effect(parsing: operand)) : nil
                for fault in all.flatMap({ $0.isEmpty ? nil : $0 }) ?? [ShaderFault(error)] {
                    console.fail(fault)
                }
                faults.append(error.code)
            }
        }
        guard let code = faults.first else { return }
        throw HalationError(code, "\(faults.count) of \(operands.count.counting("file")) failed")
    }
}

extension HalationError.Code {
    fileprivate static let testFailed = Self(rawValue: "test-failed")
}
