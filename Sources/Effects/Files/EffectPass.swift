import HalationCore

/// A buffer that an effect fills before its entry point runs:
///
///     #pragma pass bright = highlights scale 0.5
///     #pragma pass glow = blur(bright, radius)
package struct EffectPass: Sendable {
    package enum Work: Sendable {
        /// One of the file's functions, run at a share of the picture's size.
        case function(String, scale: Double)
        /// The engine's Gaussian of an earlier picture. Sigma is a parameter's name or a number.
        case blur(String, sigma: String)
        /// A function whose four numbers are kept as they are, at the picture's size or its own.
        case data(String, sides: [SizeFormula]?)
    }

    package let name: String
    package let work: Work

    /// The file's function that fills the buffer, unless the engine does.
    var function: String? {
        switch work {
        case .function(let function, _), .data(let function, _): function
        case .blur: nil
        }
    }

    /// What fills the buffer, in words.
    var summary: String {
        switch work {
        case .function(let function, 1): function
        case .function(let function, let scale): "\(function), at \(scale) of the size"
        case .blur(let picture, let sigma): "\(picture), blurred by \(sigma)"
        case .data(_, nil): "its own code"
        case .data: "its own code, at a size of its own"
        }
    }
}

extension EffectPass {
    /// Reads the words after `pass`, given what the file has declared so far.
    init(
        _ words: [String], pictures: [String], functions: [String], parameters: [EffectParameter]
    ) throws {
        func check(_ name: String, among known: [String], _ what: String) throws {
            guard !known.contains(name) else { return }
            throw invalidShader("\(name.quoted) is not \(what).\(name.suggestion(among: known))")
        }
        let rest = Array(words.dropFirst(2))
        guard words.count >= 3, words[1] == "=" else { throw Self.malformed }
        name = words[0]
        guard !(pictures + functions + parameters.map(\.name)).contains(name) else {
            throw invalidShader("\(name.quoted) is already in use. Give the pass another name.")
        }
        if rest.count == 6, [rest[0], rest[1], rest[3], rest[5]] == ["blur", "(", ",", ")"] {
            try check(rest[2], among: pictures, "the source or an earlier pass")
            if Double(rest[4]) == nil {
                let lengths = parameters.filter { $0.type == "float" }.map(\.name)
                try check(rest[4], among: lengths, "a float parameter")
            }
            work = .blur(rest[2], sigma: rest[4])
        } else if rest.count == 1 || (rest.count == 3 && rest[1] == "scale") {
            try check(rest[0], among: functions, "a function of this file")
            guard let scale = rest.count == 1 ? 1 : Double(rest[2]), scale > 0, scale <= 1 else {
                throw invalidShader("a pass's scale must be above 0 and at most 1")
            }
            work = .function(rest[0], scale: scale)
        } else {
            throw Self.malformed
        }
    }

    private static let malformed = invalidShader(
        "a pass is `#pragma pass NAME = FUNCTION [scale SHARE]` or "
            + "`#pragma pass NAME = blur(PICTURE, RADIUS)`, where RADIUS is one number or one "
            + "parameter")
}
