import HalationCore

/// How an export's frames came from hardware decoders, and went to a hardware encoder.
public struct FrameTransfers: Hashable, Sendable {
    /// How frames travelled.
    public struct Way: Choice {
        /// `shared`, `copied` or `none`.
        public let name: String

        /// Every frame stayed on the GPU.
        public static let shared = Way(name: "shared")
        /// Some or all passed through host memory.
        public static let copied = Way(name: "copied")
        /// No hardware did that work.
        public static let none = Way(name: "none")
        /// Every way that frames can travel.
        public static let allCases = [shared, copied, none]
    }

    /// From the decoders.
    public package(set) var decode = Way.none
    /// To the encoder.
    public package(set) var encode = Way.none

    package init() {}
}
