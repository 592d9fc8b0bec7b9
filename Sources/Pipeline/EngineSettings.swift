import FoundationEssentials
import HalationCore
import HalationMedia

/// What an engine may use of the machine.
public struct EngineSettings: Hashable, Sendable {
    /// The GPU or the CPU that runs the effects.
    public var device = DeviceChoice.auto
    /// The hardware or the software that decodes the sources.
    public var decoder = DecoderChoice.auto
    /// The render node for VA-API. Nil means each of the machine's in turn.
    public var vaapiDevice: URL?
    /// Folders in which effects are looked up, after the timeline's own and before the user's.
    public var effectFolders: [URL] = []
    /// Where compiled shaders, segments and proxies are kept between runs. Nil keeps nothing.
    public var cacheFolder = UserFolders.cache
    /// How many bytes the cache may hold. Nil means 10 GiB, or a tenth of the free space if less.
    public var cacheSize: Int?
    /// How many cores to keep busy.
    public var threads = Machine.processorCount
    /// How many bytes decoded frames may take.
    public var memory = Machine.memoryBytes / 2
    /// The `halation` command of the same version, in which hardware is tried before it is used.
    /// With nil that happens in this process, which a driver that crashes then ends.
    public var checkCommand: URL?

    /// All the cores and half the memory that the process is allowed.
    public init() {}
}
