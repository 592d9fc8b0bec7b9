import HalationTestbed

@testable import Halation

struct ShardTests {
    @Test("Shards take each segment once, in runs of about as many frames", arguments: 0..<20)
    func shares(seed: Int) throws {
        var random = SeededGenerator(seed: seed)
        var end = 0
        let segments = (0..<random.int(1...200)).map { _ in
            let start = end
            end += random.pick([random.int(1...240), 240])
            return start..<end
        }
        let count = random.int(1...12)
        let shares = try (1...count).map { try #require(Shard($0, of: count)).share(of: segments) }
        #expect(Array(shares.joined()) == segments)
        #expect(shares.allSatisfy { abs($0.joined().count - end / count) <= 241 })
    }
}
