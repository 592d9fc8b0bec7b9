import Halation
import HalationJSON

extension Command {
    static let devices = Command(
        name: "devices", usage: "",
        summary: "List what can run effects and encode, and why anything cannot.",
        groups: [OptionGroup("Options", .check, .json, .vaapiDevice, .cacheDir)],
        examples: ["", "--check"]
    ) { arguments, console in
        guard arguments.operands.isEmpty else {
            throw HalationError(.usage, "devices takes no file")
        }
        let engine = try arguments.engine()
        guard !arguments.has(.check) else {
            return try await engine.checkDevices().show(on: console, asJSON: arguments.has(.json))
        }
        var (devices, fault) = ([VulkanDeviceInfo](), String?.none)
        do {
            devices = try await engine.vulkanDevices()
        } catch let error as HalationError {
            fault = error.message
        }
        let hardware = try await engine.videoHardware()
        let encoders = VideoCodec.allCases.map { (codec: $0.name, name: $0.softwareEncoder) }
        guard !arguments.has(.json) else {
            let facts = JSON([
                "vulkan": devices.map(\.facts), "vulkanFault": fault?.json ?? .null,
                "vaapi": hardware.nodes.map(\.facts),
                "vaapiFault": hardware.vaapiFault?.json ?? .null,
                "nvencFault": hardware.nvencFault?.json ?? .null,
                "nvdec": hardware.nvdecCodecs,
                "encoders": hardware.encoderFacts
                    + encoders.map {
                        JSON([
                            "kind": "software", "codec": $0.codec, "name": $0.name?.json ?? .null,
                        ])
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
        console.print("\nVideo hardware:\n" + Table(hardware.rows, indent: 2).text)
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

extension VideoHardware {
    fileprivate var rows: [[String]] {
        let absent = vaapiFault.map { [["vaapi", "none: \($0)"]] } ?? []
        let nvenc =
            nvencFault.map { "none: \($0)" } ?? nvencEncoders.map(\.name).listed(with: "and")
        let nvdec = nvdecCodecs.isEmpty ? [] : [["nvdec", nvdecCodecs.listed(with: "and")]]
        return absent + nodes.flatMap(\.rows) + nvdec + [["nvenc", nvenc]]
    }

    fileprivate var encoderFacts: [JSON] {
        let vaapi = nodes.flatMap { node in
            node.encoders.map {
                JSON(["kind": "vaapi", "codec": $0.codec.name, "name": $0.name, "node": node.path])
            }
        }
        return vaapi
            + nvencEncoders.map {
                JSON(["kind": "other", "codec": $0.codec.name, "name": $0.name])
            }
    }
}

extension RenderNodeInfo {
    fileprivate var rows: [[String]] {
        let state = [driver, fault.map { "cannot encode: \($0)" }].compactMap(\.self)
        let decoding = decoders.isEmpty ? "nothing" : decoders.map(\.name).listed(with: "and")
        let details = encoders.map(\.summary) + (driver == nil ? [] : ["decodes \(decoding)"])
        return [["vaapi", "\(path): " + state.joined(separator: ": ")]] + details.map { ["", $0] }
    }

    fileprivate var facts: JSON {
        JSON([
            "node": path, "driver": driver?.json ?? .null, "fault": fault?.json ?? .null,
            "encoders": encoders.map(\.facts), "decoders": decoders.map(\.name),
        ])
    }
}

extension RenderNodeInfo.Encoder {
    fileprivate var summary: String {
        let sizes = largest.map { "\(smallest.map { "\($0)" } ?? "up") to \($0)" }
        let parts = [
            depths.map(\.description).listed(with: "and") + " bits", sizes,
            rateControls.joined(separator: " "), isLowPowerOnly ? "low power only" : nil,
        ]
        return "encodes \(codec): " + parts.compactMap(\.self).joined(separator: ", ")
    }

    fileprivate var facts: JSON {
        JSON([
            "codec": codec.name, "name": name, "depths": depths,
            "smallest": smallest?.description.json ?? .null,
            "largest": largest?.description.json ?? .null,
            "rateControls": rateControls, "lowPowerOnly": isLowPowerOnly,
        ])
    }
}
