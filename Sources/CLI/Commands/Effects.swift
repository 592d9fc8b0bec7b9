import FoundationEssentials
import Halation

extension Command {
    static let effects = Command(
        name: "effects", usage: "[NAME]",
        summary: "List the effects and transitions, or show one's parameters.",
        groups: [OptionGroup("Options", .json, .markdown, .sound, .effectsDir)],
        examples: ["", "blur", "mine.glsl --json"]
    ) { arguments, console in
        guard arguments.operands.count <= 1 else {
            throw HalationError(.usage, "name at most one effect")
        }
        let engine = try arguments.engine()
        let names = try await engine.effectNames()
        if arguments.has(.sound)
            || arguments.operands.contains(where: {
                !names.contains($0) && (try? SoundEffect(named: $0)) != nil
            })
        {
            let effects =
                try arguments.operands.first.map { [try SoundEffect(named: $0)] }
                ?? SoundEffect.allCases
            let json = arguments.operands.isEmpty ? effects.json : effects[0].json
            return console.print(
                arguments.has(.json)
                    ? json.text() : effects.map(\.details).joined(separator: "\n\n"))
        }
        if let name = arguments.operands.first {
            let effect = try await engine.effect(named: name)
            if arguments.has(.markdown) { return console.print(effect.markdown) }
            return console.print(arguments.has(.json) ? effect.json.text() : effect.details)
        }
        var effects: [EffectInfo] = []
        for name in names {
            do {
                effects.append(try await engine.effect(named: name))
            } catch let error as HalationError {
                console.warn(error)
            }
        }
        guard !arguments.has(.json) else { return console.print(effects.json.text()) }
        guard !arguments.has(.markdown) else {
            return console.print(effects.map(\.markdown).joined(separator: "\n\n"))
        }
        for (title, isTransition) in [("Effects", false), ("Transitions", true)] {
            let rows = effects.filter { ($0.kind == .transition) == isTransition }.map {
                [$0.name, $0.summary]
            }
            console.print("\(title):\n\(Table(rows, indent: 2).text)\n")
        }
        let sounds = SoundEffect.allCases.map { [$0.name, $0.summary] }
        console.print("Sound effects:\n\(Table(sounds, indent: 2).text)\n")
        console.print("`halation effects NAME` shows one's parameters.")
        console.print("Core Image's names work too, such as CISepiaTone.")
    }
}

extension Option {
    fileprivate static let markdown = Option("markdown", "Print a manual's section for each.")
    fileprivate static let sound = Option("sound", "Show the sound effects, with their parameters.")
}

extension SoundEffect {
    fileprivate var details: String {
        let rows = parameters.map { parameter in
            let ends = [parameter.range.lowerBound, parameter.range.upperBound].map {
                $0.formatted(upTo: 6)
            }
            return [
                parameter.name, parameter.defaultValue.formatted(upTo: 6),
                "\(ends[0]) to \(ends[1]) \(parameter.unit)", parameter.summary,
            ]
        }
        return
            "\(name): \(summary)\n\n\(Table([["parameter", "default", "values", ""]] + rows).text)"
    }
}

extension EffectInfo {
    fileprivate var markdown: String {
        let text = "### \(name.printable)\n\n\(summary.printable)"
        guard !parameters.isEmpty else { return text }
        let rows = parameters.map { parameter in
            let cells = [
                "`\(parameter.name)`", "`\(parameter.defaultValue)`", parameter.values,
                parameter.summary,
            ]
            let plain = cells.map { $0.printable.replacing("|", with: ", ") }
            return "| \(plain.joined(separator: " | ")) |"
        }
        let head = ["", "| Parameter | Default | Values | Meaning |", "|---|---|---|---|"]
        return ([text] + head + rows).joined(separator: "\n")
    }

    var details: String {
        let rows = parameters.map { [$0.name, "\($0.defaultValue)", $0.values, $0.summary] }
        let table =
            rows.isEmpty
            ? "It has no parameters." : Table([["parameter", "default", "values", ""]] + rows).text
        return "\(name.printable): \(summary.printable)\n\n\(table)"
    }
}

extension EffectParameter {
    /// What it may be, in a few words.
    fileprivate var values: String {
        if let band {
            let ends = [band.lowerBound, band.upperBound].map { $0.formatted(upTo: 6) }
            return "the level from \(ends[0]) to \(ends[1]) Hz"
        }
        switch control {
        case .curve: return "a curve"
        case .point: return "a point"
        case .angle: return "degrees"
        case .spectrum: return "the film's sound"
        default: break
        }
        if isColor, initials.count == 1 { return "a colour" }
        if isImage { return "an image, a video or @ID" }
        if !menu.isEmpty { return menu.joined(separator: "|") }
        guard let range else { return type }
        return
            "\(range.lowerBound.formatted(upTo: 6)) to "
            + "\(range.upperBound.formatted(upTo: 6))\(isInPixels ? " px" : "")"
    }
}
