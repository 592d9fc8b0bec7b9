import FoundationEssentials
import HalationCore
import HalationJSON

extension Timeline {
    /// The version of the timeline format that this release writes.
    static let formatVersion = 1

    /// Reads a timeline file, as OpenTimelineIO if its name ends in `.otio`. Paths in it count from
    /// its folder.
    public init(contentsOf url: URL) throws {
        try ForeignTimeline.refuse(url)
        let text = try InputFile.text(at: url, limit: Limits.timelineBytes)
        let folder = url.deletingLastPathComponent()
        self = try locating(file: url.displayPath) {
            try url.isOTIO
                ? Timeline(otio: text, folder: folder) : Timeline(json: text, folder: folder)
        }
        warnings = warnings.map { $0.located(file: url.displayPath) }
        (file, fileName) = (url, url.displayPath)
    }

    /// Reads a timeline from JSON text. Paths in it count from `folder`.
    public init(json text: String, folder: URL = .currentDirectory()) throws {
        try self.init(JSON(parsing: text), folder: folder)
    }

    package init(_ json: JSON, folder: URL) throws {
        self = try TimelineReader(folder: folder).timeline(JSONReader(json: json))
        self.folder = folder
    }
}

/// Turns JSON into a timeline. It checks types; planning checks what the values mean together.
struct TimelineReader {
    let folder: URL
    /// The frame rate that timecodes count at, and the timecode of the film's first frame.
    private var rate: Rational?
    private var start: Timecode?

    init(folder: URL) {
        self.folder = folder
    }

    func timeline(_ reader: JSONReader) throws -> Timeline {
        try reader.object { fields in
            if let version = fields["halation"], try version.integer() != Timeline.formatVersion {
                throw version.error(
                    .invalidValue,
                    "this release reads version \(Timeline.formatVersion) timelines, and this is "
                        + "version \(try version.integer()). A newer Halation may open it.")
            }
            let (clips, layers) = (try fields.required("clips"), fields["layers"])
            try Limits.check(clipCount: clips.itemCount + (layers?.itemCount ?? 0))
            let output = try fields["output"].map(output) ?? Output()
            var own = self
            own.rate = output.fps?.asStandardRate ?? rate
            own.start = own.rate.flatMap { Timecode(output.timecode ?? "", rate: $0) }
            var timeline = Timeline(output: output, clips: try clips.items().map(own.clip))
            timeline.layers = try layers?.items().map(own.clip) ?? []
            timeline.chapters = try fields["chapters"]?.items().map(own.chapter) ?? []
            timeline.title = try fields["title"]?.string()
            timeline.schema = fields["$schema"]?.json
            timeline.metadata = fields["metadata"]?.json
            return timeline
        }
    }

    func output(_ reader: JSONReader) throws -> Output {
        try reader.object { fields in
            var output = Output()
            output.size = try fields["size"]?.parsed("a size, such as \"1920x1080\" or \"720p\"")
            output.referenceSize = try fields["referenceSize"]?.parsed(
                "a size, such as \"1920x1080\"")
            output.fps = try fields["fps"]?.parsed("a frame rate, such as 25 or \"30000/1001\"")
            output.color = try fields["color"]?.choice() ?? output.color
            output.background = try fields["background"]?.color() ?? output.background
            output.effects = try fields["effects"]?.items().map(effect) ?? []
            output.channels = try fields["channels"].map(layout) ?? output.channels
            output.audioEffects = try fields["audioEffects"]?.items().map(effect) ?? []
            output.timecode = try fields["timecode"]?.string()
            output.metadata = fields["metadata"]?.json
            return output
        }
    }

    /// 5.1 may be written as the number that it looks like.
    private func layout(_ reader: JSONReader) throws -> ChannelLayout {
        guard case .number(let text) = reader.json else { return try reader.choice() }
        return try JSONReader(json: .string(text), place: reader.place).choice()
    }

    private func chapter(_ reader: JSONReader) throws -> Chapter {
        try reader.object { fields in
            let at = try fields.required("at")
            let chapter = Chapter(
                at: try time(at, from: start), title: try fields.required("title").string())
            guard chapter.at >= 0 else {
                throw at.error(.invalidValue, "this must not be negative")
            }
            return chapter
        }
    }

    private func typedTime(_ reader: JSONReader) throws -> TypedTime {
        try reader.parsed("a time, such as 2.5, \"1:02.5\" or \"1001/30000\"")
    }

    /// A length, or with `start` a moment of the film.
    private func time(_ reader: JSONReader, from start: Timecode?) throws -> Time {
        let time = try typedTime(reader)
        return try locating(place: reader.place) {
            if case .timecode = time, rate == nil { throw HalationError.timecodeNeedsRate }
            return try time.resolved(at: rate ?? 1, from: start)
        }
    }

