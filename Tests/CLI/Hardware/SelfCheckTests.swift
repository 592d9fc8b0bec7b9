import HalationTestbed

struct SelfCheckTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
        try workspace.makeClip("in.mp4", seconds: 0.3)
    }

    @Test(
        "A driver that spoils pictures or crashes is passed over, with its fault",
        arguments: [
            ("nochroma", "came out as another picture", "differ from software's"),
            ("blank", "came out as another picture", "differ from software's"),
            ("crash", "crashed in a trial", "crashed in a trial"),
            ("crashopen", "crashed in a trial", "crashed in a trial"),
        ])
    func faults(quirk: String, encoding: String, decoding: String) throws {
        let outcome = try workspace.render("in.mp4 -o out.mp4", quirks: "decode \(quirk)")
        try #require(outcome.status == 0, "\(outcome.errors)")
        #expect(try workspace.reported("encoder.kind") == .string("software"))
        #expect(try workspace.reported("decoders") == ["software"].json)
        let warnings = try workspace.fallbacks()
        try #require(warnings.count == 2)
        #expect(warnings[0].contains("encoding in software") && warnings[0].contains(encoding))
        #expect(warnings[1].contains("decoding it in software") && warnings[1].contains(decoding))
        #expect(try workspace.frameNumbers("out.mp4") == Array(0..<9))
    }

    @Test("A verdict serves later exports and other clips of its kind, until the device changes")
    func remembered() throws {
        try workspace.makeClip("next.mp4", seconds: 0.3, first: 9)
        func downloads(_ clip: String, quirks: String) throws -> Int? {
            try workspace.render("\(clip) -y -o out.y4m", quirks: quirks)
            return try workspace.takeTally()["get"]
        }
        #expect(try downloads("in.mp4", quirks: "decode") == 9 + 4)
        #expect(try downloads("next.mp4", quirks: "decode") == 9)
        #expect(try downloads("in.mp4", quirks: "decode nochroma") == 4)
        #expect(try downloads("next.mp4", quirks: "decode nochroma") == nil)
        #expect(try workspace.fallbacks().count == 1)
        #expect(try workspace.frameNumbers("out.y4m") == Array(9..<18))
    }

    @Test("An encoder's verdict is for its settings")
    func encoderSettings() throws {
        for (number, crf) in [20, 20, 25].enumerated() {
            // Each film is new to the cache, and so is encoded.
            try workspace.render(
                "in.mp4 --effect brightness:amount=1.\(number) --crf \(crf) -y -o out.mp4",
                quirks: "")
        }
        let qualities = try workspace.requests().compactMap { $0.split(separator: "qp=").last }
        #expect(qualities == ["20", "20", "20", "25", "25"])
    }

    @Test("Video hardware on the GPU that renders comes first")
    func order() {
        func order(renderingOn node: UInt64, isNVIDIA: Bool, isNamed: Bool = false) -> [String] {
            let gpu = GPUIdentity(
                index: 0, uuid: [7], renderNode: node, isNVIDIA: isNVIDIA, importsDMABuf: true,
                exportsMemory: true)
            let addresses = VideoDevices.ordered(
                nodes: [("first", 128), ("second", 129)], isNamed: isNamed, hasCUDA: true,
                renderingOn: gpu)
            #expect(addresses.contains(.cuda(uuid: [7])))
            return addresses.map(\.description)
        }
        #expect(order(renderingOn: 128, isNVIDIA: false) == ["first", "second", "CUDA"])
        #expect(order(renderingOn: 129, isNVIDIA: false) == ["second", "first", "CUDA"])
        #expect(order(renderingOn: 130, isNVIDIA: true) == ["CUDA", "first", "second"])
        #expect(order(renderingOn: 130, isNVIDIA: true, isNamed: true).last == "CUDA")
    }
}
