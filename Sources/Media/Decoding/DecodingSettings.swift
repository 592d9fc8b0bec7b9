/// How sources are decoded.
package struct DecodingSettings: Hashable, Sendable {
    /// The threads of each decoder.
    package var threads: Int

    package init(threads: Int) {
        // More threads than this gain nothing in libavcodec.
        self.threads = min(threads, 16)
    }
}