    func time(_ reader: JSONReader) throws -> Time { try time(reader, from: nil) }

    func clip(_ reader: JSONReader) throws -> Clip {
        try reader.object { fields in
            var clip = Clip()
            clip.id = try fields["id"]?.string()
            clip.source = try fields["source"].map(file)
            clip.timeline = try fields["timeline"].map(inline)
            clip.color = try fields["color"]?.color()
            clip.text = try fields["text"]?.string()
            clip.adjustment = try fields["adjustment"]?.truth() ?? clip.adjustment
            clip.burn = try fields["burn"]?.truth() ?? clip.burn
            clip.language = try fields["language"]?.string()
            clip.encoding = try fields["encoding"]?.string()
            try fields["style"]?.object { try readStyle($0, into: &clip) }
            try readTiming(fields, into: &clip)
            try readPicture(fields, into: &clip)
            try readSound(fields, into: &clip)
            clip.metadata = fields["metadata"]?.json
            return clip
        }
    }

    private func inline(_ reader: JSONReader) throws -> Timeline {
        guard case .string = reader.json else { return try timeline(reader) }
        throw reader.error(
            .invalidValue, "this must be an object. A timeline's file is a \"source\".")
    }

    private func readTiming(_ fields: JSONFields, into clip: inout Clip) throws {
        clip.trim(
            from: try fields["in"].map(typedTime) ?? .seconds(0),
            to: try fields["out"].map(typedTime))
        clip.duration = try fields["duration"].map(time)
        let speed = fields["speed"]
        if let speed, case .array = speed.json {
            clip.speedKeyframes = try speed.animated(time: time) { try $0.number() }.keyframes
        } else {
            clip.speed = try speed?.parsed("a speed, such as 0.5 or \"1/3\"") ?? clip.speed
        }
        clip.retime = try fields["retime"]?.choice() ?? clip.retime
        clip.reverse = try fields["reverse"]?.truth() ?? clip.reverse
        clip.loop = try fields["loop"]?.truth() ?? clip.loop
        clip.attach = try fields["attach"]?.string()
        clip.at =
            try fields["at"].map { try time($0, from: clip.attach == nil ? start : nil) } ?? clip.at
        clip.transition = try fields["transition"].map(transition)
        clip.fadeIn = try fields["fadeIn"].map(time) ?? clip.fadeIn
        clip.fadeOut = try fields["fadeOut"].map(time) ?? clip.fadeOut
    }

    private func readPicture(_ fields: JSONFields, into clip: inout Clip) throws {
        clip.video = try fields["video"]?.truth() ?? clip.video
        clip.fit = try fields["fit"]?.choice() ?? clip.fit
        clip.scale = try fields["scale"]?.animated(time: time) { try $0.number() } ?? clip.scale
        clip.position =
            try fields["position"]?.animated(time: time) { try $0.vector() } ?? clip.position
        clip.anchor = try fields["anchor"]?.vector() ?? clip.anchor
        clip.rotation =
            try fields["rotation"]?.animated(time: time) { try $0.number() } ?? clip.rotation
        clip.crop = try fields["crop"]?.vector() ?? clip.crop
        clip.opacity =
            try fields["opacity"]?.animated(time: time) { try $0.number() } ?? clip.opacity
        clip.blend = try fields["blend"]?.choice() ?? clip.blend
        clip.effects = try fields["effects"]?.items().map(effect) ?? []
        clip.mask = try fields["mask"].map(masks) ?? []
        clip.stabilize = try fields["stabilize"].flatMap(stabilization)
        clip.inputLut = try fields["inputLut"].map(file)
        try fields["sourceColor"]?.object { tags in
            clip.sourceColor.matrix = try tags["matrix"]?.choice()
            clip.sourceColor.range = try tags["range"]?.choice()
            clip.sourceColor.primaries = try tags["primaries"]?.choice()
            clip.sourceColor.transfer = try tags["transfer"]?.choice(among: Transfer.ofSources)
            clip.sourceColor.alpha = try tags["alpha"]?.choice()
            clip.sourceColor.camera = try tags["camera"]?.choice()
            clip.sourceColor.metadata = tags["metadata"]?.json
        }
    }

    private func stabilization(_ reader: JSONReader) throws -> Stabilization? {
        guard case .object = reader.json else { return try reader.truth() ? Stabilization() : nil }
        return try reader.object { fields in
            var own = Stabilization()
            own.smoothing = try fields["smoothing"].map(time) ?? own.smoothing
            own.metadata = fields["metadata"]?.json
            return own
        }
    }

