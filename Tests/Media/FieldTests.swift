import HalationTestbed

/// Interlaced video, wherever that is said, and crops that only a container has.
struct FieldTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    private static let motion = "-f lavfi -i testsrc2=s=96x64:r=50:d=0.8"

    private func frames(_ name: String, filter: String = "null") throws -> [ArraySlice<UInt8>] {
        let (bytes, length) = (
            try workspace.pixels(name, as: "yuv420p", filter: filter), 96 * 64 * 3 / 2
        )
        return stride(from: 0, to: bytes.count, by: length).map { bytes[$0...].prefix(length) }
    }

    @Test(
        "A film at the fields' rate shows each as FFmpeg's bwdif makes it, also backwards",
        arguments: [
            ("in.ts", "interlace=tff -c:v libx264 -g 8 -flags +ildct+ilme", "bwdif"),
            (
                "in.mkv", "interlace=bff,setfield=prog -c:v ffvhuff -field_order bb",
                "bwdif=parity=bff"
            ),
            (
                "in.mkv", "interlace=tff,setfield=prog -c:v libx264 -g 8 -field_order tt",
                "bwdif=parity=tff"
            ),
            (
                "in.ts",
                "interlace=tff,separatefields,setsar=1 -c:v libx265 -preset ultrafast "
                    + "-x265-params interlace=tff:keyint=16:scenecut=0:log-level=none",
                "weave=top,bwdif=parity=tff"
            ),
        ])
    func eachField(name: String, coding: String, filter: String) async throws {
        try workspace.ffmpeg(Self.motion, "-vf", coding, "-colorspace bt709", name)
        if let order = coding.words.drop(while: { $0 != "-field_order" }).last {
            // FFmpeg 7 takes that option only for a stream that it copies.
            try workspace.ffmpeg("-i", name, "-c copy -field_order", order, "flagged.mkv")
            try workspace.write(name, bytes: workspace.bytes("flagged.mkv"))
        }
        let expected = try frames(name, filter: filter)
        try #require(expected.count == 40)
        var reversed = Clip(source: workspace[name], in: 0.3, out: 0.4)
        reversed.reverse = true
        let clips = [
            Clip(source: workspace[name]), Clip(source: workspace[name], in: 0.5, out: 0.6),
            reversed,
        ]
        try await workspace.export(
            Timeline(output: Output(fps: 50), clips: clips), to: "fields.y4m")
        let order = Array(0..<40) + Array(25..<30) + (15..<20).reversed()
        #expect(try frames("fields.y4m").map { expected.firstIndex(of: $0) } == order)
        try await workspace.join(name)
        #expect(
            try frames("out.y4m").map { expected.firstIndex(of: $0) } == (0..<20).map { $0 * 2 })
    }

    @Test(
        "A clean aperture and Matroska's crop leave what FFmpeg's crop does",
        arguments: ["mov", "mkv"])
    func containerCrop(container: String) async throws {
        let name = "in.\(container)"
        let room =
            container == "mkv" ? "-write_crc32 0 -vf \(Workspace.asBT709):range=tv" : ""
        try workspace.ffmpeg(
            "-f lavfi -i testsrc2=s=128x96:d=0.12 -c:v libx264 -colorspace bt709", room, name)
        let expected = try frames(name, filter: "crop=96:64:10:20")
        var bytes = try workspace.bytes(name)
        func word(_ value: Int) -> [UInt8] {
            withUnsafeBytes(of: Int32(value).bigEndian, Array.init)
        }
        if container == "mov" {
            var place = try #require(bytes.firstRange(of: "moov".utf8)).lowerBound
            for box in "moov trak mdia minf stbl stsd avc1".words {
                place = try #require(bytes[place...].firstRange(of: box.utf8)).lowerBound
                bytes.replaceSubrange(
                    place - 4..<place, with: word(bytes[place - 4..<place].bigEndian + 40))
            }
            // The centre of what is kept lies 6 to the left of the frame's, and 4 below it.
            let box = word(40) + "clap".utf8 + [96, 1, 64, 1, -6, 1, 4, 1].flatMap(word)
            bytes.insert(contentsOf: box, at: place + 4 + 78)
        } else {
            // The four crops take the place of the colour's elements, with a void for the rest.
            let colour = try #require(bytes.firstRange(of: [0x55, 0xB0])).lowerBound
            let length = 3 + Int(bytes[colour + 2] & 0x7F)
            let crops: [UInt8] = [
                0x54, 0xCC, 0x81, 10, 0x54, 0xBB, 0x81, 20, 0x54, 0xDD, 0x81, 22, 0x54, 0xAA, 0x81,
                12,
            ]
            try #require(length >= 18)
            bytes.replaceSubrange(
                colour..<colour + 18, with: crops + [0xEC, UInt8(0x80 + length - 18)])
        }
        try workspace.write(name, bytes: bytes)
        try await workspace.join(name)
        #expect(try frames("out.y4m") == expected)
    }
}
