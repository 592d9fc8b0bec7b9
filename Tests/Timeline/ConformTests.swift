import HalationTestbed

/// Edits that name their media by timecode, by picture numbers, or by paths of another machine.
struct ConformTests {
    private let workspace: Workspace
    private let otio = OTIO(rate: 25)

    init() throws {
        workspace = try Workspace()
    }

    /// Two seconds whose frames show their numbers from `first`, and start at a timecode.
    private func makeClip(_ name: String, rate: Rational = 25, timecode: String, first: Int) throws
    {
        try workspace.makeClip("plain.mov", rate: rate, seconds: 2, first: first)
        try workspace.ffmpeg("-i plain.mov -c copy -timecode \(timecode) \(name)")
    }

    /// Pictures that show their own numbers.
    private func makePictures(from first: Int) throws {
        try workspace.makeClip("plain.mov", rate: 25, seconds: 1, first: first)
        try workspace.ffmpeg("-i plain.mov -start_number \(first) s.%04d.png")
    }

    private func rendered(_ arguments: String) throws -> [Int] {
        let run = try workspace.halation("render \(arguments) --strict -y -o out.y4m")
        try #require(run.status == 0, "\(run.errors)")
        return try workspace.frameNumbers("out.y4m")
    }

    @Test(
        "An EDL plays the frames that its timecodes name", OTIO.judged,
        arguments: [
            (25, "25", ":"), (Rational(24_000, 1_001), "24", ":"),
            (Rational(30_000, 1_001), "29.97002997002997", ";"),
        ] as [(Rational, String, String)])
    func fromEDL(rate: Rational, typed: String, sign: String) throws {
        try makeClip("A001.mov", rate: rate, timecode: "10:20:30\(sign)00", first: 100)
        try makeClip("gulls.mov", rate: rate, timecode: "23:59:59\(sign)00", first: 300)
        try workspace.write(
            "cut.edl",
            """
            TITLE: Cut
            001  A001 V C 10:20:30#05 10:20:30#08 01:00:00#00 01:00:00#03
            002  B002 V C 00:00:00#02 00:00:00#04 01:00:00#04 01:00:00#06
            * FROM CLIP NAME: gulls.mov
            003  AX   V C 10:20:31#00 10:20:31#02 01:00:00#06 01:00:00#08
            * FROM CLIP: /Volumes/Gone/A001.mov
            """.replacing("#", with: sign))
        // The error's own command brings it in.
        let advice = try workspace.halation("render cut.edl -o out.y4m").errors
        let command = try #require(advice.firstMatch(of: /`(otioconvert .*rate=)25`/)).1
        try workspace.run(["sh", "-c", "'\(OTIO.programs.path)'/\(command)\(typed)"])
        let second = rate.rounded
        let expected = [105, 106, 107, 0, 302 + second, 303 + second, 100 + second, 101 + second]
        #expect(try rendered("cut.otio") == expected)
        #expect(try workspace.halation("convert cut.otio cut.json --strict").status == 0)
        #expect(try rendered("cut.json") == expected)
    }

    @Test("The EDL adapter writes each source's own timecodes, and reads them back", OTIO.judged)
    func toEDL() throws {
        try makeClip("a.mov", timecode: "10:00:00:00", first: 100)
        try workspace.write(
            "film.json",
            """
            { "clips": [{ "source": "a.mov", "in": 1, "out": 1.08 },
                        { "source": "a.mov", "in": 0.2, "out": 0.28 }] }
            """
        )
        try workspace.halation("convert film.json film.otio")
        let events = try OTIO.judge(
            "film.otio", in: workspace,
            """
            text = o.adapters.write_to_string(t, 'cmx_3600', rate=25)
            for line in text.splitlines(): print(*line.split()[4:6] if line[:1] == '0' else '')
            back = o.adapters.read_from_string(text, 'cmx_3600', rate=25)
            o.adapters.write_to_file(back, 'back.otio')
            """)
        #expect(events == ["10:00:01:00 10:00:01:02", "10:00:00:05 10:00:00:07"])
        #expect(try rendered("film.otio") == [125, 126, 105, 106])
        #expect(try rendered("back.otio") == [125, 126, 105, 106])
    }

