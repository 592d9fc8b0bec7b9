import HalationTestbed

struct SourceShapeTests {
    let workspace: Workspace

    init() throws {
        workspace = try Workspace()
    }

    /// For each EXIF orientation, a, b, c and d of the display matrix that means the same, and the
    /// order in which the stored picture's quarters are then read.
    private static let turns: [(matrix: [Int32], quarters: [Int])] = [
        ([1, 0, 0, 1], [0, 1, 2, 3]), ([-1, 0, 0, 1], [1, 0, 3, 2]),
        ([-1, 0, 0, -1], [3, 2, 1, 0]), ([1, 0, 0, -1], [2, 3, 0, 1]),
        ([0, 1, 1, 0], [0, 2, 1, 3]), ([0, 1, -1, 0], [2, 0, 3, 1]),
        ([0, -1, -1, 0], [3, 1, 2, 0]), ([0, -1, 1, 0], [1, 3, 0, 2]),
    ]

    @Test("Each orientation is applied once, from a display matrix or from EXIF", arguments: 1...8)
    func orientation(number: Int) async throws {
        try workspace.ffmpeg(
            "-f lavfi -i color=s=64x32:d=0.08,format=yuv420p,geq='40+50*gte(X,32)+100*gte(Y,16)':128:128",
            "-crf 4 in.mp4 -frames:v 1 -q:v 1 in.jpg")
        let turn = Self.turns[number - 1]
        var movie = try workspace.bytes("in.mp4")
        let matrix = try #require(movie.firstRange(of: "tkhd".utf8)).upperBound + 40
        for (offset, value) in zip([0, 4, 12, 16], turn.matrix) {
            withUnsafeBytes(of: (value << 16).bigEndian) {
                movie.replaceSubrange(matrix + offset..<matrix + offset + 4, with: $0)
            }
        }
        try workspace.write("turned.mp4", bytes: movie)
        var photo = try workspace.bytes("in.jpg")
        let header: [UInt8] = [0xFF, 0xE1, 0, 34] + Array("Exif\0\0MM".utf8) + [0, 42, 0, 0, 0, 8]
        let entry: [UInt8] = [0, 1, 1, 0x12, 0, 3, 0, 0, 0, 1, 0, UInt8(number), 0, 0, 0, 0, 0, 0]
        photo.insert(contentsOf: header + entry, at: 2)
        try workspace.write("turned.jpg", bytes: photo)

        for name in ["turned.mp4", "turned.jpg"] {
            let output = "\(name).mov"
            try await workspace.export(
                Timeline(clips: [Clip(source: workspace[name], out: 0.04)]), to: output)
            let facts = try workspace.facts(output)
            #expect(facts["width"] == (number > 4 ? "32" : "64"))
            #expect(facts["rotation"] == nil)
            let luma = try workspace.pixels(output, as: "yuv444p", filter: "scale=2:2:flags=area")
            #expect(distance(Array(luma.prefix(4)), turn.quarters.map { 40 + 50 * $0 }) <= 3)
        }
    }

    @Test("Pixels that are not square come out square", arguments: ["in.mp4", "in.mkv", "in.ts"])
    func anamorphic(name: String) async throws {
        try workspace.ffmpeg(
            "-f lavfi -i color=s=108x64:d=0.2,drawbox=26:16:54:32:white:fill,setsar=32/27",
            "-c:v libx264 -crf 4 \(name)")
        try await workspace.join(name)
        let facts = try workspace.facts("out.y4m")
        #expect([facts["width"], facts["height"]] == ["128", "64"])
        #expect(facts["sample_aspect_ratio"] == "1:1")
        let row = try workspace.pixels("out.y4m", as: "gray")[32 * 128..<33 * 128]
        #expect(row.count { $0 > 128 } == 64)
    }

    @Test(
        "An odd size loses its last lines, and gains no border",
        arguments: [Size(65, 49), Size(64, 3), Size(1, 1)])
    func oddSize(size: Size) async throws {
        try workspace.ffmpeg(
            "-f lavfi -i color=white:d=0.04,scale=\(size),setsar=1,format=yuv420p,lutyuv=235:128:128",
            "-c:v ffv1 in.mkv")
        try await workspace.join("in.mkv")
        let area = max(size.width / 2, 1) * max(size.height / 2, 1) * 4
        let expected = Array(repeating: 235, count: area) + Array(repeating: 128, count: area / 2)
        #expect(distance(try workspace.pixels("out.y4m", as: "yuv420p"), expected) <= 1)
    }

    @Test("Columns that a stream crops at the left are left out", arguments: TestDevice.all)
    func croppedAtLeft(device: TestDevice) async throws {
        try workspace.ffmpeg(
            "-f lavfi -i color=s=128x32:d=0.04,format=yuv420p,geq=40+X:128:128 -c:v libx264 -qp 0",
            "-colorspace bt709 -bsf:v h264_metadata=crop_left=6 in.h264")
        let clip = Clip(source: workspace["in.h264"], effects: [Effect("invert")])
        try await workspace.export(Timeline(clips: [clip]), to: "out.y4m", on: device)
        let row = (6..<128).map { 16 + 235 - (40 + $0) }
        let luma = try workspace.pixels("out.y4m", as: "yuv420p").dropLast(122 * 16)
        #expect(distance(Array(luma), Array(repeatElement(row, count: 32).joined())) <= 1)
    }

    @Test("A stream whose size and format change keeps its frames, each fitted to the film")
    func changes() async throws {
        let forms = ["scale=64:64", "scale=128:128,format=yuv444p10le", "scale=32:32,format=gray"]
        var stream: [UInt8] = []
        for (index, form) in forms.enumerated() {
            try workspace.makeClip(
                "part.ts", seconds: 0.5, first: index * 15,
                options:
                    "-vf \(form) \(Workspace.longGOP) -output_ts_offset \(Double(index) / 2 + 1)")
            stream += try workspace.bytes("part.ts")
        }
        try workspace.write("in.ts", bytes: stream)
        try await workspace.join("in.ts")
        #expect(try workspace.facts("out.y4m")["width"] == "64")
        #expect(try workspace.frameNumbers("out.y4m") == Array(0..<45))
    }

    @Test("A change of the pixels' shape in mid-stream is followed")
    func changingAspect() async throws {
        var stream: [UInt8] = []
        for (index, form) in ["s=64x32,setsar=1", "s=32x32,setsar=2"].enumerated() {
            try workspace.ffmpeg(
                "-f lavfi -i color=white:d=0.2:\(form) -c:v libx264 -bf 0",
                "-output_ts_offset \(Double(index) / 5 + 1) part.ts")
            stream += try workspace.bytes("part.ts")
        }
        try workspace.write("in.ts", bytes: stream)
        try await workspace.join("in.ts")
        let luma = try workspace.pixels("out.y4m", as: "gray")
        #expect(distance(luma, Array(repeating: 255, count: 64 * 32 * 10)) <= 2)
    }
}
