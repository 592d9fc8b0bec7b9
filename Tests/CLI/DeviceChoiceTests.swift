import HalationTestbed

struct DeviceChoiceTests {
    let workspace: Workspace

    /// Leaves the Vulkan loader with no driver.
    static let noDriver = ["VK_ICD_FILENAMES": "/nonexistent", "VK_DRIVER_FILES": "/nonexistent"]

    init() throws {
        workspace = try Workspace()
        try workspace.makeClip("in.mp4", seconds: 0.2)
        try workspace.write(
            "rare.glsl", "vec4 color(vec4 p) { return p * float(gl_NumWorkGroups.z); }")
    }

    @Test("With no Vulkan driver, `auto` renders on the CPU and `vulkan` is an error")
    func withoutVulkan() throws {
        let automatic = try workspace.halation(
            "render in.mp4 --effect blur:radius=1 --report - -o out.y4m", environment: Self.noDriver
        )
        #expect(automatic.output.contains(#""kind": "cpu""#))
        #expect(try workspace.frameNumbers("out.y4m") == Array(0..<6))
        let explicit = try workspace.halation(
            "render in.mp4 --device vulkan -o other.y4m", environment: Self.noDriver)
        #expect(explicit.status == 1)
        #expect(explicit.errors.contains("Vulkan"))
    }

    @Test(
        "What the CPU renderer cannot run goes to software Vulkan, and a dry run says so",
        .disabled(if: VulkanDevices.mayHaveHardware, "`auto` would choose this machine's GPU"))
    func standIn() throws {
        for option in ["--dry-run", ""] {
            let outcome = try workspace.halation(
                "render in.mp4 --effect rare.glsl \(option) -o out.y4m")
            #expect(
                outcome.errors.contains("warning: the CPU renderer cannot run a shader that uses"))
            #expect(outcome.errors.contains("llvmpipe"))
        }
        #expect(try workspace.frameNumbers("out.y4m") == Array(0..<6))
    }

    @Test("Nothing stands in for a device that was asked for by name")
    func explicitCPU() throws {
        let outcome = try workspace.halation(
            "render in.mp4 --effect rare.glsl --device cpu -o out.y4m")
        #expect(outcome.status == 1)
        #expect(outcome.errors.contains("Use --device auto or vulkan."))
    }
}
