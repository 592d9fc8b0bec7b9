import FoundationEssentials
import HalationCore

/// How the files of an image sequence are named.
struct ImageNumbering {
    let prefix: String
    let digits: Int
    let suffix: String
    /// The lowest number that has a file.
    let first: Int

    init?(of images: ImageSequence, at pattern: URL) {
        guard let match = pattern.lastPathComponent.wholeMatch(of: /(.*)%(\d*)d(.*)/) else {
            return nil
        }
        (prefix, digits, suffix) = (String(match.1), Int(match.2) ?? 0, String(match.3))
        let name = images[0].lastPathComponent
        guard let first = Int(name.dropFirst(prefix.count).dropLast(suffix.count)) else {
            return nil
        }
        self.first = first
    }
}
