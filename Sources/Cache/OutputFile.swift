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
    /// The draft's descriptor. Its lock tells other runs that the draft is no leftover.
    private let draft: Int32?
    /// The files of a sequence, which all get their names at the end.
    private var members: [URL] = []

    private static let draftSuffix = ".halation-draft"

    /// Starts the output, or says why it cannot be written. No file in `inputs` is ever replaced.
    package init(_ url: URL, replaces: Bool, inputs: [URL] = []) throws(HalationError) {
        name = url.displayPath
        self.replaces = replaces
        if try Self.check(url, replaces: replaces, inputs: inputs) == .stream {
            (path, workingPath, draft) = (url.path, url.path, nil)
            return
        }
        // Replacing a link would leave the file that it names as it was.
        let target = url.resolvingSymlinksInPath()
        let folder = target.deletingLastPathComponent().path
        var (draftPath, descriptor) = ("", Int32(-1))
        // Until a draft is locked, another run may take it for a leftover and remove it.
        repeat {
            if descriptor >= 0 { close(descriptor) }
            draftPath = "\(folder)/.\(UInt64.random(in: 0...(.max)))\(Self.draftSuffix)"
            descriptor = open(draftPath, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0o666)
            guard descriptor >= 0 else {
                throw HalationError(.writeFailed, doing: "write in its folder", file: name)
            }
            flock(descriptor, LOCK_EX)
        } while access(draftPath, F_OK) != 0 && errno == ENOENT
        (path, workingPath, draft) = (target.path, draftPath, descriptor)
    }

    deinit {
        guard let draft else { return }
        for index in members.indices {
            unlink(workingPath(ofMember: index))
        }
        unlink(workingPath)
        close(draft)
    }

    package enum Kind { case file, stream }

    /// Refuses an output that may not be written, without touching it.
    @discardableResult
    package static func check(
        _ url: URL, replaces: Bool, inputs: [URL]
    ) throws(HalationError) -> Kind {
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

    private static let existsMessage = "it already exists. Use --force to replace it."

    package func write(_ bytes: [UInt8]) throws(HalationError) {
        try write(bytes, to: workingPath)
    }

    /// Makes the output a sequence of files in its folder, and adds one to them.
    package func add(_ bytes: [UInt8], as member: URL) throws(HalationError) {
        members.append(member)
        try write(bytes, to: workingPath(ofMember: members.count - 1))
    }

    private func workingPath(ofMember index: Int) -> String { "\(workingPath)-\(index)" }

    private func write(_ bytes: [UInt8], to path: String) throws(HalationError) {
        guard let file = fopen(path, "we") else { throw failure("open it") }
        let count = fwrite(bytes, 1, bytes.count, file)
        guard fclose(file) == 0, count == bytes.count else { throw failure("write it") }
    }

    /// Gives the finished file its name, or each file of a sequence its own.
    package func commit() throws(HalationError) {
        guard let draft else { return }
        guard (members.isEmpty ? fsync(draft) : halation_sync_file_system(draft)) == 0 else {
            throw failure("write it")
        }
        if members.isEmpty { try move(workingPath, to: path) }
        for (index, member) in members.enumerated() {
            try move(workingPath(ofMember: index), to: member.path)
        }
    }

    private func move(_ source: String, to target: String) throws(HalationError) {
        var result = replaces ? rename(source, target) : halation_rename_exclusive(source, target)
        if result != 0, errno == EINVAL {
            // Network file systems have no exclusive rename, but linking is exclusive too.
            result = link(source, target)
        }
        guard result != 0 else { return }
        guard errno == EEXIST else { throw failure("give it its name") }
        throw HalationError(.outputExists, Self.existsMessage, file: name)
    }

    /// Removes the drafts that killed runs left beside `url`. Those of running ones are locked.
    package static func removeLeftovers(beside url: URL) {
        let folder = url.resolvingSymlinksInPath().deletingLastPathComponent().path
        let names = (try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []
        for name in names where name.hasPrefix(".") && name.hasSuffix(draftSuffix) {
            let path = "\(folder)/\(name)"
            let descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK)
            guard descriptor >= 0 else { continue }
            defer { close(descriptor) }
            guard flock(descriptor, LOCK_EX | LOCK_NB) == 0 else { continue }
            for member in names where member.hasPrefix(name) {
                unlink("\(folder)/\(member)")
            }
        }
    }

    private func failure(_ action: String) -> HalationError {
        HalationError(.writeFailed, doing: action, file: name)
    }

    private static func status(of path: String) -> stat? {
        var status = stat()
        return stat(path, &status) == 0 ? status : nil
    }
}
