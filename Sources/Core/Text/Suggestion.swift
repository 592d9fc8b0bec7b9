extension String {
    /// What to tell someone who typed this name where one of `names` was due: the near miss
    /// if there is one, else the choices if they are few. It starts with a space, or is empty.
    package func suggestion(among names: [String]) -> String {
        if let meant = otherWords[lowercased()], names.contains(meant) {
            return " Did you mean \"\(meant)\"?"
        }
        let typed = Array(lowercased().prefix(64))
        let distances = names.map { editDistance(typed, Array($0.lowercased())) }
        if let least = distances.min(), least <= Swift.max(typed.count / 3, 1),
            let index = distances.firstIndex(of: least)
        {
            return " Did you mean \"\(names[index])\"?"
        }
        return (1...8).contains(names.count) ? " Use \(names.listed(with: "or"))." : ""
    }

    /// The text in quotes, shortened and with control characters escaped, for a message.
    package var quoted: String {
        (count > 80 ? prefix(77) + "..." : self).debugDescription
    }
}

extension [String] {
    /// The items as in a sentence: "a, b or c".
    package func listed(with conjunction: String) -> String {
        guard count > 1, let last else { return joined() }
        return "\(dropLast().joined(separator: ", ")) \(conjunction) \(last)"
    }
}

/// What other programs call things, where spelling would suggest nothing or the wrong one.
private let otherWords = [
    "h265": "hevc", "x265": "hevc", "avc": "h264", "hdr": "hlg", "hdr10": "pq",
    "crossfade": "dissolve", "xfade": "dissolve", "grayscale": "monochrome",
    "start": "in", "end": "out", "file": "source", "path": "source", "src": "source",
    "--lut": "--effect", "--start": "--trim", "--resolution": "--size", "--overwrite": "--force",
]

/// The fewest insertions, deletions, changes and swaps of neighbours that make one word another.
private func editDistance(_ first: [Character], _ second: [Character]) -> Int {
    var rows = [Array(0...second.count)]
    for (line, letter) in first.enumerated() {
        var row = [line + 1]
        for (column, other) in second.enumerated() {
            let change = rows[line][column] + (letter == other ? 0 : 1)
            var cost = min(change, rows[line][column + 1] + 1, row[column] + 1)
            if line > 0, column > 0, letter == second[column - 1], other == first[line - 1] {
                cost = min(cost, rows[line - 1][column - 1] + 1)
            }
            row.append(cost)
        }
        rows.append(row)
    }
    return rows[first.count][second.count]
}
