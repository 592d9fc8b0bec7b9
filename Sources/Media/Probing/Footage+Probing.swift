import FoundationEssentials
import HalationCore

extension Footage {
    /// The footage among the names in a folder. A Live Photo's video lasts about 3 s, and a longer
    /// one only happens to have a photograph's number.
    package static func select(_ names: [String], in folder: URL) -> [String] {
        select(names) { (try? SourceInfo(probing: URL(path: $0, in: folder)))?.duration ?? 60 <= 4 }
    }
}
