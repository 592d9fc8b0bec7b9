/// One of several parts of a film's segments, which as many processes or machines render.
public struct Shard: Hashable, Sendable {
    /// Which part it is, from 1.
    public let number: Int
    /// How many there are.
    public let count: Int

    package static let countLimit = 100_000

    /// Nil unless `number` is from 1 to `count`, and that is at most 100,000.
    public init?(_ number: Int, of count: Int) {
        guard number >= 1, number <= count, count <= Self.countLimit else { return nil }
        (self.number, self.count) = (number, count)
    }

    /// Its share of some segments: those whose middles lie in its share of their frames.
    func share(of segments: [Range<Int>]) -> [Range<Int>] {
        let total = segments.reduce(0) { $0 + $1.count }
        var before = 0
        return segments.filter { segment in
            defer { before += segment.count }
            return (2 * before + segment.count) * count / (2 * total) == number - 1
        }
    }
}
