import HalationCore

/// What a container is told of a picture before its first packet.
package struct StreamHeader: Hashable, Sendable, Codable {
    /// The codec's parameter sets, unless they are in the stream alone.
    package var bytes: [UInt8]
    /// How many frames decoding must run ahead of showing, at most.
    package var delay: Int
    /// Whether the stream changes its parameter sets, and so has them at each key frame.
    package var isChanging = false
    /// What the container is told in place of `bytes`, where copied pictures ask for more.
    package var declared: [UInt8]?
}
