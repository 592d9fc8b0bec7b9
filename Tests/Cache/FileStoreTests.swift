import HalationCache
import HalationTestbed

struct FileStoreTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    /// Each is as another process would be, since nothing is shared but the disk.
    private func store(size: Int? = nil) -> FileStore {
        FileStore(folder: workspace["cache"], size: size)
    }

    private func key(_ name: String, in section: String = "a") -> FileStore.Key {
        FileStore.Key(section, Digest(name))
    }

    @discardableResult
    private func add(_ key: FileStore.Key, to store: FileStore) throws -> FileStore.Lease {
        let draft = try store.draft(key)
        try Data(repeating: 7, count: 100).write(to: URL(filePath: draft.path))
        #expect(store.lease(key) == nil)
        return try draft.commit(waitsForDisk: false)
    }

    private func age(_ key: FileStore.Key, days: Int) throws {
        let path = "cache/files-v1/\(key.section)/\(key.digest)"
        try workspace.run(["touch", "-d", "\(days) days ago", path])
    }

    @Test("The least recently used go first, whatever their section, but never one in use")
    func eviction() throws {
        let keys = (0..<4).map { key("\($0)", in: $0 % 2 == 0 ? "a" : "b") }
        let lease = try add(keys[0], to: store())
        for (index, key) in keys.enumerated() {
            if index > 0 { try add(key, to: store()) }
            try age(key, days: 9 - index)
        }
        _ = store().lease(keys[1])
        try add(key("new"), to: store(size: 450))
        #expect(keys.map { store().lease($0) != nil } == [true, true, false, true])
        store(size: 0).trim()
        #expect(store().usage.mapValues(\.bytes) == ["a": 100])
        #expect(try Data(contentsOf: lease.url).count == 100)
    }

    @Test("A lease outlives the removal of its file, and takes no descriptor")
    func leases() throws {
        let store = store()
        try add(key("x"), to: store)
        let leases = (0..<2_000).compactMap { _ in store.lease(key("x")) }
        let open = try FileManager.default.contentsOfDirectory(atPath: "/proc/self/fd")
            .compactMap {
                try? FileManager.default.destinationOfSymbolicLink(atPath: "/proc/self/fd/\($0)")
            }
        #expect(open.count { $0.hasPrefix(workspace.folder.path) } == 1)
        store.remove(key("x"))
        #expect(store.lease(key("x")) == nil)
        #expect(try Data(contentsOf: leases[1_999].url).count == 100)
    }

    @Test("Clearing takes what killed runs left, and nothing of a running one or of the user")
    func clearing() throws {
        try add(key("x"), to: store())
        let draft = try store().draft(key("y"))
        try Data([1]).write(to: URL(filePath: draft.path))
        let left = try ["", "-1"].map {
            try workspace.write("cache/files-v1/.work/.1.halation-draft\($0)", "")
        }
        let notes = try workspace.write("cache/files-v1/a/notes.txt", "mine")
        try store().clear()
        #expect(store().usage.isEmpty && notes.exists && !left.contains(where: \.exists))
        let lease = try draft.commit()
        #expect(try Data(contentsOf: lease.url) == Data([1]))
    }

    @Test("The cache is private to its user")
    func permissions() throws {
        try add(key("x"), to: store())
        #expect(try workspace.run("stat -c %a cache cache/files-v1".words).output == "700\n700\n")
    }
}
