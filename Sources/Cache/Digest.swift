import CHalationXXHash
import HalationCore

/// A 128-bit XXH3 hash, which names cache entries and finds damage in them.
package struct Digest: Hashable, Sendable, BitwiseCopyable, CustomStringConvertible {
    private let halves: SIMD2<UInt64>

    package init(bytes: UnsafeRawBufferPointer) {
        let hash = halation_hash(bytes.baseAddress, bytes.count)
        halves = SIMD2(hash.high64, hash.low64)
    }

    /// The hash of several texts. Their lengths count, so moving a boundary changes it.
    package init(_ parts: String...) {
        var text = parts.map { "\($0.utf8.count):\($0)" }.joined()
        self = text.withUTF8 { Digest(bytes: UnsafeRawBufferPointer($0)) }
    }

    var bytes: [UInt8] { withUnsafeBytes(of: halves, Array.init) }

    package var description: String {
        bytes.map { String($0, radix: 16).padded(toLength: 2, onLeftWith: "0") }.joined()
    }
}
