import HalationCore

/// Breaks the words that are too wide for a line, which libass would let run off the frame.
struct WordBreaker {
    let measurer: TextMeasurer
    /// A word that is wider than this is broken.
    let limit: Double
    /// Its parts are at most this wide.
    let room: Double

    /// The markup with a space between the parts of each such word, and whether all now fit: a
    /// single letter may not.
    func breaking(_ markup: Markup, from pen: Pen) throws -> (markup: Markup, fits: Bool) {
        var (pen, rest) = (pen, markup.pieces[...])
        var (pieces, fits) = ([Markup.Piece](), true)
        func take(_ part: ArraySlice<Markup.Piece>) {
            for piece in part { pen.follow(piece) }
            pieces += part
        }
        while !rest.isEmpty {
            var word = rest.prefix { !$0.isGap }
            let gaps = rest[word.endIndex...].prefix(while: \.isGap)
            rest = rest[gaps.endIndex...]
            if !word.isEmpty, try measurer.extent(of: word, from: pen).x > limit {
                var ends = word.indices.filter { word[$0].commands == nil }.map { $0 + 1 }[...]
                while !ends.isEmpty {
                    let count = try fittingCount(of: ends, in: word, from: pen)
                    fits = fits && count > 0
                    guard max(count, 1) < ends.count else { break }
                    let end = Self.bestEnd(among: ends.prefix(max(count, 1)), in: word)
                    take(word[..<end] + [.space])
                    (word, ends) = (word[end...], ends.drop { $0 <= end })
                }
            }
            take(word + gaps)
        }
        return (Markup(pieces: pieces), fits)
    }

    /// How many of a word's letters fit in a line, given the index after each.
    private func fittingCount(
        of ends: ArraySlice<Int>, in word: ArraySlice<Markup.Piece>, from pen: Pen
    ) throws -> Int {
        // Doubling first keeps the work to that of a line, however long the word is.
        var (fitting, tooMany) = (0, ends.count + 1)
        while tooMany - fitting > 1 {
            let count = min(max(2 * fitting, 8), (fitting + tooMany) / 2)
            let part = word[..<ends[ends.startIndex + count - 1]]
            if try measurer.extent(of: part, from: pen).x <= room {
                fitting = count
            } else {
                tooMany = count
            }
        }
        return fitting
    }

    /// The last place in a line's second half where a break reads well, or else the last of all.
    private static func bestEnd(
        among ends: ArraySlice<Int>, in word: ArraySlice<Markup.Piece>
    )
        -> Int
    {
        let best = ends.dropFirst(ends.count / 2).last { end in
            guard let before = word[end - 1].letter else { return true }
            let after = word[end...].lazy.compactMap(\.letter).first ?? " "
            return "-‐–—/\\_@.".contains(before) && !after.isPunctuation
                || Markup.breaks(between: before, and: after)
        }
        return best ?? ends.last ?? word.endIndex
    }
}
