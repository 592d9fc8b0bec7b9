import FoundationEssentials
import HalationCore

/// A shader as Shadertoy exports it, or as its API gives it.
struct ShadertoyExport {
    struct Tab: Decodable {
        let name: String?
        let type: String
        let code: String
        fileprivate let inputs: [Input]?
        fileprivate let outputs: [Output]?

        /// Its name as one word, such as `BufferA`.
        var identifier: String {
            (name ?? type).filter { $0.isASCII && ($0.isLetter || $0.isNumber) }
        }

        /// What errors in its code name.
        func title(in file: SourceFile) -> String { "\(file.name) (\(name ?? type))" }
    }

    let title: String
    let common: [Tab]
    /// In the order in which they run.
    let buffers: [Tab]
    let image: Tab

    static func recognises(_ file: SourceFile) -> Bool {
        ["{", "["].contains(file.text.first { !$0.isWhitespace })
            && file.text.utf8.firstRange(of: "\"renderpass\"".utf8) != nil
    }

    /// Nil for a file of any other kind.
    init?(_ file: SourceFile) throws {
        guard Self.recognises(file) else { return nil }
        try Includer().checkSize(adding: file)
        let document: Document
        do {
            document = try JSONDecoder().decode(Document.self, from: Data(file.text.utf8))
        } catch let error as DecodingError {
            throw invalidShader("the Shadertoy export \(error.fault)")
        }
        let tabs = document.tabs
        guard let image = tabs.first(where: { $0.type == "image" }) else {
            throw invalidShader("the Shadertoy export has no Image tab")
        }
        guard !tabs.contains(where: { $0.type == "cubemap" }) else { throw Self.refusal("cubemap") }
        (self.image, title) = (image, document.title.onOneLine)
        common = tabs.filter { $0.type == "common" }
        buffers = tabs.filter { $0.type == "buffer" }.sorted { $0.identifier < $1.identifier }
        guard buffers.count <= 4, Set(buffers.map(\.identifier)).count == buffers.count else {
            throw invalidShader("a Shadertoy shader has up to four buffers, each with its own name")
        }
    }

    /// What each of a tab's four channels shows. One of the site's own images is looked for beside
    /// the file, under the name that it has there.
    func channels(of tab: Tab) throws -> [EffectParameter.Image] {
        try (0..<4).map { channel in
            guard let input = tab.inputs?.first(where: { $0.channel == channel }) else {
                return EffectParameter.Image(content: .nothing)
            }
            var image = EffectParameter.Image(content: try content(of: input))
            image.mayBeAbsent = true
            image.wrap = input.sampler?.wrap == "repeat" ? .repeat : .clamp
            image.isNearest = input.sampler?.filter == "nearest"
            image.isFlat = input.sampler?.filter != "mipmap"
            image.isUpsideDown =
                ["texture", "video", "webcam"].contains(input.kind)
                && input.sampler?.vflip?.text == "false"
            return image
        }
    }

    private func content(of input: Input) throws -> EffectParameter.Image.Content {
        switch input.kind {
        case "video", "webcam": return .picture("source")
        case "music", "musicstream", "mic": return .sound(.both)
        case "keyboard": return .nothing
        case "buffer":
            let maker = buffers.first { $0.outputs?.first?.id?.text == input.id?.text }
            return maker.map { .picture($0.identifier) } ?? .nothing
        case "texture":
            return .file(String((input.filepath ?? input.src)?.split(separator: "/").last ?? ""))
        default: throw Self.refusal(input.kind)
        }
    }

    private static func refusal(_ kind: String) -> HalationError {
        invalidShader("it uses a \(kind.quoted), and an effect reads only flat pictures")
    }
}

private struct Input: Decodable {
    struct Sampler: Decodable {
        let filter, wrap: String?
        let vflip: Word?
    }

    let id: Word?
    let channel: Int
    let sampler: Sampler?
    /// The site and its API have different names for these.
    let filepath, src: String?
    private let type, ctype: String?

    var kind: String { type ?? ctype ?? "" }
}

private struct Output: Decodable {
    let id: Word?
}

/// Exports of different years have a text, a number or a truth value in the same place.
private struct Word: Decodable {
    let text: String

    init(from decoder: any Decoder) throws {
        let value = try decoder.singleValueContainer()
        text =
            try (try? value.decode(String.self)) ?? (try? value.decode(Int.self))?.description
            ?? value.decode(Bool.self).description
    }
}

/// The shader alone, in a list of one, or under the key `Shader`.
private struct Document: Decodable {
    private struct Info: Decodable {
        let name: String?
    }

    private enum CodingKeys: String, CodingKey {
        case renderpass, info
        case shader = "Shader"
    }

    let tabs: [ShadertoyExport.Tab]
    let title: String

    init(from decoder: any Decoder) throws {
        if var list = try? decoder.unkeyedContainer() {
            self = try list.decode(Document.self)
            guard list.isAtEnd else { throw invalidShader("it holds several shaders. Export one.") }
            return
        }
        let outer = try decoder.container(keyedBy: CodingKeys.self)
        let keys =
            try outer.contains(.shader)
            ? outer.nestedContainer(keyedBy: CodingKeys.self, forKey: .shader) : outer
        tabs = try keys.decode([ShadertoyExport.Tab].self, forKey: .renderpass)
        title = try keys.decodeIfPresent(Info.self, forKey: .info)?.name ?? ""
    }
}
