import FoundationEssentials
import Halation
import HalationJSON

extension Command {
    static let probe = Command(
        name: "probe", usage: "FILE",
        summary: "Show what Halation makes of a media file or a timeline.",
        groups: [OptionGroup("Options", .json, .project, .effectsDir, .baseDir)],
        examples: ["trip.mov", "film.json --json"]
    ) { arguments, console in
        guard arguments.operands.count == 1 || arguments.has(.project) else {
            throw HalationError(.usage, "name one file to probe")
        }
        let engine = try arguments.engine()
        let file = arguments.operands.first.map(URL.init(typed:))
        let subject: any Probed =
            if let file, file.entries == nil, arguments.timelineOperand == nil,
                !arguments.has(.project)
            {
                try await engine.probe(file)
            } else {
                try await arguments.composition(on: engine)
            }
        subject.warnings.forEach(console.warn)
        console.print(arguments.has(.json) ? subject.facts.text() : Table(subject.rows).text)
    }
}

/// Something that `probe` describes, for people and for programs.
private protocol Probed {
    var warnings: [HalationError] { get }
    var rows: [[String]] { get }
    var facts: JSON { get }
}

extension SourceInfo: Probed {
    fileprivate var rows: [[String]] {
        let length = duration.map { ", \($0.inWords)" } ?? ""
        let sounds = audioTracks.enumerated().map { index, track in
            let mark = audioTracks.count > 1 && index == defaultAudioTrack ? " (default)" : ""
            return [
                "sound \(index)",
                "\(track.codec), \(track.sampleRate) Hz, "
                    + "\(track.channels.counting("channel"))\(mark)",
            ]
        }
        return [["container", container + length]] + (video?.rows ?? []) + sounds
            + (timecode.map { [["timecode", $0.description]] } ?? [])
            + (timecode == nil ? timeOfDay.map { [["time of day", $0.asClock]] } ?? [] : [])
            + (recordingDate.map { [["recorded", $0]] } ?? [])
    }

    fileprivate var facts: JSON {
        JSON([
            "kind": "media", "container": container, "duration": duration?.seconds.json ?? .null,
            "video": video?.facts ?? .null,
            "audioTracks": audioTracks.enumerated().map { index, track in
                JSON([
                    "codec": track.codec, "sampleRate": track.sampleRate,
                    "channels": track.channels, "default": index == defaultAudioTrack,
                ])
            },
            "timecode": timecode?.description.json ?? .null,
            "timeOfDay": timeOfDay?.seconds.json ?? .null,
            "recordingDate": recordingDate?.json ?? .null, "warnings": warnings,
        ])
    }
}

extension VideoInfo {
    fileprivate var rows: [[String]] {
        let color = format.color
        let changes = [
            orientation.isMirrored ? "mirrored" : nil,
            orientation.degrees == 0 ? nil : "turned \(orientation.degrees)°",
            pixelAspect == 1
                ? nil : "with \(pixelAspect.numerator):\(pixelAspect.denominator) pixels",
        ].compactMap(\.self)
        let matrix = format.pixels.model == .yuv ? "\(color.matrix) matrix, " : ""
        return [
            [
                "picture",
                "\(size), \(fps?.asFrameRate ?? "still")\(hasAlpha ? ", with transparency" : "")",
            ],
            [
                "stored",
                ([codec, pixelFormat, "\(format.size)"] + changes).joined(separator: ", "),
            ],
            [
                "colour",
                "\(color.transfer), \(color.primaries) primaries, \(matrix)\(color.range) range",
            ],
        ]
    }

    fileprivate var facts: JSON {
        JSON([
            "codec": codec, "pixelFormat": pixelFormat, "width": size.width, "height": size.height,
            "fps": fps?.doubleValue.json ?? .null, "exactFps": fps?.description.json ?? .null,
            "storedWidth": format.size.width,
            "storedHeight": format.size.height,
            "rotation": orientation.degrees, "mirrored": orientation.isMirrored,
            "pixelAspect": pixelAspect.doubleValue,
            "alpha": hasAlpha, "transfer": transfer.name, "primaries": format.color.primaries.name,
            "matrix": format.color.matrix.name, "range": format.color.range.name,
        ])
    }
}

extension Composition: Probed {
    fileprivate var rows: [[String]] {
        [
            [
                "film",
                "\(size), \(fps.asFrameRate), \(timeline.output.color), "
                    + "\(frameCount.counting("frame")), \(duration.inWords)",
            ]
        ]
            + picture.clips.map { clip in
                let span = [clip.frames.lowerBound, clip.frames.upperBound].map {
                    time(ofFrame: $0).inWords
                }
                let content =
                    clip.clip.source?.lastPathComponent ?? clip.clip.text?.quoted
                    ?? clip.clip.color?.description
                    ?? clip.clip.timeline.map { $0.title?.quoted ?? "a nested film" }
                return [clip.place, "\(span[0]) to \(span[1]): \(content ?? "")"]
            }
    }

    fileprivate var facts: JSON {
        JSON([
            "kind": "timeline", "width": size.width, "height": size.height, "fps": fps.doubleValue,
            "exactFps": fps.description,
            "color": timeline.output.color.name,
            "frames": frameCount, "duration": duration.seconds,
            "clips": picture.clips.map { clip in
                JSON([
                    "place": clip.place, "source": clip.clip.source?.path,
                    "firstFrame": clip.frames.lowerBound, "frames": clip.frames.count,
                ])
            },
            "warnings": warnings,
        ])
    }
}
