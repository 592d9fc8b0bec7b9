import CHalationASS
import Glibc
import HalationCore

extension String {
    /// The text of a file. A byte-order mark states its encoding, and overrules the one
    /// that is given. With neither it is UTF-8. An error names the `setting` that gives one.
    package init(text bytes: [UInt8], encoding: String?, setting: String) throws {
        let marks: [(bytes: [UInt8], encoding: String)] = [
            ([0xEF, 0xBB, 0xBF], "UTF-8"), ([0xFF, 0xFE], "UTF-16LE"), ([0xFE, 0xFF], "UTF-16BE"),
        ]
        let name = marks.first { bytes.starts(with: $0.bytes) }?.encoding ?? encoding ?? "UTF-8"
        var (text, isWhole) = try Self.converting(bytes, from: name)
        // Old programs pad a file with zeros, or end it with Control-Z.
        while text.last == "\0" || text.last == "\u{1A}" { text.removeLast() }
        let readable = text.prefix { $0 != "\0" }
        guard isWhole, readable.endIndex == text.endIndex else {
            let line = Array(String(readable).lines).count
            throw HalationError(
                .syntax,
                "it breaks off in line \(line), which is not \(name) text. Give its "
                    + "code page as \(setting), such as \"windows-1252\", or save it "
                    + "as UTF-8.")
        }
        // Files that were joined have a mark where each began.
        self.init(UnicodeScalarView(text.unicodeScalars.filter { $0 != "\u{FEFF}" }))
    }

    /// The text as far as its first bytes that mean nothing in the encoding.
    private static func converting(
        _ bytes: [UInt8], from name: String
    ) throws -> (String, isWhole: Bool) {
        // To iconv, no name means the locale's, and a slash starts options that hide faults.
        let isName = !name.trimmed.isEmpty && !name.contains("/")
        guard isName, let converter = iconv_open("UTF-8", name), Int(bitPattern: converter) != -1
        else {
            throw HalationError(
                .invalidValue,
                "\(name.quoted) is no \"encoding\" that this machine knows. `iconv -l` lists them.")
        }
        defer { iconv_close(converter) }
        var input = bytes.map(CChar.init(truncatingIfNeeded:))
        var isWhole = false
        let capacity = 4 * input.count + 16
        let text = String(unsafeUninitializedCapacity: capacity) { output in
            input.withUnsafeMutableBufferPointer { input in
                var (source, unread) = (input.baseAddress, input.count)
                var target = UnsafeMutableRawPointer(output.baseAddress)?
                    .assumingMemoryBound(to: CChar.self)
                var room = capacity
                isWhole = iconv(converter, &source, &unread, &target, &room) != -1
                // Code pages with combining marks hold their last letter back.
                iconv(converter, nil, nil, &target, &room)
                return capacity - room
            }
        }
        return (text, isWhole)
    }

    /// The text that one of HTML's character references stands for, such as `&eacute;`. What is no
    /// reference stays as it is.
    init(characterReference reference: some StringProtocol) {
        // The letter keeps a reference to white space from being dropped.
        self = "x\(reference)".withCString { html in
            guard let document = gumbo_parse(html) else { return String(reference) }
            defer {
                withUnsafePointer(to: kGumboDefaultOptions) { gumbo_destroy_output($0, document) }
            }
            return halation_last_text(document.pointee.root).map { String(cString: $0 + 1) }
                ?? String(reference)
        }
    }
}
