import HalationCore

/// Reads a `#pragma pass`, given what the file has declared before it.
struct PassReader {
    let pictures: [String]
    let passes: [EffectPass]
    let functions: [String]
    let parameters: [EffectParameter]

    private static let options = [
        "scale", "size", "data", "float", "mipmaps", "repeat", "feedback",
    ]
    private static let largestScale = 8.0
    /// Their counts fill the shared memory that Vulkan promises a workgroup.
    private static let binLimit = 1_024

    /// `words` are those after `pass`.
    func pass(_ words: [String]) throws -> EffectPass {
        guard words.count >= 3, words[1] == "=" else { throw Self.malformed }
        let (name, head) = (words[0], words[2])
        guard !(pictures + functions + parameters.map(\.name)).contains(name) else {
            throw invalidShader("\(name.quoted) is already in use. Give the pass another name.")
        }
        var rest = words.dropFirst(3)
        guard rest.first != "(" else {
            let arguments = rest.dropFirst().dropLast().split(separator: ",")
            guard rest.last == ")", arguments.allSatisfy({ $0.count == 1 }) else {
                throw Self.malformed
            }
            var pass = EffectPass(name: name, work: try work(head, Array(arguments.joined())))
            pass.isData = head != "blur"
            return pass
        }
        try check(head, among: functions, "a function of this file")
        var pass = EffectPass(name: name, work: .function(head))
        while let option = rest.popFirst() {
            try read(option, from: &rest, into: &pass)
        }
        guard pass.scale == 1 || pass.sides == nil else {
            throw invalidShader("a pass has either a scale or a size")
        }
        return pass
    }

    private func work(_ name: String, _ arguments: [String]) throws -> EffectPass.Work {
        guard let picture = arguments.first else { throw Self.malformed }
        try check(picture, among: pictures, "the source or an earlier pass")
        if let reduction = EffectPass.Reduction(rawValue: name), arguments.count == 1 {
            return .reduction(reduction, of: picture)
        }
        switch (name, arguments.count) {
        case ("histogram", 2):
            return .histogram(
                picture, bins: try count(arguments[1], in: 1...Self.binLimit, "a histogram's bins"))
        case ("blur", 2):
            guard !passes.contains(where: { $0.name == picture && $0.isData }) else {
                throw invalidShader("a blur weighs colours by their alpha, and \(picture) is data")
            }
            if Double(arguments[1]) == nil {
                let lengths = parameters.filter { $0.type == "float" }.map(\.name)
                try check(arguments[1], among: lengths, "a float parameter")
            }
            return .blur(picture, sigma: arguments[1])
        default: throw Self.malformed
        }
    }

    private func read(
        _ option: String, from rest: inout ArraySlice<String>, into pass: inout EffectPass
    ) throws {
        switch option {
        case "data": pass.isData = true
        case "float": pass.isFloat = true
        case "mipmaps": pass.hasMipmaps = true
        case "scale":
            guard let scale = rest.popFirst().flatMap(Double.init), scale > 0,
                scale <= Self.largestScale
            else {
                throw invalidShader(
                    "a pass's scale must be above 0 and at most \(Int(Self.largestScale))")
            }
            pass.scale = scale
        case "size":
            guard let size = rest.popFirst().flatMap(Size.init) else {
                throw invalidShader("a pass's size is written as in `size 64x36`")
            }
            try Limits.check(size)
            pass.sides = [.number(size.vector.x), .number(size.vector.y)]
        case "repeat":
            pass.iterations = try count(rest.popFirst(), in: 1...Limits.effectPasses, "`repeat`")
        case "feedback":
            let word = rest.popFirst()
            pass.memory =
                try word == "all"
                ? .all
                : .frames(count(word, in: 0...EffectPass.Memory.limit, "`feedback`, unless `all`,"))
        default:
            try check(option, among: Self.options, "an option of a pass")
        }
    }

    private func count(_ word: String?, in range: ClosedRange<Int>, _ what: String) throws -> Int {
        guard let count = word.flatMap(Int.init), range.contains(count) else {
            throw invalidShader(
                "\(what) must be a whole number from \(range.lowerBound) to \(range.upperBound)")
        }
        return count
    }

    private func check(_ name: String, among known: [String], _ what: String) throws {
        guard !known.contains(name) else { return }
        throw invalidShader("\(name.quoted) is not \(what).\(name.suggestion(among: known))")
    }

    private static let malformed = invalidShader(
        "a pass is `#pragma pass NAME = FUNCTION [OPTIONS]`, or is filled with "
            + "`blur(PICTURE, RADIUS)`, `mean(PICTURE)`, `min(PICTURE)`, `max(PICTURE)` or "
            + "`histogram(PICTURE, BINS)`. RADIUS is one number or one parameter.")
}
