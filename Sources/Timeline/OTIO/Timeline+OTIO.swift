import FoundationEssentials
import HalationCore
import HalationJSON

extension Timeline {
    /// Reads a timeline from OpenTimelineIO text. Paths in it count from `folder`.
    ///
    /// No media is opened, so times that count from a source's timecode or from a picture's number
    /// are settled when the film is built. What Halation has no place for is named in `warnings`.
    public init(otio text: String, folder: URL = .currentDirectory()) throws {
        var losses = OTIOLosses()
        let root = try Self.firstTimeline(in: JSONReader(json: JSON(parsing: text)), &losses)
        let tracks = try root.schema() == "Timeline" ? root.required("tracks") : root
        let item = try OTIOItem(tracks, locator: OTIOLocator(folder: folder))
        guard item.duration <= Limits.duration else {
            throw HalationError(.limitExceeded, "the film lasts longer than the limit of 24 hours")
        }
        let keys = TimelineReader(folder: folder)
        var output = try root.ownKeys?["output"].map(keys.output) ?? Output()
        let labelled = try root["global_start_time"].map(OTIOTime.init)?.rate
        let rates = [labelled, item.rate].compactMap(\.self).filter(\.isFrameRate)
        let fps = output.fps ?? rates.first ?? 30
        guard fps >= 0.001, fps <= Limits.frameRate else {
            throw HalationError(.invalidValue, "a film cannot have a frame rate of \(fps)")
        }
        output.fps = fps
        let frameCount = (item.duration * fps).rounded
        guard frameCount > 0 else { throw HalationError(.invalidValue, "its tracks are empty") }

        var flattener = OTIOFlattener(fps: fps, keys: keys, losses: losses)
        try flattener.add(item, in: OTIOWindow(film: 0..<item.duration))
        let arranger = OTIOArranger(flattener.pieces, frameCount: frameCount, fps: fps)
        self.init(
            title: try root["name"]?.string().unless(""), output: output, clips: arranger.clips,
            layers: arranger.layers)
        self.folder = folder
        chapters =
            try (tracks.place == "tracks" ? tracks["markers"]?.items() : nil)?.map { marker in
                let start = try OTIORange(marker.required("marked_range")).start.seconds
                return Chapter(
                    at: max(start - item.start, 0), title: try marker["name"]?.string() ?? "")
            } ?? []
        schema = root.ownKeys?["$schema"]?.json
        metadata = root.ownKeys?["metadata"]?.json
        warnings = flattener.losses.warnings
    }

    /// A file may hold a bin of timelines and clips.
    private static func firstTimeline(
        in root: JSONReader, _ losses: inout OTIOLosses
    ) throws -> JSONReader {
        guard root["OTIO_SCHEMA"] != nil else {
            throw HalationError(.syntax, "this is not OpenTimelineIO: it has no \"OTIO_SCHEMA\"")
        }
        // Older files spell `SerializableCollection` as `SerializeableCollection`.
        guard try root.schema().hasSuffix("ableCollection") else { return root }
        let timelines = try root["children"]?.items().filter { try $0.schema() == "Timeline" }
        guard let timelines, let first = timelines.first else {
            throw HalationError(.invalidValue, "the collection holds no timeline")
        }
        for other in timelines.dropFirst() {
            losses.add(
                .invalidValue, "timelines after the first are left out",
                name: try other["name"]?.string() ?? "", place: other.place)
        }
        return first
    }
}
