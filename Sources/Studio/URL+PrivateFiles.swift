import FoundationEssentials

extension URL {
    /// Writes this file whole, in a folder that only its user can open.
    func writePrivately(_ data: Data) throws {
        try deletingLastPathComponent().makePrivateFolder()
        try data.write(to: self, options: .atomic)
    }

    func makePrivateFolder() throws {
        try FileManager.default.createDirectory(
            at: self, withIntermediateDirectories: true, attributes: [.posixPermissions: 0o700])
    }
}
