/// An effect's live code, with whatever its dialect adds to it.
struct EffectSource {
    let code: Preprocessor.Output
    let outline: Outline
    /// Nil for a file in Halation's own language.
    let adaptation: Adaptation?
    let summary: String

    init(_ file: SourceFile, vertex: SourceFile?, includer: Includer) throws {
        if let hooks = try HookReader(file) {
            self.init(try Adaptation(hooks: hooks, of: file), summary: hooks.summary)
        } else if let export = try ShadertoyExport(file) {
            self.init(try Adaptation(shadertoy: export, of: file), summary: export.title)
        } else {
            try self.init(glsl: file, vertex: vertex, includer: includer)
        }
    }

    init(_ adaptation: Adaptation, summary: String = "") {
        (code, outline) = (adaptation.code, Outline(adaptation.code.tokens))
        (self.adaptation, self.summary) = (adaptation, summary)
    }

    private init(glsl file: SourceFile, vertex: SourceFile?, includer: Includer) throws {
        try includer.checkSize(adding: file)
        var preprocessor = Preprocessor(includer: includer)
        let lexed = file.lexed
        if let header = try ISFHeader(opening: lexed, name: file.name) {
            let isf = try Adaptation(isf: header, file, vertex: vertex, preprocessor: preprocessor)
            (code, outline, adaptation) = (isf.code, Outline(isf.code.tokens), isf)
            summary = header.description?.onOneLine ?? ""
            return
        }
        // Shadertoy runs on WebGL, and files that suit several hosts ask for that.
        if lexed.tokens.contains(where: { $0.text == "mainImage" }) {
            _ = try preprocessor.read(generated: "#define GL_ES 1", in: file)
        }
        let own = try preprocessor.read(file, lexed: lexed)
        let plain = Outline(own.tokens)
        adaptation = try Adaptation(shadertoy: own, outline: plain, of: file)
        code = adaptation?.code ?? own
        outline = adaptation.map { Outline($0.code.tokens) } ?? plain.namingPreviousPictures
        summary = Self.firstParagraph(of: lexed.openingComments)
    }

    private static func firstParagraph(of comments: [Lexer.Comment]) -> String {
        let paragraph = comments.enumerated().prefix { index, comment in
            comment.line == comments[0].line + index && !comment.text.isEmpty
        }
        return paragraph.map(\.element.text).joined(separator: " ").onOneLine
    }
}
