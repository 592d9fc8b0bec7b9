import HalationCore

extension InputFile {
    /// All its bytes, of which the caller has checked the count.
    package func wholeContents() throws -> [UInt8] {
        var contents: [UInt8] = []
        while contents.count < byteCount {
            let part = bytes(at: contents.count, count: byteCount - contents.count)
            guard !part.isEmpty else {
                throw HalationError(.unreadableFile, "cannot read it", file: url.displayPath)
            }
            contents += part
        }
        return contents
    }
}
