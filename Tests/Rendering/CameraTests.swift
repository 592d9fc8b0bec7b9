import HalationTestbed

/// Cameras' log, and the stills that keep its light.
struct CameraTests {
    let workspace: Workspace
    private static let python = Workspace.project.appending(path: ".build/colour/bin/python")

    init() throws {
        workspace = try Workspace()
    }

    /// Writes a row of pixels in 16-bit RGB.
    private func write(_ signals: [Double]) throws {
        let bytes = signals.flatMap {
            withUnsafeBytes(of: UInt16($0 * 65_535).bigEndian, Array.init)
        }
        try workspace.write(
            "in.ppm", bytes: Array("P6 \(signals.count / 3) 1 65535\n".utf8) + bytes)
    }

    /// The light of each pixel in the first of an EXR's two rows, in red, green and blue.
    private func light(_ name: String) throws -> [Double] {
        let planes = try workspace.pixels(name, as: "gbrpf32le").withUnsafeBytes { bytes in
            stride(from: 0, to: bytes.count, by: 4).map {
                Double(bytes.loadUnaligned(fromByteOffset: $0, as: Float.self))
            }
        }
        let count = planes.count / 3
        return (0..<count / 2).flatMap { pixel in [2, 0, 1].map { planes[$0 * count + pixel] } }
    }

    @Test(
        "Each curve and gamut gives the light that colour-science does",
        .enabled(
            if: python.exists, "colour-science is not in .build/colour. `make test` installs it."))
    func likeColourScience() throws {
        let signals = [
            0.14, 0.14, 0.14, 0.25, 0.25, 0.25, 0.42, 0.42, 0.42, 0.42, 0.38, 0.33, 0.3, 0.35, 0.4,
            0.36, 0.42, 0.35,
        ]
        try write(signals)
        let script = Workspace.project.appending(path: "Tests/Rendering/camera_light.py").path
        let lines = try workspace.run([Self.python.path, script] + signals.map { "\($0)" }).output
            .split(separator: "\n").map { String($0).words }
        #expect(lines.map { $0[0] } == Camera.allCases.map(\.name))
        for line in lines {
            let run = try workspace.halation(
                "frame in.ppm --camera \(line[0]) --color pq -y -o out.exr")
            try #require(run.status == 0, "\(run.errors)")
            let (found, expected) = (
                try light("out.exr"), line.dropFirst().compactMap { Double($0) }
            )
            try #require(found.count == expected.count)
            for (own, theirs) in zip(found, expected) {
                #expect(abs(own - theirs) < 0.01 * abs(theirs) + 0.001, "\(line[0])")
            }
        }
    }

    @Test("Log goes to SDR through the tone curve, and to HDR with its highlights")
    func highlights() throws {
        // In S-Log3 these are 18% grey, a card of 90% and twice that.
        try write(
            [420.0, 597.9, 676.0].flatMap { Array(repeating: $0 / 1_023, count: 3) } + [1, 1, 1])
        for color in ["sdr", "hlg"] {
            try workspace.halation("frame in.ppm --camera slog3 --color \(color) -o \(color).exr")
        }
        let (sdr, hdr) = (try light("sdr.exr"), try light("hlg.exr"))
        #expect(abs(sdr[0] - pow(0.18, 1.2)) < 0.002 && abs(hdr[0] - sdr[0]) < 0.002)
        #expect(sdr[3] < sdr[6] && sdr[6] < 0.95 && abs(sdr[9] - 1) < 0.01)
        #expect(abs(hdr[3] - pow(0.9, 1.2)) < 0.01 && abs(hdr[6] - pow(1.8, 1.2)) < 0.1)
        #expect(abs(hdr[9] - 1_000 / 203) < 0.05)
    }

    @Test("A camera is not set for a clip that is tagged as HDR")
    func taggedAsHDR() throws {
        try workspace.makeClip("log.mp4", seconds: 0.1)
        try workspace.makeClip(
            "phone.mp4", seconds: 0.1, options: "-vf setparams=color_trc=arib-std-b67")
        let run = try workspace.halation("render log.mp4 phone.mp4 --camera vlog --print-timeline")
        #expect(try Timeline(json: run.output).clips.map(\.sourceColor.camera) == [.vlog, nil])
    }

    @Test("A still is what its name says", arguments: [("jpg", "mjpeg"), ("webp", "webp")])
    func stills(suffix: String, codec: String) throws {
        try workspace.write(
            "film.json", ##"{"output": {"size": "33x17"}, "clips": [{"color": "#c86432"}]}"##)
        try workspace.halation("frame film.json -o out.\(suffix)")
        #expect(try workspace.facts("out.\(suffix)")["codec_name"] == codec)
        let pixel = try workspace.pixels("out.\(suffix)", as: "rgb24").prefix(3).map(Int.init)
        #expect(zip(pixel, [200, 100, 50]).allSatisfy { abs($0 - $1) <= 3 })
    }

    @Test("A deep PNG keeps PQ's codes, and says that it has them")
    func deepPNG() throws {
        try workspace.write(
            "film.json",
            #"{"output": {"size": "8x8", "color": "pq"}, "clips": [{"color": "white"}]}"#)
        try workspace.halation("frame film.json --format png16 -o out.png")
        // ITU-R BT.2408 has SDR white at 58% of PQ.
        let bytes = try workspace.pixels("out.png", as: "rgb48be").map(Double.init)
        #expect(abs((bytes[0] * 256 + bytes[1]) / 65_535 - 0.580_69) < 0.000_5)
        #expect(try workspace.halation("probe out.png").output.contains("pq"))
    }
}
