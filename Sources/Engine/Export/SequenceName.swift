import FoundationEssentials

/// A file name with a place for each frame's number, such as `frame-%04d.png`.
struct SequenceName {
    private let folder: URL
    private let prefix: Substring
    private let digits: Int
    private let suffix: Substring

    init?(_ url: URL) {
        let name = url.lastPathComponent
        guard let sign = name.lastIndex(of: "%") else { return nil }
        let width = name[sign...].dropFirst().prefix(while: \.isNumber)
        guard name[width.endIndex...].first == "d", width.count <= 2 else { return nil }
        folder = url.deletingLastPathComponent()
        prefix = name[..<sign]
        digits = Int(width) ?? 0
        suffix = name[width.endIndex...].dropFirst()
    }

    subscript(number: Int) -> URL {
        URL(
            path: prefix + "\(number)".padded(toLength: digits, onLeftWith: "0") + suffix,
            in: folder)
    }
}
