import FoundationEssentials
import HalationCore
import HalationJSON

extension Timeline {
    /// The timeline as JSON text, without the keys that have their default values.
    ///
    /// Files inside `folder` are written relative to it, and all others in full.
    public func json(relativeTo folder: URL? = nil) -> String {
        TimelineWriter(source: baseFolder, target: folder).json(self).text()
    }
}

/// Turns a timeline into the JSON that `TimelineReader` reads.
struct TimelineWriter {
    /// The folder that the timeline's effect and font paths count from.
    let source: URL
    /// The folder that the JSON's paths are to count from.
    let target: URL?
    /// Whether those two folders differ.
    private let isMoving: Bool

    init(source: URL, target: URL?) {
        (self.source, self.target) = (source, target)
        isMoving = source.standardized.path != target?.standardized.path
    }

    func json(_ timeline: Timeline, isNested: Bool = false) -> JSON {
        JSON([
            "$schema": timeline.schema,
            "halation": isNested ? nil : Timeline.formatVersion,
            "title": timeline.title,
            "output": timeline.output.unless(Output()).map(json),
            "clips": timeline.clips.map(json),
            "layers": timeline.layers.unless([])?.map(json),
            "chapters": timeline.chapters.unless([])?.map {
                JSON(["at": $0.at, "title": $0.title])
            },
            "metadata": timeline.metadata,
        ])
    }

    func json(_ output: Output) -> JSON {
        JSON([
            "size": output.size?.description,
            "referenceSize": output.referenceSize?.description,
            "fps": output.fps,
            "color": output.color.unless(.sdr)?.name,
            "background": output.background.unless(.black)?.description,
            "effects": output.effects.unless([])?.map(json),
            "channels": output.channels.unless(.stereo)?.name,
            "audioEffects": output.audioEffects.unless([])?.map(soundJSON),
            "timecode": output.timecode,
            "metadata": output.metadata,
        ])
    }

    func json(_ clip: Clip) -> JSON {
        let plain = Clip()
        return JSON([
            "id": clip.id,
            "source": clip.source.map(path),
            "timeline": clip.timeline.map(nested),
            "color": clip.color?.description,
            "text": clip.text,
            "adjustment": clip.adjustment.unless(plain.adjustment),
            "burn": clip.burn.unless(plain.burn),
            "language": clip.language,
            "encoding": clip.encoding,
            "style": json(clip.style, metadata: clip.styleMetadata).unless(.object([])),
            "in": clip.typedIn.unless(.seconds(0)),
            "out": clip.typedOut,
            "duration": clip.duration,
            "speed": clip.speedKeyframes.isEmpty
                ? clip.speed.unless(plain.speed)?.json : clip.speedKeyframes.json,
            "retime": clip.retime.unless(plain.retime)?.name,
            "reverse": clip.reverse.unless(plain.reverse),
            "loop": clip.loop.unless(plain.loop),
            "at": clip.at.unless(plain.at),
            "attach": clip.attach,
            "transition": clip.transition.map(json),
            "fit": clip.fit.unless(plain.fit)?.name,
            "scale": clip.scale.unless(plain.scale),
            "position": clip.position.unless(plain.position),
            "anchor": clip.anchor.unless(plain.anchor),
            "rotation": clip.rotation.unless(plain.rotation),
            "crop": clip.crop.unless(plain.crop),
            "opacity": clip.opacity.unless(plain.opacity),
            "blend": clip.blend.unless(plain.blend)?.name,
            "effects": clip.effects.unless([])?.map(json),
            "mask": json(clip.mask),
            "stabilize": clip.stabilize.map(json),
            "inputLut": clip.inputLut.map(path),
            "sourceColor": clip.sourceColor.unless(plain.sourceColor).map(json),
            "fadeIn": clip.fadeIn.unless(plain.fadeIn),
            "fadeOut": clip.fadeOut.unless(plain.fadeOut),
            "volume": clip.volume.unless(plain.volume),
            "duck": clip.duck.unless(plain.duck),
            "video": clip.video.unless(plain.video),
            "audio": clip.audio.unless(plain.audio),
            "audioTrack": clip.audioTrack,
            "channels": clip.channels,
            "pan": clip.pan.unless(plain.pan),
            "audioEffects": clip.audioEffects.unless([])?.map(soundJSON),
            "voice": clip.voice.unless(plain.voice),
            "audioLead": clip.audioLead.unless(plain.audioLead),
            "audioTail": clip.audioTail.unless(plain.audioTail),
            "metadata": clip.metadata,
        ])
    }

