/// Random numbers that are the same in every run: Steele, Lea and Flood's SplitMix64.
package struct SeededGenerator: RandomNumberGenerator {
    private var state: UInt64

    package init(seed: Int) {
        state = UInt64(truncatingIfNeeded: seed)
    }

    package mutating func next() -> UInt64 {
        state &+= 0x9E37_79B9_7F4A_7C15
        let mixed = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
        let remixed = (mixed ^ mixed >> 27) &* 0x94D0_49BB_1331_11EB
        return remixed ^ remixed >> 31
    }

    package mutating func int(_ range: ClosedRange<Int>) -> Int { .random(in: range, using: &self) }

    package mutating func double(_ range: ClosedRange<Double>) -> Double {
        .random(in: range, using: &self)
    }

    package mutating func pick<Item>(_ items: [Item]) -> Item { items[int(0...items.count - 1)] }
}
