/// A statement such as `const float[2] a = ..., b[3];` or `struct Pair { ... } pair;`.
struct Declaration {
    enum Scope { case file, function, `struct` }

    struct Variable {
        let name: Int
        /// The brackets after its name.
        let sizes: Range<Int>
        /// What follows its `=`.
        let value: Range<Int>?

        var end: Int { value?.upperBound ?? sizes.upperBound }
    }

    let scope: Scope
    /// All of it but the semicolon.
    let range: Range<Int>
    let qualifiers: [String]
    /// The token that names the type, and the brackets after the type.
    let type: Int
    let sizes: Range<Int>
    /// What is between the braces, if it defines a struct.
    let members: Range<Int>?
    let variables: [Variable]

    static let precisions: Set = ["highp", "mediump", "lowp"]
    private static let qualifierWords = precisions.union([
        "const", "precise", "uniform", "varying", "in", "out",
    ])
    /// The words that can stand before a name, and are no type.
    private static let keywords: Set = ["return", "else", "do", "case", "precision"]

    /// Nil if something else starts there.
    init?(at start: Int, scope: Scope, in outline: Outline) {
        func brackets(from first: Int) -> Range<Int> {
            var end = first
            while outline[end] == "[" { end = outline.after(end) }
            return first..<end
        }
        var index = start
        // Older code may have a variable named `shared`.
        while Self.qualifierWords.contains(outline[index])
            || (outline[index] == "shared" && outline.isName(index + 1))
        {
            index += 1
        }
        guard outline.isName(index), !Self.keywords.contains(outline[index]) else { return nil }
        self.scope = scope
        qualifiers = (start..<index).map { outline[$0] }
        let brace = outline.isName(index + 1) ? index + 2 : index + 1
        let isStruct = outline[index] == "struct" && outline[brace] == "{"
        type = isStruct ? index + 1 : index
        members = isStruct ? outline.inside(brace) : nil
        sizes = brackets(from: outline.after(isStruct ? brace : index))
        index = sizes.upperBound
        var variables: [Variable] = []
        while outline.isName(index), outline[index + 1] != "(" {
            let sizes = brackets(from: index + 1)
            let first = sizes.upperBound + 1
            let value =
                outline[first - 1] == "="
                ? first..<outline.first(of: [",", ";"], from: first) : nil
            variables.append(Variable(name: index, sizes: sizes, value: value))
            index = value?.upperBound ?? sizes.upperBound
            guard outline[index] == "," else { break }
            index += 1
        }
        guard isStruct || !variables.isEmpty else { return nil }
        self.variables = variables
        range = start..<index
    }

    var isConstant: Bool { qualifiers.contains("const") }

    /// Whether it declares what a pixel's code can change.
    var isChangeable: Bool {
        scope != .struct && !qualifiers.contains { ["const", "uniform", "shared"].contains($0) }
    }
}
