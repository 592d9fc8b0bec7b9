// swift-tools-version: 6.2
import PackageDescription

/// A module in `Sources/`. Target names are unique across a package graph, hence the prefix.
func module(
    _ name: String, uses dependencies: [String], plugins: [Target.PluginUsage] = []
) -> Target {
    .target(
        name: targetName(name), dependencies: targets(dependencies), path: "Sources/\(name)",
        plugins: plugins)
}

/// A C library, behind the shim in `Sources/System/`.
func system(_ name: String, pkgConfig: String? = nil) -> Target {
    .systemLibrary(name: "CHalation\(name)", path: "Sources/System/C\(name)", pkgConfig: pkgConfig)
}

/// The targets of the given modules. A name such as `C/Vulkan` means a C library.
func targets(_ names: [String]) -> [Target.Dependency] {
    names.map { .target(name: $0.hasPrefix("C/") ? "CHalation\($0.dropFirst(2))" : targetName($0)) }
}

/// The engine is the module that clients import, so it has the package's own name.
func targetName(_ module: String) -> String {
    module == "Engine" ? "Halation" : "Halation\(module)"
}

/// The tests in one folder of `Tests/`.
func tests(_ name: String, excluding others: [String] = []) -> Target {
    .testTarget(
        name: "Halation\(name)Tests", dependencies: targets(["Testbed"]), path: "Tests/\(name)",
        exclude: others)
}

/// The modules whose public types `import Halation` brings.
let exported = ["Core", "Timeline", "Effects", "Planning", "Vulkan", "Media", "Pipeline"]

let tested = [
    "Core", "Cache", "Timeline", "Effects", "Planning", "Media", "Text", "Pipeline",
    "Engine", "CLI",
    "Projects",
]

let package = Package(
    name: "Halation",
    products: [
        .library(name: "Halation", targets: (["Engine"] + exported).map(targetName)),
        .library(name: "HalationProjects", targets: ["HalationProjects"]),
        .executable(name: "halation", targets: ["HalationCLI"]),
        .executable(name: "halation-bench", targets: ["HalationPeerBenchmark"]),
        .executable(name: "halation-gpu-bench", targets: ["HalationGPUBenchmark"]),
    ],
    targets: [
        system("POSIX"),
        system("XXHash"),
        system("JSON"),
        system("Glslang", pkgConfig: "glslang"),
        system("SPIRV"),
        system("Vulkan"),
        system("ASS", pkgConfig: "harfbuzz"),
        system("Vips"),
        system("VA"),
        system("CUDA"),
        system("Libav", pkgConfig: "libavformat"),
        system("JPEG"),
        system("SQLite"),
        system("CivetWeb"),
        system("CSV"),
        system("VidStab"),

        .executableTarget(name: "HalationEmbedTool", path: "Sources/Embedding/Tool"),
        .plugin(
            name: "HalationEmbedFiles", capability: .buildTool(),
            dependencies: ["HalationEmbedTool"], path: "Sources/Embedding/Plugin"),

        module("Core", uses: ["C/POSIX"]),
        module("Cache", uses: ["Core", "C/POSIX", "C/XXHash"]),
        module("JSON", uses: ["Core", "C/JSON"]),
        module("Timeline", uses: ["Core", "JSON"]),
        module("Effects", uses: ["Core", "Cache"], plugins: ["HalationEmbedFiles"]),
        module("Passes", uses: ["Core", "Cache", "Effects", "C/Glslang", "C/SPIRV"]),
        module("Vulkan", uses: ["Core", "Cache", "Passes", "C/Vulkan"]),
        .target(
            name: "HalationKernels", path: "Sources/CPU/Kernels",
            cxxSettings: [.define("ASMJIT_STATIC")], linkerSettings: [.linkedLibrary("asmjit")]),
        .target(
            name: "HalationCPU",
            dependencies: targets(["Core", "Cache", "Passes", "Kernels", "C/SPIRV"]),
            path: "Sources/CPU/Renderer"),
        module("Planning", uses: ["Core", "Cache", "Timeline", "Passes"]),
        module(
            "Media", uses: ["Core", "C/Libav", "C/VA", "C/CUDA", "C/JPEG", "C/Vips", "C/VidStab"]),
        module("Text", uses: ["Core", "Media", "C/ASS"]),
        module("Sound", uses: ["Core", "Planning", "Media"]),
        module("Pipeline", uses: ["Planning", "Media", "Text", "Sound", "Vulkan", "CPU"]),
        module("Engine", uses: exported + ["Cache", "JSON", "Passes", "Text", "Sound"]),
        module("Projects", uses: ["Engine", "Cache", "JSON", "Text", "C/POSIX", "C/SQLite"]),
        .target(
            name: "HalationStudio",
            dependencies: targets(["Engine", "Projects", "Cache", "JSON", "Text", "C/CivetWeb"]),
            path: "Sources/Studio", exclude: ["Page", "Sample"], plugins: ["HalationEmbedFiles"]),
        .executableTarget(
            name: "HalationCLI",
            dependencies: targets(
                ["Engine", "Projects", "Studio", "JSON", "Text", "C/POSIX", "C/CSV"]),
            path: "Sources/CLI"),

        .target(
            name: "HalationHarness", dependencies: targets(["Core", "C/POSIX"]),
            path: "Tests/Harness"),
        .target(
            name: "HalationTestbed", dependencies: targets(["Engine", "Projects", "Harness"]),
            path: "Tests/Testbed"),
        .executableTarget(
            name: "HalationPeerBenchmark", dependencies: targets(["Engine", "Harness"]),
            path: "Benchmarks/Peers", exclude: ["studio.py", "Shaders"]),
        .executableTarget(
            name: "HalationGPUBenchmark", dependencies: targets(["Vulkan", "CPU", "Harness"]),
            path: "Benchmarks/GPU", exclude: ["run.sh"]),
        tests("Studio", excluding: ["Scripts"]),
        tests("Rendering", excluding: ["camera_light.py"]),
    ] + tested.map { tests($0) },
    cxxLanguageStandard: .cxx20
)
