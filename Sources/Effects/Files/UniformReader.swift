import HalationCore

/// Reads `uniform` declarations, with the defaults and annotations in their comments:
///
///     uniform float radius = 24.0; // [0, 200] px How far the glow reaches.
///     uniform vec2 direction; // = vec2(1.0, 0.0)
///     uniform sampler2D paper = "paper.png"; // [repeat] What to print on.
enum UniformReader {
    /// The parameters that a statement declares. Other hosts fill in a uniform such as `time`,
    /// where here it would stay zero, so those of `builtIns` need a default.
    static func parameters(
        of statement: ArraySlice<Token>, builtIns: [String]
    ) throws -> [EffectParameter] {
        let words = statement.dropFirst().drop { Declaration.precisions.contains($0.text) }
        // The brackets of `float[4] weights` count as if they stood after each name.
        let brackets = words.dropFirst().first?.text == "[" ? words.dropFirst().prefix(3) : []
        guard let type = words.first?.text,
            EffectParameter.componentCounts[type] != nil || type == EffectParameter.imageType
        else {
            throw invalidShader(
                "a parameter must be a float, an int, a bool, a vector or a matrix of numbers, an "
                    + "array of those, or a sampler2D")
        }
        let remark = words.last?.remark ?? ""
        return try words.dropFirst(1 + brackets.count).dropLast().commaSeparated.map { written in
            let declarator = Array(written.prefix(1) + brackets + written.dropFirst())
            if declarator.count == 1, builtIns.contains(declarator[0].text),
                !(declarator[0].remark ?? remark).hasPrefix("=")
            {
                throw invalidShader(
                    "\(declarator[0].text) is built in. Remove this declaration, or give it a "
                        + "default to make it a parameter.")
            }
            return try parameter(type: type, declarator: declarator, remark: remark)
        }
    }

    private static func parameter(
        type: String, declarator: [Token], remark: String
    ) throws -> EffectParameter {
        var code = declarator
        let length = try takeLength(from: &code, of: type)
        guard let name = code.first, name.kind == .name, code.count == 1 || code[1].text == "="
        else { throw invalidShader("a parameter is declared as in `uniform float amount = 0.5;`") }
        var parameter = EffectParameter(
            name: name.text, type: type + (length.map { "[\($0)]" } ?? ""))
        parameter.initials = Array(repeating: .zero, count: (length ?? 1) * parameter.columnCount)
        if parameter.isImage {
            return try image(parameter, initial: code.dropFirst(2), remark: remark)
        }
        var remark = remark[...]
        let inner = code.compactMap(\.remark).first { $0.hasPrefix("=") }
        var initial = code.count > 1 ? code.dropFirst().map(\.text).joined() : inner
        if remark.hasPrefix("=") {
            // gl-transitions keeps defaults in comments, and any words after them.
            let value = remark.prefix { !";/[".contains($0) }
            initial = initial ?? String(value)
            remark = remark[value.endIndex...].drop { "; /".contains($0) }
        }
        try annotate(&parameter, with: remark)
        if let initial {
            let text = initial.dropFirst().trimmed
            // A slash would read as a vector, and arithmetic is not worked out here.
            let value =
                numbers(in: Lexer(text, file: "").tokens[...]).map(ParameterValue.init)
                ?? ParameterValue(text.replacing("/", with: "÷"))
            do {
                parameter.initials = try parameter.slots(of: value)
            } catch {
                throw invalidShader("the default of \(error.message)")
            }
        } else if let range = parameter.range {
            parameter.initials = parameter.initials.map { $0 + 0.0.clamped(to: range) }
        }
        return parameter
    }

    /// Removes the brackets after an array's name, and returns the number in them.
    private static func takeLength(from code: inout [Token], of type: String) throws -> Int? {
        guard code.count > 1, code[1].text == "[" else { return nil }
        guard type != EffectParameter.imageType, code.count > 3, code[3].text == "]",
            let length = Int(code[2].text), (1...Limits.shaderParameters).contains(length)
        else {
            throw invalidShader(
                "an array has 1 to \(Limits.shaderParameters) numbers, vectors or matrices, as in "
                    + "`uniform float weights[4];`")
        }
        code.removeSubrange(1...3)
        return length
    }

