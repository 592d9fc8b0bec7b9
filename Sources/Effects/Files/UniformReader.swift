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
        guard let type = words.first?.text,
            EffectParameter.componentCounts[type] != nil || type == EffectParameter.imageType
        else {
            throw invalidShader(
                "a parameter must be a float, an int, a bool, a vector of numbers, or a sampler2D")
        }
        let remark = words.last?.remark ?? ""
        return try words.dropFirst().dropLast().commaSeparated.map(Array.init).map { declarator in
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
        type: String, declarator code: [Token], remark: String
    ) throws -> EffectParameter {
        guard let name = code.first, name.kind == .name, code.count == 1 || code[1].text == "="
        else { throw invalidShader("a parameter is declared as in `uniform float amount = 0.5;`") }
        var parameter = EffectParameter(name: name.text, type: type)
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
            let value = constant(initial.dropFirst().trimmed)
            do {
                parameter.initial = try parameter.components(of: value)
            } catch {
                throw invalidShader("the default of \(error.message)")
            }
        } else if let range = parameter.range {
            parameter.initial = SIMD4(repeating: 0.0.clamped(to: range))
        }
        return parameter
    }

    private static func image(
        _ declared: EffectParameter, initial: ArraySlice<Token>, remark: String
    ) throws -> EffectParameter {
        var (parameter, image) = (declared, EffectParameter.Image())
        if let path = initial.first {
            guard path.kind == .string, initial.count == 1 else {
                throw invalidShader("an image's default is a path in quotes")
            }
            image.path = String(path.text.dropFirst().dropLast())
        }
        let (annotation, summary) = split(remark[...])
        for word in (annotation ?? "").lowercased().split(whereSeparator: { !$0.isLetter }) {
            if let wrap = EffectParameter.Image.Wrap(rawValue: String(word)) {
                image.wrap = wrap
            } else if word == "color" || word == "colour" {
                image.isColor = true
            } else if word == "mipmaps" {
                image.hasMipmaps = true
            } else {
                throw invalidShader(
                    "\(String(word).quoted) does not annotate an image. Use [clamp], [repeat] or "
                        + "[mirror], [mipmaps], and [color] for a picture that is shown.")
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

    /// A literal, or a constructor of literals such as `vec3(1, .4, .2)`.
    private static func constant(_ text: String) -> ParameterValue {
        let inner = text.hasSuffix(")") ? text.drop { $0 != "(" }.dropFirst().dropLast() : text[...]
        let parts = inner.split(separator: ",").map { part in
            part.filter { !$0.isWhitespace }.lowercased()
        }
        let numbers = parts.compactMap { Double($0.hasSuffix("f") ? String($0.dropLast()) : $0) }
        if numbers.count == parts.count, !parts.isEmpty { return ParameterValue(numbers) }
        // A slash would read as a vector, and arithmetic is not worked out here.
        return ParameterValue(text.replacing("/", with: "÷"))
    }

    private static func annotate(_ parameter: inout EffectParameter, with remark: Substring) throws
    {
        let (annotation, summary) = split(remark)
        parameter.isInPixels = summary.prefix { !$0.isWhitespace }.lowercased() == "px"
        parameter.summary = parameter.isInPixels ? summary.dropFirst(2).trimmed : summary
        guard let annotation else { return }
        let bounds = annotation.split(separator: ",").map { Double($0.trimmed) }
        if ["color", "colour"].contains(annotation.lowercased()), !parameter.isInPixels,
            ["vec3", "vec4"].contains(parameter.type)
        {
            parameter.isColor = true
        } else if annotation.contains("|"), parameter.type == "int", !parameter.isInPixels {
            parameter.menu = annotation.split(separator: "|").map(\.trimmed)
            parameter.menuValues = parameter.menu.indices.map(Double.init)
        } else if bounds.count == 2, let low = bounds[0], let high = bounds[1], low <= high {
            parameter.range = low...high
        } else {
            throw invalidShader(
                "[\(annotation.prefix(60))] does not annotate this \(parameter.type). Use a range "
                    + "such as [0, 1], [color] for a vec3 or vec4, or [left | right] for an int.")
        }
    }
}
