import HalationTestbed

@testable import Halation

extension Workspace {
    /// An engine with a cache of its own in the folder.
    func engine(renderer: (any Renderer)? = nil, cacheSize: Int? = nil) throws -> CompositionEngine
    {
        var settings = EngineSettings()
        (settings.cacheFolder, settings.cacheSize) = (self["cache"], cacheSize)
        return CompositionEngine(settings, renderer: try renderer ?? TestDevice.quickest.renderer())
    }

    /// The PSNR of one picture against another that FFmpeg scales to its size.
    func decibels(of first: String, against second: String) throws -> Double {
        let size = try facts(first)
        let scale = "scale=\(size["width"] ?? ""):\(size["height"] ?? ""):flags=bicubic"
        let pairs = try zip(pixels(first, as: "rgb24"), pixels(second, as: "rgb24", filter: scale))
        var (sum, count) = (0, 0)
        for (one, other) in pairs {
            sum += (Int(one) - Int(other)) * (Int(one) - Int(other))
            count += 1
        }
        return 10 * log10(255 * 255 * Double(count) / Double(sum))
    }
}
