import HalationCache
import HalationTestbed

struct DiskCacheTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    @Test("A damaged cache entry counts as missing")
    func damagedEntry() throws {
        let (cache, key) = (DiskCache(folder: workspace.folder), Digest("a", "b"))
        cache.store([1, 2, 3], for: key)
        #expect(cache.load(key) == [1, 2, 3])
        #expect(cache.load(Digest("ab", "")) == nil)
        try workspace.write("\(key)", bytes: workspace.bytes("\(key)").dropLast() + [4])
        #expect(cache.load(key) == nil)
    }
}
