import FoundationEssentials
import Glibc
import Halation

extension Command {
    static let shaderTest = Command(
        name: "shader test", usage: "FILE...",
        summary: "Compare effects' pictures of fixed charts with the golden ones beside them.",
        groups: [OptionGroup("Options", .update, .tolerance, .exact, .effectsDir), .machine],
        examples: ["mine.glsl --update", "effects/*.glsl", "mine.glsl:amount=0.8 --tolerance 1"]
    ) { arguments, console in
        let engine = try arguments.engine()
        let tolerance = try arguments.parsed(.tolerance, "a whole number from 0 to 255") {
            UInt8($0).map(Int.init)
        }
        try await arguments.forEachShader(on: engine, console: console) { effect in
            guard let url = try await engine.effect(named: effect.name).url else {
                throw HalationError(
                    .usage,
                    "\(effect.name.quoted) is built in. Name a file, which its pictures "
                        + "can be kept beside."
                )
            }
            let test = ShaderTest(
                url: url, updates: arguments.has(.update), needsAgreement: arguments.has(.exact),
                console: console)
            return try await test.run(engine.trial(of: effect), tolerance: tolerance ?? 3)
        }
    }
}

extension Option {
    fileprivate static let update = Option("update", "Write the golden images.")
    fileprivate static let exact = Option(
        "exact", "Fail if the CPU renderer and Vulkan draw it differently.")
    fileprivate static let tolerance = Option(
        "tolerance", value: "N", "How many code values of 255 a pixel may be off by. Default: 3.")
}

private struct ShaderTest: Sendable {
    let url: URL
    let updates: Bool
    let needsAgreement: Bool
    let console: Console

    func run(_ trial: ShaderTrial, tolerance: Int) async throws -> Bool {
        let checks = try await trial.check(tolerance: tolerance) {
            !updates && file($0).exists ? file($0) : nil
        }
        Set(checks.flatMap(\.1.picture.warnings)).forEach(console.warn)
        let verdicts = try checks.map(judge)
        let (seconds, device) = try await trial.costs(at: [
            Size(width: 1_920, height: 1_080), Size(width: 3_840, height: 2_160),
        ])
        let costs = seconds.map { ($0 * 1_000).formatted(places: 1) }
        console.print(url.displayPath.printable)
        for ((item, _), verdict) in zip(checks, verdicts) {
            let word = verdict.hasPassed ? "ok" : "FAILED"
            console.print("  \(item.name.padded(toLength: 6))  \(word): \(verdict.text.printable)")
        }
        let agreement = try compareRenderers(checks)
        console.print("  alike   \(agreement.text.printable)")
        if let seam = try await trial.seam(tolerance: tolerance) {
            console.print("  seam    \(seam.description)")
        }
        console.print("  cost    \(costs[0]) ms at 1080p, \(costs[1]) ms at 4K, on \(device.name)")
        return verdicts.allSatisfy(\.hasPassed) && (agreement.hasPassed || !needsAgreement)
    }

    private func compareRenderers(
        _ checks: [(ShaderTrial.Case, GoldenCheck)]
    ) throws -> (hasPassed: Bool, text: String) {
        let evidence = URL(filePath: "\(url.deletingPathExtension().path).renderers.diff.png")
        let rivals = checks.compactMap(\.1.rival)
        guard
            let (device, difference) = rivals.max(by: { $0.difference.count < $1.difference.count })
        else {
            return (
                false,
                "not known: comparing the renderers takes --device auto, a Vulkan device, "
                    + "and a shader that both can run"
            )
        }
        guard difference.isWithinTolerance else {
            try difference.picture.write(to: evidence, replacing: true)
            return (
                false,
                "\(needsAgreement ? "FAILED" : "no"): on \(device.name), "
                    + "\(difference.count) pixels are off, "
                    + "by up to \(difference.worst). See \(evidence.displayPath)."
            )
        }
        unlink(evidence.path)
        return (true, "ok: \(device.name) draws the same")
    }

    /// Such as `mine.colors.png`, or `mine.colors.diff.png`.
    private func file(_ item: ShaderTrial.Case, _ suffix: String = "") -> URL {
        URL(filePath: "\(url.deletingPathExtension().path).\(item.name)\(suffix).png")
    }

    private func judge(
        _ item: ShaderTrial.Case, _ check: GoldenCheck
    ) throws -> (hasPassed: Bool, text: String) {
        let (golden, evidence) = (file(item), file(item, ".diff"))
        func failure(_ text: String, shownBy picture: Still) throws -> (Bool, String) {
            try picture.write(to: evidence, replacing: true)
            return (false, "\(text). See \(evidence.displayPath).")
        }
        guard check.invalid == (0, 0) else {
            let counts = [(check.invalid.notNumbers, "NaN"), (check.invalid.infinite, "infinite")]
            let text = counts.filter { $0.0 > 0 }.map { $0.counting("\($1) pixel") }
            return try failure(text.listed(with: "and"), shownBy: check.invalidPicture)
        }
        if let difference = check.difference, !difference.isWithinTolerance {
            return try failure(
                "\(difference.count) pixels are off, by up to \(difference.worst)",
                shownBy: difference.picture)
        }
        // The picture of an earlier failure would now mislead.
        unlink(evidence.path)
        if let difference = check.difference { return (true, "within \(difference.worst)") }
        guard updates else {
            return (false, "there is no \(golden.displayPath). --update writes it.")
        }
        try check.picture.write(to: golden, replacing: true)
        return (true, "wrote \(golden.displayPath)")
    }
}

extension ShaderTrial.Seam {
    fileprivate var description: String {
        let found =
            own.map { "a step of \($0.step) at a block's edge, with a memory of \($0.memory)" }
            ?? "none, since it remembers all"
        let advice =
            suggestion.map { "A memory of \($0) frames is enough." }
            ?? "No memory of up to \(ShaderTrial.triedMemories.max() ?? 0) frames is enough."
        return "\(found). \(advice)"
    }
}
