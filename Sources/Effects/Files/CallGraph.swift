/// Which of an effect's pictures a function reads, and whether only at its own position.
///
/// A picture that is read only where it is drawn needs no buffer: whatever makes it fuses into
/// the same pass. The test errs toward a buffer, which is slower but always right.
package struct CallGraph {
    package struct Read: Hashable, Sendable {
        package var name: String
        package var isInPlace: Bool
        /// Whether one call site reads it, so that it can be worked out there and only if reached.
        package var isSingle: Bool
    }

    private let outline: Outline
    /// The names that each function or macro mentions.
    private var mentions: [String: [String]] = [:]
    private let inPlaceReads: [[String]]?
    private let allowsInPlace: Bool

    /// `inPlaceReads` are an adaptation's. Derivatives read beside the pixel, so never in place.
    init(_ outline: Outline, inPlaceReads: [String]?) {
        let tokens = outline.tokens
        self.outline = outline
        self.inPlaceReads = inPlaceReads?.map { Token.split($0).filter(\.isCode).map(\.text) }
        allowsInPlace = !tokens.contains { CodeWriter.derivativeWords.contains($0.text) }
        for function in outline.functions {
            mentions[function.name, default: []] += function.body.map(\.text)
        }
        let definitions = outline.directives.map { $0.map { tokens[$0].text } }
            .filter { $0.count > 2 && $0[1] == "define" }
        for words in definitions {
            mentions[words[2], default: []] += words.dropFirst(3)
        }
    }

    /// How `entry` reads those of `pictures` that it can reach.
    func reads(from entry: String, of pictures: [String]) -> [Read] {
        // The global variables are set before any entry runs.
        var words = outline.initializers.joined().map { outline.tokens[$0].text }
        var reached = Set(words + [entry])
        var pending = Array(reached)
        while let name = pending.popLast() {
            words += mentions[name] ?? []
            pending += (mentions[name] ?? []).filter { reached.insert($0).inserted }
        }
        let function = outline.functions.first { $0.name == entry }
        let position = function.flatMap { steadyPosition(of: $0, reaching: reached) }
        let body = function?.body.map(\.text) ?? []
        return pictures.filter(reached.contains).map { name in
            let uses = words.count { $0 == name }
            let inPlace =
                inPlaceReads?.reduce(0) { count, read in
                    count + words.ranges(of: read.map { $0 == "_" ? name : $0 }).count
                } ?? position.map { body.ranges(of: [name, "(", $0, ")"]).count }
            return Read(
                name: name, isInPlace: allowsInPlace && inPlace == uses, isSingle: uses == 1)
        }
    }

    /// The name of the function's position, if nothing can change or hide it.
    private func steadyPosition(of function: Outline.Function, reaching: Set<String>) -> String? {
        let name = function.parameters.first?.text == "vec4" ? "uv" : function.parameters.last?.text
        let writers = outline.functions.filter { function in
            function.parameters.contains { ["out", "inout"].contains($0.text) }
        }
        guard reaching.isDisjoint(with: writers.map(\.name) + ["modf", "frexp"]),
            !outline.macros.intersection(reaching).contains(where: {
                mentions[$0]?.contains("=") == true
            })
        else { return nil }
        let body = function.body
        for index in body.indices where body[index].text == name {
            let before = body[..<index].suffix(2).map(\.text).joined()
            let isDeclared = body[index - 1].kind == .name && body[index - 1].text != "return"
            if isDeclared || before == "++" || before == "--" { return nil }
            if isAssigned(body[index...].dropFirst()) { return nil }
        }
        return name
    }

    /// Whether the tokens after a variable's name go on to change it.
    private func isAssigned(_ following: ArraySlice<Token>) -> Bool {
        var rest = following
        while rest.first?.text == "." { rest = rest.dropFirst(2) }
        let signs = rest.prefix(2).map(\.text).joined()
        return signs.hasPrefix("[") || (signs.hasPrefix("=") && signs != "==")
            || ["+=", "-=", "*=", "/=", "++", "--"].contains(signs)
    }
}