    @Test("Times that cannot be timecodes count from 0, and those that fit neither are an error")
    func otherTimes() throws {
        try makeClip("a.mov", timecode: "01:00:00:00", first: 100)
        try workspace.write("edit.otio", otio.clip("a.mov", 3..<5))
        #expect(try rendered("edit.otio") == [103, 104])
        try workspace.write("edit.otio", otio.clip("a.mov", 180_000..<180_005))
        #expect(
            try workspace.halation("probe edit.otio").errors.contains(
                "starts at 02:00:00:00, and a.mov runs from 01:00:00:00 to 01:00:02:00"))
    }

    @Test("A project keeps an edit's frames, and names an EDL")
    func project() throws {
        try makeClip("a.mov", timecode: "01:00:00:00", first: 100)
        try workspace.write("edit.otio", otio.clip("a.mov", 90_003..<90_005))
        try workspace.write("cut.edl", "TITLE: Cut")
        let runs = try [
            "project new Cut", "project import Cut edit.otio", "render --project Cut -o out.y4m",
            "project import Cut cut.edl",
        ].map { try workspace.halation($0, environment: ["XDG_DATA_HOME": workspace["data"].path]) }
        #expect(try workspace.frameNumbers("out.y4m") == [103, 104])
        #expect((runs[3].output + runs[3].errors).contains("otioconvert"))
    }

    @Test("The tracks of an EDL keep their distances on the record tape")
    func recordTimes() throws {
        let timeline = try Timeline(
            otio: otio.timeline([
                otio.track([otio.clip("a.mov", 0..<50)], -90_010 ..< -89_960),
                otio.track([otio.clip("b.wav", 0..<25)], kind: "Audio", -90_000 ..< -89_975),
            ]))
        #expect(timeline.clips.map(\.duration) == [0.4, 2])
        #expect(timeline.layers.map { [$0.at, $0.duration] } == [[0, 1]])
    }

    @Test("A slug is black, and an EDL's grade is named as lost")
    func slugAndGrade() throws {
        let timeline = try Timeline(
            otio: otio.track([
                otio.clip(0..<5, reference: "GeneratorReference.1", #""generator_kind": "Slug""#),
                otio.clip("a.mov", 0..<5, #""metadata": { "cdl": { "asc_sat": 0.5 } }"#),
            ]))
        #expect(timeline.clips[0].color == .black)
        #expect(timeline.warnings.map(\.place) == ["children[1].metadata.cdl"])
    }

    @Test("A sequence starts at its `start_frame`, whatever lies before that", OTIO.judged)
    func sequences() throws {
        try makePictures(from: 93)
        try workspace.write(
            "film.json",
            """
            { "output": { "fps": 25 },
              "clips": [{ "source": "s.%04d.png", "in": 0.4, "out": 0.52 }] }
            """
        )
        try workspace.halation("convert film.json film.otio")
        let names = try OTIO.judge(
            "film.otio", in: workspace,
            """
            c = t.find_clips()[0]; r = c.media_reference
            index = r.frame_for_time(c.source_range.start_time) - r.start_frame
            print(r.target_url_for_image_number(index))
            """)
        #expect(names == [workspace["s.0103.png"].absoluteString])
        try makePictures(from: 80)
        #expect(try rendered("film.otio") == [103, 104, 105])
        #expect(try rendered("film.otio --fps 50") == [103, 103, 104, 104, 105, 105])
        for number in 80...103 {
            try FileManager.default.removeItem(
                at: workspace["s.0\(number < 100 ? "0" : "")\(number).png"])
        }
        #expect(try workspace.halation("probe film.otio").errors.contains("starts at picture 103"))
    }

    @Test("A clip on a track for each of its channels sounds once", arguments: 1...12)
    func channelTracks(seed: Int) throws {
        var random = SeededGenerator(seed: seed)
        let spans = (0..<3).map { _ in random.pick([0..<20, 0..<20, 0..<8, 5..<15, 12..<20]) }
        let sounds = spans.map { span in
            let (start, end) = (Double(span.lowerBound), Double(span.upperBound))
            return otio.track(
                [otio.gap(start), otio.clip("a.mov", 50 + start..<50 + end)], kind: "Audio")
        }
        let timeline = try Timeline(
            otio: otio.timeline([otio.track([otio.clip("a.mov", 50..<70)])] + sounds))
        let heard = (timeline.clips + timeline.layers).filter(\.audio)
        #expect(heard.allSatisfy { $0.in - $0.at == 2 })
        let frames = heard.flatMap {
            ($0.at * 25).rounded..<(($0.at + ($0.duration ?? 0)) * 25).rounded
        }
        #expect(frames.sorted() == Set(spans.joined()).sorted())
    }

    @Test("One file never stands in for two sources")
    func collision() throws {
        let clips = [
            "file:///Volumes/CardA/C1.MP4", "/Volumes/CardA/C1.MP4", "/Volumes/CardB/C1.MP4",
        ]
        let text = otio.track(clips.map { otio.clip($0, 0..<5) })
        try workspace.write("C1.MP4", "")
        let error = try failure { try Timeline(otio: text, folder: workspace.folder) }
        #expect(error.place == "children[2].media_reference")
        #expect(error.message.contains(#"as in "CardB/C1.MP4""#))
        try workspace.write("CardB/C1.MP4", "")
        #expect(
            try Timeline(otio: text, folder: workspace.folder).clips.map(\.source?.path)
                == ["C1.MP4", "C1.MP4", "CardB/C1.MP4"].map { workspace[$0].path })
    }

    @Test(
        "Another editor's timeline is named, with the command that converts it",
        arguments: [
            ("cut.EDL", "TITLE: Cut", "an EDL"), ("cut.fcpxml", "<fcpxml/>", "FCPXML"),
            ("cut.xml", #"<?xml version="1.0"?><!DOCTYPE xmeml><xmeml/>"#, "Final Cut Pro 7 XML"),
            ("cut.aaf", "", "an AAF file"), ("cut.mlt", "<mlt/>", "an MLT project"),
        ])
    func foreign(name: String, text: String, kind: String) throws {
        try workspace.write(name, text)
        for command in ["render \(name) -o out.mp4", "convert \(name) out.json", "probe \(name)"] {
            let run = try workspace.halation(command)
            #expect(run.status == 2 && run.errors.contains(kind))
            #expect(run.errors.contains("otioconvert -i '\(name)' -o 'cut.otio'"))
        }
    }
}
