import CHalationPOSIX
import FoundationEssentials
import Glibc
import HalationCore

/// A file that appears whole or not at all: it is written beside its name, synced and renamed.
/// Pipes and devices are written in place. Without `commit`, nothing is left behind.
package final class OutputFile {
    /// The path to write to until the file is committed.
    package let workingPath: String
    /// Whether the output is a pipe or a device, in which nothing can be rewritten.
    package var isStream: Bool { draft == nil }

    private let name: String
    private let path: String
    private let replaces: Bool
    private let draft: ScratchFile?
    /// The files of a sequence, which all get their names at the end.
    private var members: [(draft: String, url: URL)] = []

    /// Starts the output, or says why it cannot be written. No file in `inputs` is ever replaced.
    package init(_ url: URL, replaces: Bool, inputs: [URL] = []) throws(HalationError) {
        name = url.displayPath
        self.replaces = replaces
        if try Self.check(url, replaces: replaces, inputs: inputs) == .stream {
            (path, workingPath, draft) = (url.path, url.path, nil)
            return
        }
        // Replacing a link would leave the file that it names as it was.
        let target = url.resolved
        let scratch = try ScratchFile(in: target.deletingLastPathComponent().path, for: name)
        (path, workingPath, draft) = (target.path, scratch.makePath(), scratch)
        try create(workingPath, for: path)
    }

    deinit {
        for path in members.map(\.draft) + (isStream ? [] : [workingPath]) {
            unlink(path.systemPath)
        }
    }

    package enum Kind { case file, stream }

    /// Refuses an output that may not be written, without touching it.
    @discardableResult
    package static func check(
        _ url: URL, replaces: Bool, inputs: [URL]
    ) throws(HalationError) -> Kind {
        try url.checkIsLocal()
        guard let existing = status(of: url.path) else { return .file }
        func refusal(_ reason: String) -> HalationError {
            HalationError(.outputExists, reason, file: url.displayPath)
        }
        switch existing.st_mode & S_IFMT {
        case S_IFDIR: throw refusal("it is a folder. Name a file to write.")
        case S_IFREG: break
        default: return .stream
        }
        for input in inputs.compactMap({ status(of: $0.path) })
        where (input.st_dev, input.st_ino) == (existing.st_dev, existing.st_ino) {
            throw refusal("it is also an input, and is never replaced. Choose another name.")
        }
        guard replaces else { throw refusal(existsMessage) }
        return .file
    }

    /// Makes the folders that a file is to lie in.
    package static func makeFolder(of url: URL) throws(HalationError) {
        let folder = url.deletingLastPathComponent()
        guard !folder.exists else { return }
        try makeFolder(of: folder)
        guard mkdir(folder.systemPath, 0o777) != 0, errno != EEXIST else { return }
        throw HalationError(.writeFailed, doing: "make it", file: folder.displayPath)
    }

    /// Refuses a file whose folder cannot be written in, or made if it `mayBeMade`.
    package static func checkFolder(of url: URL, mayBeMade: Bool = false) throws(HalationError) {
        var folder = url.resolved.deletingLastPathComponent()
        while mayBeMade, !folder.exists { folder.deleteLastPathComponent() }
        guard access(folder.systemPath, W_OK) != 0 else { return }
        throw HalationError(.writeFailed, doing: "write in its folder", file: url.displayPath)
    }

    private static let existsMessage = "it already exists. Use --force to replace it."

    package func write(_ bytes: [UInt8]) throws(HalationError) {
        try write(bytes, to: workingPath)
    }

    /// Makes the output a sequence of files in its folder, and adds one to them.
    package func add(_ bytes: [UInt8], as member: URL) throws(HalationError) {
        guard let path = draft?.makePath() else { return try write(bytes) }
        members.append((path, member))
        try create(path, for: member.path)
        try write(bytes, to: path)
    }

    /// Makes an empty draft, which no more people may read than the file that it is to replace.
    private func create(_ draft: String, for target: String) throws(HalationError) {
        let mode: mode_t = Self.status(of: target) == nil ? 0o666 : 0o600
        let descriptor = open(draft.systemPath, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)
        guard descriptor >= 0 else { throw failure("write in its folder") }
        close(descriptor)
    }

    private func write(_ bytes: [UInt8], to path: String) throws(HalationError) {
        guard let file = fopen(path.systemPath, "we") else { throw failure("open it") }
        let count = fwrite(bytes, 1, bytes.count, file)
        guard fclose(file) == 0, count == bytes.count else { throw failure("write it") }
    }

    /// Gives the finished file its name, or each file of a sequence its own.
    package func commit() throws(HalationError) {
        guard !isStream else { return }
        try sync()
        if members.isEmpty { try move(workingPath, to: path) }
        for member in members {
            try move(member.draft, to: member.url.path)
        }
    }

    private func sync() throws(HalationError) {
        let descriptor = open(workingPath.systemPath, O_RDONLY | O_CLOEXEC)
        guard descriptor >= 0 else { throw failure("write it") }
        defer { close(descriptor) }
        let result = members.isEmpty ? fsync(descriptor) : halation_sync_file_system(descriptor)
        guard result == 0 || Self.unsupported.contains(errno) else { throw failure("write it") }
    }

    /// How file systems say that they lack a call.
    static let unsupported = [EINVAL, ENOSYS, EOPNOTSUPP]

    private func move(_ source: String, to target: String) throws(HalationError) {
        let (from, to) = (source.systemPath, target.systemPath)
        if replaces, let old = Self.status(of: target) {
            // The rights of a group that cannot be kept must not pass to another.
            let keepsGroup =
                chown(from, old.st_uid, old.st_gid) == 0 || chown(from, .max, old.st_gid) == 0
            chmod(from, old.st_mode & (keepsGroup ? 0o777 : 0o707))
        }
        var result = replaces ? rename(from, to) : halation_rename_exclusive(from, to)
        if result != 0, !replaces, Self.unsupported.contains(errno) {
            // Network file systems have no exclusive rename, but linking is exclusive too. Those
            // that have no links either leave only a look before the move.
            result = link(from, to)
            if result != 0, errno != EEXIST {
                guard Self.status(of: target) == nil else { throw taken }
                result = rename(from, to)
            }
        }
        guard result != 0 else { return }
        throw errno == EEXIST ? taken : failure("give it its name")
    }

    private var taken: HalationError {
        HalationError(.outputExists, Self.existsMessage, file: name)
    }

    /// Removes the drafts that killed runs left beside `url`. Those of running ones are locked.
    package static func removeLeftovers(beside url: URL) {
        ScratchFile.removeLeftovers(
            in: url.resolved.deletingLastPathComponent().path)
    }

    private func failure(_ action: String) -> HalationError {
        HalationError(.writeFailed, doing: action, file: name)
    }

    private static func status(of path: String) -> stat? {
        var status = stat()
        return stat(path.systemPath, &status) == 0 ? status : nil
    }
}
