/// What reading pictures has cost, in counts that no other load on the machine changes.
package struct DecodingWork: Hashable, Sendable {
    package var seeks = 0
    /// How many frames have come out of decoders.
    package var frames = 0
    /// How many bytes have been read from files.
    package var bytes = 0
    /// How many frames have been copied from a device to the host.
    package var downloads = 0

    package init() {}

    package static func += (left: inout DecodingWork, right: DecodingWork) {
        left.seeks += right.seeks
        left.frames += right.frames
        left.bytes += right.bytes
        left.downloads += right.downloads
    }
}
