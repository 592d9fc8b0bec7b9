import FoundationEssentials

/// A file name with a place for each frame's number, such as `frame-%04d.png`.
package struct SequenceName: Hashable, Sendable {
    let folder: URL
    private let prefix: Substring
    private let digits: Int
    private let suffix: Substring

    package init?(_ url: URL) {
        let name = url.lastPathComponent
        guard let sign = name.lastIndex(of: "%") else { return nil }
        let width = name[sign...].dropFirst().prefix(while: \.isNumber)
        guard name[width.endIndex...].first == "d", width.count <= 2 else { return nil }
        folder = url.deletingLastPathComponent()
        prefix = name[..<sign]
        digits = Int(width) ?? 0
        suffix = name[width.endIndex...].dropFirst()
    }

    package subscript(number: Int) -> URL { URL(path: fileName(of: number), in: folder) }

    /// The number of the frame whose file has this name, if any has.
    func number(in name: String) -> Int? {
        UInt32(name.dropFirst(prefix.count).dropLast(suffix.count)).map(Int.init)
            .flatMap { fileName(of: $0) == name ? $0 : nil }
    }

    private func fileName(of number: Int) -> String {
        prefix + "\(number)".padded(toLength: digits, onLeftWith: "0") + suffix
    }
}
