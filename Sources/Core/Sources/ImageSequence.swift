import FoundationEssentials

/// Numbered pictures that play as a video, from the lowest number to the first that is missing.
package struct ImageSequence: Hashable, Sendable {
    /// The frame rate, where no film says otherwise.
    package static let usualRate: Rational = 30

    package let count: Int
    private let name: SequenceName
    private let first: Int
    /// How many more lie past a gap in the numbers.
    private let leftOutCount: Int

    /// Looks for the files in their folder.
    package init(_ name: SequenceName) throws {
        let numbers = (name.folder.entries ?? []).compactMap(name.number).sorted()
        guard let first = numbers.first else {
            throw HalationError(
                .unreadableFile,
                "no file has that name, or a numbered one such as \(name[1].lastPathComponent)")
        }
        self.name = name
        self.first = first
        count = numbers.enumerated().prefix { $0.element == first + $0.offset }.count
        leftOutCount = numbers.count - count
    }

    /// The file of a frame, counted from 0.
    package subscript(index: Int) -> URL { name[first + index] }

    /// The state of all its files.
    package var stamp: FileStamp? {
        let stamps = (0..<count).compactMap { FileStamp(self[$0]) }
        return stamps.first.map { stamps.dropFirst().reduce($0) { $0.joined(with: $1) } }
    }

    /// A warning about a gap in the numbers, if there is one.
    package var warning: HalationError? {
        guard leftOutCount > 0 else { return nil }
        return HalationError(
            .damagedMedia, "it is missing, so its sequence ends here, without \(leftOutCount) more",
            file: self[count].displayPath)
    }
}
