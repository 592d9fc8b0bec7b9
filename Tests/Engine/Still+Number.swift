import HalationTestbed

@testable import Halation

extension Still {
    /// The number that a frame of `Workspace.numbered` shows.
    func number() throws -> Int {
        let pixels = try rgba()
        return (0..<16).reduce(0) { number, bit in
            let (x, y) = ((bit % 4 * 2 + 1) * size.width / 8, (bit / 4 * 2 + 1) * size.height / 8)
            return number | (pixels[(y * size.width + x) * 4 + 1] > 128 ? 1 << bit : 0)
        }
    }
}
