// swift-tools-version: 6.2
import PackageDescription

/// A module in `Sources/`. Target names are unique across a package graph, hence the prefix.
func module(_ name: String, uses dependencies: [String], plugins: [Target.PluginUsage] = []) -> Target {
    .target(
        name: "Halation\(name)", dependencies: targets(dependencies), path: "Sources/\(name)",
        plugins: plugins)
}

/// A C library, behind the shim in `Sources/System/`.
func system(_ name: String, pkgConfig: String? = nil) -> Target {
    .systemLibrary(name: "CHalation\(name)", path: "Sources/System/C\(name)", pkgConfig: pkgConfig)
}

/// The targets of the given modules. A name such as `C/Vulkan` means a C library.
func targets(_ names: [String]) -> [Target.Dependency] {
    names.map { .target(name: $0.hasPrefix("C/") ? "CHalation\($0.dropFirst(2))" : "Halation\($0)") }
}

let package = Package(
    name: "Halation",
    products: [],
    targets: [
        system("POSIX"),
        system("XXHash"),
        system("JSON"),
        system("Glslang"),
        system("SPIRV"),
        system("Vulkan"),
        system("Libav", pkgConfig: "libavformat"),

        .executableTarget(name: "HalationEmbedTool", path: "Sources/Embedding/Tool"),
        .plugin(
            name: "HalationEmbedShaders", capability: .buildTool(),
            dependencies: ["HalationEmbedTool"], path: "Sources/Embedding/Plugin"),

        module("Core", uses: ["C/POSIX"]),
        module("Cache", uses: ["Core", "C/POSIX", "C/XXHash"]),
        module("Timeline", uses: ["Core", "C/JSON"]),
        module("Effects", uses: ["Core", "Cache", "C/Glslang"], plugins: ["HalationEmbedShaders"]),
        module("Vulkan", uses: ["Core", "Cache", "Effects", "C/Vulkan"]),
        module("Planning", uses: ["Core", "Timeline", "Effects"]),
    ],
    cxxLanguageStandard: .cxx20
)
