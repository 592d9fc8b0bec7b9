import FoundationEssentials
import HalationCache
import HalationCore
import HalationPasses

/// The feedback of one effect at the ends of its blocks, in the cache. It only ever saves time: a
/// checkpoint that is missing, damaged or cannot be written is drawn again.
struct Checkpoints {
    /// What stands on the first line of a file, before the buffers' bytes.
    private struct Entry: Codable {
        let name: String
        let width: Int
        let height: Int
        let isFloat: Bool
        let digest: String
    }

    private let store: FileStore
    private let digest: Digest

    init?(of effect: Digest, resources: EngineResources) {
        guard resources.settings.cacheFolder != nil, let program = try? Digest.program.get(),
            let device = try? resources.renderer().device
        else { return nil }
        store = resources.store
        digest = Digest(list: [
            effect, program, device.name, device.driver, resources.decoding.identity,
        ])
    }

    func load(after frame: Int) -> [String: any PassBuffer]? {
        guard let lease = store.lease(key(frame)),
            let file = try? Data(contentsOf: lease.url, options: .alwaysMapped),
            let end = file.firstIndex(of: UInt8(ascii: "\n")),
            let entries = try? JSONDecoder().decode([Entry].self, from: file[..<end])
        else { return nil }
        var (rest, buffers) = (file[end...].dropFirst(), [String: any PassBuffer]())
        for entry in entries {
            let size = Size(width: entry.width, height: entry.height)
            guard (try? Limits.check(size)) != nil,
                let texels = try? Texels(size: size, isFloat: entry.isFloat)
            else { return nil }
            rest = rest.dropFirst(rest.copyBytes(to: texels.bytes))
            guard Self.digest(of: texels) == entry.digest else { return nil }
            buffers[entry.name] = texels
        }
        return buffers
    }

    func store(_ buffers: [String: any PassBuffer], after frame: Int) {
        guard store.lease(key(frame)) == nil,
            let file = try? Self.file(of: buffers.map { ($0, try $1.texels()) })
        else { return }
        store.keep(file, as: key(frame), waitsForDisk: false)
    }

    private static func file(of buffers: [(String, Texels)]) throws -> Data {
        let entries = buffers.map {
            Entry(
                name: $0, width: $1.size.width, height: $1.size.height, isFloat: $1.isFloat,
                digest: Self.digest(of: $1))
        }
        var file = try JSONEncoder().encode(entries) + "\n".utf8
        for (_, texels) in buffers {
            file.append(contentsOf: texels.bytes)
        }
        return file
    }

    private func key(_ frame: Int) -> FileStore.Key {
        FileStore.Key("checkpoints", Digest(list: [digest, frame]))
    }

    private static func digest(of texels: Texels) -> String {
        Digest(bytes: UnsafeRawBufferPointer(texels.bytes)).description
    }
}
