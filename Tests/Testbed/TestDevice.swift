import HalationCPU
import HalationCache

/// A renderer under test. Suites take `TestDevice.all` as their argument, and so run on each.
package struct TestDevice: Sendable, CustomTestStringConvertible {
    package let testDescription: String
    private let opened: Result<any Renderer, any Error>

    /// Compiled shaders are kept beside the tests, so that a second run is quicker. Segments are
    /// not, or that run would render nothing.
    package static let cacheFolder = {
        let folder = Workspace.halation.deletingLastPathComponent().appending(path: "test-cache")
        for cache in [folder, folder.appending(path: "halation")] {
            try? FileStore(folder: cache).clear()
        }
        return folder
    }()

    /// Vulkan under the validation layers, with synchronisation checked too. The layers leak when
    /// several frames are in flight, so the leak sanitizer runs without them. All tests' frames wait
    /// in its one queue, so the usual time limit would measure the machine's load.
    package static let vulkan = TestDevice("vulkan") {
        try ValidatedRenderer(
            VulkanRenderer(
                cache: DiskCache(folder: cacheFolder),
                validates: getenv("HALATION_UNVALIDATED") == nil, timeLimit: .seconds(3_600)))
    }

    /// The CPU renderer on each instruction set that the machine has, fastest first.
    package static let processors = CPURenderer.instructionSets.map { name in
        TestDevice(name) {
            CPURenderer(cache: DiskCache(folder: cacheFolder), threads: 2, instructionSet: name)
        }
    }

    /// A run for the sake of another Vulkan driver has no need of the rest.
    package static let all = [vulkan] + (getenv("HALATION_VULKAN_ALONE") == nil ? processors : [])

    /// The one for tests that are not about rendering.
    package static let quickest = processors[0]

    private init(_ name: String, open: () throws -> any Renderer) {
        testDescription = name
        opened = Result(catching: open)
    }

    package func renderer() throws -> any Renderer { try opened.get() }

    package func engine(_ settings: EngineSettings = EngineSettings()) throws -> CompositionEngine {
        var settings = settings
        settings.cacheFolder = Self.cacheFolder
        return CompositionEngine(settings, renderer: try renderer())
    }
}

/// Fails every frame once the validation layers have said anything at all.
private final class ValidatedRenderer: Renderer {
    private let vulkan: VulkanRenderer

    init(_ vulkan: VulkanRenderer) {
        self.vulkan = vulkan
    }

    var device: DeviceDescription { vulkan.device }
    var concurrency: Int { vulkan.concurrency }

    func render(_ plan: FramePlan, from sources: [Frame]) throws -> Rendering {
        let rendering = try vulkan.render(plan, from: sources)
        if let complaint = vulkan.validationMessages.first {
            throw HalationError(.deviceFailed, complaint)
        }
        return rendering
    }
}
