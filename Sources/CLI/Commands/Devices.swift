import Halation

extension Command {
    static let devices = Command(
        name: "devices", usage: "",
        summary: "List what can run effects and encode, and why anything cannot.",
        groups: [OptionGroup("Options", .json)], examples: []
    ) { arguments, console in
        guard arguments.operands.isEmpty else {
            throw HalationError(.usage, "devices takes no file")
        }
        let engine = try arguments.engine()
        var (devices, fault) = ([VulkanDeviceInfo](), String?.none)
        do {
            devices = try await engine.vulkanDevices()
        } catch let error as HalationError {
            fault = error.message
        }
        let encoders = VideoCodec.allCases.map { (codec: $0.name, name: $0.softwareEncoder) }
        guard !arguments.has(.json) else {
            let facts = JSON([
                "vulkan": devices.map(\.facts), "vulkanFault": fault?.json ?? .null,
                "encoders": encoders.map {
                    JSON(["kind": "software", "codec": $0.codec, "name": $0.name?.json ?? .null])
                },
            ])
            return console.print(facts.text())
        }
        let absent = [
            "vulkan",
            "none: \(fault ?? "no driver offers a device"). Install your GPU's Vulkan driver.",
        ]
        console.print(
            "Devices:\n" + Table(devices.isEmpty ? [absent] : devices.map(\.row), indent: 2).text)
        let rows = encoders.map {
            [$0.codec, $0.name ?? "none: this build of libavcodec lacks one"]
        }
        console.print("\nSoftware encoders:\n" + Table(rows, indent: 2).text)
    }
}

extension VulkanDeviceInfo {
    fileprivate var row: [String] {
        let state =
            fault.map { "unusable: \($0)" }
            ?? "\(isSoftware ? "software" : "hardware"), up to \(largestSide) pixels a side"
        return ["vulkan:\(index)", "\(name): \(state)"]
    }

    fileprivate var facts: JSON {
        JSON([
            "index": index, "name": name, "software": isSoftware, "largestSide": largestSide,
            "fault": fault?.json ?? .null,
        ])
    }
}