    private func readSound(_ fields: JSONFields, into clip: inout Clip) throws {
        clip.audio = try fields["audio"]?.truth() ?? clip.audio
        clip.audioTrack = try fields["audioTrack"]?.integer()
        clip.volume = try fields["volume"]?.animated(time: time) { try $0.number() } ?? clip.volume
        clip.duck = try fields["duck"]?.number() ?? clip.duck
        clip.channels = try fields["channels"]?.items().map { try $0.integer() }
        clip.pan = try fields["pan"]?.animated(time: time) { try $0.number() } ?? clip.pan
        clip.audioEffects = try fields["audioEffects"]?.items().map(effect) ?? []
        clip.voice = try fields["voice"]?.truth() ?? clip.voice
        clip.audioLead = try fields["audioLead"].map(time) ?? clip.audioLead
        clip.audioTail = try fields["audioTail"].map(time) ?? clip.audioTail
    }

    private func readStyle(_ fields: JSONFields, into clip: inout Clip) throws {
        var style = TextStyle()
        style.font = try fields["font"]?.string()
        style.size = try fields["size"]?.number()
        style.color = try fields["color"]?.color() ?? style.color
        style.bold = try fields["bold"]?.truth() ?? style.bold
        style.italic = try fields["italic"]?.truth() ?? style.italic
        style.outline = try fields["outline"]?.number()
        style.outlineColor = try fields["outlineColor"]?.color() ?? style.outlineColor
        style.shadow = try fields["shadow"]?.number() ?? style.shadow
        style.shadowColor = try fields["shadowColor"]?.color() ?? style.shadowColor
        style.box = try fields["box"]?.color()
        style.align = try fields["align"]?.choice()
        style.margin = try fields["margin"]?.number()
        style.maxWidth = try fields["maxWidth"]?.number()
        style.overflow = try fields["overflow"]?.choice() ?? style.overflow
        clip.style = style
        clip.styleMetadata = fields["metadata"]?.json
    }

    func file(_ reader: JSONReader) throws -> URL {
        let path = try reader.string()
        guard !path.isEmpty else { throw reader.mismatch("a file's path") }
        return URL(path: path, in: folder)
    }

    private func effect(_ reader: JSONReader) throws -> Effect {
        if case .string(let text) = reader.json {
            return try locating(place: reader.place) { try Effect(parsing: text, in: folder) }
        }
        return try reader.object { fields in
            var effect = Effect(try fields.required("name").string(), try params(fields))
            effect.enabled = try fields["enabled"]?.truth() ?? true
            effect.mask = try fields["mask"].map(masks) ?? []
            effect.metadata = fields["metadata"]?.json
            return effect
        }
    }

    func transition(_ reader: JSONReader) throws -> Transition {
        if case .string(let text) = reader.json {
            return try locating(place: reader.place) { try Transition(parsing: text, in: folder) }
        }
        return try reader.object { fields in
            var transition = Transition(try fields.required("name").string(), try params(fields))
            transition.duration = try fields["duration"].map(time) ?? transition.duration
            transition.metadata = fields["metadata"]?.json
            return transition
        }
    }

    private func params(_ fields: JSONFields) throws -> [String: Animated<ParameterValue>] {
        try (fields["params"]?.members() ?? []).reduce(into: [:]) { params, member in
            params[member.key] = try member.value.animated(time: time, parameterValue)
        }
    }

    private func parameterValue(_ reader: JSONReader) throws -> ParameterValue {
        func numbers(_ list: JSONReader) throws -> [Double] {
            try list.items().map { try $0.number() }
        }
        switch reader.json {
        case .truth(let truth): return ParameterValue(truth)
        case .string(let text): return ParameterValue(text)
        case .array(let list):
            guard case .array = list.first else { return ParameterValue(try numbers(reader)) }
            return ParameterValue(rows: try reader.items().map(numbers))
        case .object:
            return try reader.object {
                ParameterValue(source: try file($0.required("source")), in: try $0["in"].map(time))
            }
        default: return ParameterValue(try reader.number())
        }
    }
}

extension JSONReader {
    /// A plain value, or a list of keyframes of such values.
    func animated<Value>(
        time: (JSONReader) throws -> Time, _ read: (JSONReader) throws -> Value
    ) throws -> Animated<Value> {
        guard case .array(let list) = json, case .object = list.first else {
            return Animated(try read(self))
        }
        return Animated(
            keyframes: try items().map { item in
                try item.object { fields in
                    var key = Keyframe(
                        at: try time(fields.required("at")),
                        value: try read(fields.required("value")),
                        ease: try fields["ease"]?.choice() ?? .linear)
                    key.metadata = fields["metadata"]?.json
                    return key
                }
            })
    }
}