    private func nested(_ timeline: Timeline) -> JSON {
        (timeline.folder.map { TimelineWriter(source: $0, target: target) } ?? self)
            .json(timeline, isNested: true)
    }

    private func json(_ style: TextStyle, metadata: JSON?) -> JSON {
        let plain = TextStyle()
        return JSON([
            "font": style.font.map { nameOrPath($0, of: .font) },
            "size": style.size,
            "color": style.color.unless(plain.color)?.description,
            "bold": style.bold.unless(plain.bold),
            "italic": style.italic.unless(plain.italic),
            "outline": style.outline,
            "outlineColor": style.outlineColor.unless(plain.outlineColor)?.description,
            "shadow": style.shadow.unless(plain.shadow),
            "shadowColor": style.shadowColor.unless(plain.shadowColor)?.description,
            "box": style.box?.description,
            "align": style.align?.name,
            "margin": style.margin,
            "maxWidth": style.maxWidth,
            "overflow": style.overflow.unless(plain.overflow)?.name,
            "metadata": metadata,
        ])
    }

    private func json(_ tags: SourceColor) -> JSON {
        JSON([
            "matrix": tags.matrix?.name, "range": tags.range?.name,
            "primaries": tags.primaries?.name, "transfer": tags.transfer?.name,
            "alpha": tags.alpha?.name, "camera": tags.camera?.name,
            "metadata": tags.metadata,
        ])
    }

    private func json(_ own: Stabilization) -> JSON {
        own == Stabilization()
            ? .truth(true) : JSON(["smoothing": own.smoothing, "metadata": own.metadata])
    }

    /// A sound effect names no file, whatever lies beside the timeline.
    private func soundJSON(_ effect: Effect) -> JSON { Self.literal.json(effect) }

    private func json(_ effect: Effect) -> JSON {
        let name = nameOrPath(effect.name, of: .effect)
        guard effect != Effect(effect.name) || name.contains(":") else { return .string(name) }
        return JSON([
            "name": name, "params": rebased(effect.params),
            "enabled": effect.enabled.unless(true), "mask": json(effect.mask),
            "metadata": effect.metadata,
        ])
    }

    func json(_ transition: Transition) -> JSON {
        JSON([
            "name": nameOrPath(transition.name, of: .effect), "duration": transition.duration,
            "params": rebased(transition.params), "metadata": transition.metadata,
        ])
    }

    /// The parameters, with each picture's path made to lead to the same file. Nil for none.
    private func rebased(_ params: [String: Animated<ParameterValue>]) -> [String: JSON]? {
        guard !params.isEmpty else { return nil }
        return params.mapValues { value in
            guard let only = value.keyframes.first?.value, value == Animated(only) else {
                return value.json
            }
            return switch only.form {
            case .word(let word) where word.contains("."): nameOrPath(word, of: .parameter).json
            case .video(let url, let start): JSON(["source": path(url), "in": start])
            default: value.json
            }
        }
    }

    /// An effect's or a font's name, made to lead to the same file from the target folder.
    private func nameOrPath(_ name: String, of role: FileReference.Role) -> String {
        guard isMoving else { return name.hasPrefix("/") ? path(URL(filePath: name)) : name }
        return FileReference(text: name, role: role, folder: source).file.map(path) ?? name
    }

    func path(_ url: URL) -> String {
        guard let prefix = target.map({ $0.path + "/" }), url.path.hasPrefix(prefix) else {
            return url.path
        }
        return String(url.path.dropFirst(prefix.count))
    }
}

extension Animated: JSONWritable where Value: JSONWritable {
    package var json: JSON {
        if let only = keyframes.first, self == Animated(only.value) { return only.value.json }
        return keyframes.json
    }
}

extension Keyframe: JSONWritable where Value: JSONWritable {
    package var json: JSON {
        JSON(["at": at, "value": value, "ease": ease.unless(.linear)?.name, "metadata": metadata])
    }
}
