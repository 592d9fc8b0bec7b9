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
    private let overloads: [String: [Outline.Function]]
    private let inPlaceReads: [[String]]?
    private let allowsInPlace: Bool

    /// `inPlaceReads` are an adaptation's. Derivatives read beside the pixel, so never in place.
    init(_ outline: Outline, inPlaceReads: [String]?, takesDerivatives: Bool) {
        self.outline = outline
        self.inPlaceReads = inPlaceReads?.map { Lexer($0, file: "").tokens.map(\.text) }
        overloads = Dictionary(grouping: outline.functions, by: \.name)
        allowsInPlace = !takesDerivatives
    }

    /// How `entry` reads those of `pictures` that it can reach.
    func reads(from entry: String, of pictures: [String]) -> [Read] {
        // The global variables are set before any entry runs.
        var code = outline.declarations.filter { $0.scope == .file }
            .flatMap { $0.variables.compactMap(\.value) }
        var pending = [entry] + code.joined().map { outline[$0] }
        var reached: Set<String> = []
        while let name = pending.popLast() {
            guard reached.insert(name).inserted, let bodies = overloads[name]?.map(\.body) else {
                continue
            }
            code += bodies
            pending += bodies.joined().filter(outline.isName).map { outline[$0] }
        }
        let words = code.joined().map { outline[$0] }
        let function = overloads[entry].flatMap { $0.count == 1 ? $0[0] : nil }
        let position = function.flatMap { unchangedPosition(of: $0, reaching: reached, in: code) }
        let body = function?.body.map { outline[$0] } ?? []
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
    private func unchangedPosition(
        of function: Outline.Function, reaching: Set<String>, in code: [Range<Int>]
    ) -> String? {
        let parameters = function.parameters.map { outline[$0] }
        // A `color` function has the built-in name, which any function can change.
        let isBuiltIn = parameters.contains("vec4")
        guard let name = isBuiltIn ? "uv" : parameters.last,
            !isBuiltIn || !outline.globalNames.contains(name)
        else { return nil }
        let writers = outline.functions.filter { function in
            function.parameters.contains { ["out", "inout"].contains(outline[$0]) }
        }
        let isHidden = outline.declarations.lazy.flatMap(\.variables).contains {
            function.body.contains($0.name) && outline[$0.name] == name
        }
        let isChanged = (isBuiltIn ? code : [function.body]).joined().contains {
            outline[$0] == name && isAssigned($0)
        }
        let isHandedOut = !reaching.isDisjoint(with: writers.map(\.name) + ["modf", "frexp"])
        return isHidden || isChanged || isHandedOut ? nil : name
    }

    /// Whether the tokens around a variable's name change it, or any part of it.
    private func isAssigned(_ name: Int) -> Bool {
        var (before, after) = (name - 1, name + 1)
        while outline[before] == "(" { before -= 1 }
        while [".", ")", "["].contains(outline[after]) {
            after = outline[after] == "." ? after + 2 : outline.after(after)
        }
        return ["++", "--"].contains(outline[before])
            || ["=", "+=", "-=", "*=", "/=", "++", "--"].contains(outline[after])
    }
}
