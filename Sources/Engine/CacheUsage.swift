import FoundationEssentials
import HalationCache

/// What an engine's cache holds.
public struct CacheUsage: Hashable, Sendable {
    /// The files of one kind.
    public struct Section: Hashable, Sendable {
        /// What they are, such as `segments`, `proxies` or `shaders`.
        public let name: String
        /// How many there are.
        public let fileCount: Int
        /// Their size together.
        public let byteCount: Int
    }

    /// The kinds that it has any files of.
    public let sections: [Section]
    /// How many bytes it may hold. Compiled shaders and checks are small, and do not count.
    public let byteLimit: Int

    /// The size of all its files.
    public var byteCount: Int { sections.reduce(0) { $0 + $1.byteCount } }
}

extension CompositionEngine {
    /// What the cache holds now.
    public func cacheUsage() async throws -> CacheUsage {
        try await onDedicatedThread("cache") { [resources] _ in
            let parts =
                resources.store.usage.map { ($0, [$1]) }.sorted { $0.0 < $1.0 }
                + [("shaders", resources.compiledShaders.map(\.usage))]
                + [(SelfCheck.section, [resources.verdicts.usage])]
            let sections = parts.map { name, usage in
                CacheUsage.Section(
                    name: name, fileCount: usage.reduce(0) { $0 + $1.files },
                    byteCount: usage.reduce(0) { $0 + $1.bytes })
            }
            return CacheUsage(
                sections: sections.filter { $0.fileCount > 0 }, byteLimit: resources.store.limit)
        }
    }

    /// Empties the cache. All that it holds can be made again, and running jobs are not harmed.
    public func clearCache() async throws {
        try await onDedicatedThread("cache") { [resources] _ in
            try resources.store.clear()
            for section in resources.compiledShaders + [resources.verdicts] { section.clear() }
        }
    }
}

extension EngineResources {
    fileprivate var compiledShaders: [DiskCache] { ["spirv", "pipelines"].map(cache.section) }
    fileprivate var verdicts: DiskCache { cache.section(SelfCheck.section) }
}