    private static func image(
        _ declared: EffectParameter, initial: ArraySlice<Token>, remark: String
    ) throws -> EffectParameter {
        var (parameter, image) = (declared, EffectParameter.Image())
        if let path = initial.first {
            guard path.kind == .string, initial.count == 1 else {
                throw invalidShader("an image's default is a path in quotes")
            }
            image.content = .file(String(path.text.dropFirst().dropLast()))
        }
        let (annotation, summary) = split(remark[...])
        for word in (annotation ?? "").lowercased().split(whereSeparator: { !$0.isLetter }) {
            if let wrap = EffectParameter.Image.Wrap(rawValue: String(word)) {
                image.wrap = wrap
            } else if word == "color" || word == "colour" {
                image.isColor = true
            } else if word == "mipmaps" {
                image.hasMipmaps = true
            } else if word == "nearest" {
                image.isNearest = true
            } else if word == "curve", initial.isEmpty {
                (image.content, parameter.control) = (.curve, .curve)
            } else if word == "spectrum", initial.isEmpty {
                (image.content, parameter.control) = (.sound(.both), .spectrum)
            } else {
                throw invalidShader(
                    "\(String(word).quoted) does not annotate an image. Use [clamp], [repeat] or "
                        + "[mirror], [mipmaps], [nearest], and [color] for a picture that is "
                        + "shown. A [curve] or a [spectrum] has no default.")
            }
        }
        (parameter.image, parameter.summary) = (image, summary)
        return parameter
    }

    /// What stands in the brackets that open a remark, and the words after them.
    private static func split(_ remark: Substring) -> (annotation: String?, summary: String) {
        guard remark.hasPrefix("["), let close = remark.firstIndex(of: "]") else {
            return (nil, remark.trimmed)
        }
        return (remark[..<close].dropFirst().trimmed, remark[close...].dropFirst().trimmed)
    }

    /// The numbers of a literal, or of a constructor of those such as `vec3(1, .4, .2)`.
    private static func numbers(in code: ArraySlice<Token>, depth: Int = 0) -> [Double]? {
        guard let open = code.firstIndex(where: { $0.text == "(" || $0.text == "{" }) else {
            let text = code.map(\.text).joined().lowercased()
            return (Double(glsl: text) ?? ["false": 0, "true": 1][text]).map { [$0] }
        }
        // A default in a comment has not been through the check of the code's own brackets.
        guard depth < Limits.shaderNesting, open < code.endIndex - 1, code.last?.nesting == -1,
            open == code.startIndex || code.first?.kind == .name
        else { return nil }
        let parts = code[open + 1..<code.endIndex - 1].commaSeparated.map {
            numbers(in: $0, depth: depth + 1)
        }
        guard !parts.contains(nil) else { return nil }
        let (all, type) = (parts.flatMap { $0 ?? [] }, code[..<open].map(\.text).joined())
        guard all.count == 1, let count = EffectParameter.componentCounts[type] else { return all }
        // One number fills a vector, and a matrix's diagonal.
        return type.hasPrefix("mat")
            ? (0..<count * count).map { $0 % (count + 1) == 0 ? all[0] : 0 }
            : Array(repeating: all[0], count: count)
    }

    private static func annotate(_ parameter: inout EffectParameter, with remark: Substring) throws
    {
        let (annotation, summary) = split(remark)
        parameter.isInPixels = summary.prefix { !$0.isWhitespace }.lowercased() == "px"
        parameter.summary = parameter.isInPixels ? summary.dropFirst(2).trimmed : summary
        guard let annotation else { return }
        let bounds = annotation.split(separator: ",").map { Double($0.trimmed) }
        if ["color", "colour"].contains(annotation.lowercased()), !parameter.isInPixels,
            ["vec3", "vec4"].contains(parameter.elementType)
        {
            parameter.isColor = true
        } else if annotation.contains("|"), parameter.type == "int", !parameter.isInPixels {
            parameter.menu = annotation.split(separator: "|").map(\.trimmed)
            parameter.menuValues = parameter.menu.indices.map(Double.init)
        } else if let control = controls[annotation.lowercased()], control.type == parameter.type {
            parameter.control = control.control
        } else if annotation.lowercased().hasPrefix("audio"), parameter.type == "float" {
            (parameter.control, parameter.band) = (.audio, try band(annotation.dropFirst(5)))
        } else if bounds.count == 2, let low = bounds[0], let high = bounds[1], low <= high {
            parameter.range = low...high
        } else {
            throw invalidShader(
                "[\(annotation.prefix(60))] does not annotate this \(parameter.type). Use a range "
                    + "such as [0, 1], [color] for a vec3 or vec4, [point] for a vec2, "
                    + "[angle] or [audio 40-120] for a float, or [left | right] for an int.")
        }
    }

    private static let controls: [String: (control: EffectParameter.Control, type: String)] = [
        "point": (.point, "vec2"), "angle": (.angle, "float"),
    ]

    /// With no ends, it is all that can be heard.
    private static func band(_ text: Substring) throws -> ClosedRange<Double> {
        guard !text.isEmpty else { return 20...20_000 }
        let (ends, highest) = (
            text.split(separator: "-").map { Double($0.trimmed) }, Sound.rate / 2
        )
        guard ends.count == 2, let low = ends[0], let high = ends[1], low < high,
            high <= Double(highest)
        else {
            throw invalidShader("a band is in hertz up to \(highest), as in [audio 40-120]")
        }
        return low...high
    }
}
