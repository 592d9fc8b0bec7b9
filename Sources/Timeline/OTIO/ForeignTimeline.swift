import FoundationEssentials
import HalationCore

/// Another editor's timeline, which OpenTimelineIO's adapters can bring in.
package struct ForeignTimeline: Sendable {
    private let kind: String
    /// What `pip` installs to read it.
    private let package: String
    /// What `otioconvert` needs beside the two files.
    private var options = ""
    private var advice = ""

    private static let edl = ForeignTimeline(
        kind: "an EDL", package: "otio-cmx3600-adapter", options: " -a rate=25",
        advice: " An EDL does not state its frame rate, so put the edit's own for 25, and "
            + "23.976023976023978 or 29.97002997002997 in full.")
    private static let fcpxml = ForeignTimeline(
        kind: "Final Cut Pro's FCPXML", package: "otio-fcpx-xml-adapter", options: " -I fcpx_xml")
    private static let xmeml = ForeignTimeline(
        kind: "Final Cut Pro 7 XML", package: "otio-fcp-adapter")
    private static let aaf = ForeignTimeline(kind: "an AAF file", package: "otio-aaf-adapter")
    private static let mlt = ForeignTimeline(
        kind: "an MLT project", package: "otio-kdenlive-adapter", options: " -I kdenlive",
        advice: " That reads Kdenlive's projects. From Shotcut, export an EDL.")

    /// Throws if a file is one, with the command that converts it.
    package static func refuse(_ url: URL) throws {
        guard url.pathExtension.lowercased() != "otioz" else {
            throw HalationError(
                .unsupportedMedia,
                "it is an OpenTimelineIO bundle. Unzip it, and name its content.otio.",
                file: url.displayPath)
        }
        guard let format = ForeignTimeline(url) else { return }
        // A bundle of Final Cut Pro is a folder.
        let isBundle = url.pathExtension.lowercased() == "fcpxmld"
        let files = [
            isBundle ? url.appending(path: "Info.fcpxml") : url,
            url.deletingPathExtension().appendingPathExtension("otio"),
        ].map(\.displayPath.shellQuoted)
        throw HalationError(
            .unsupportedMedia,
            "it is \(format.kind), which Halation reads as OpenTimelineIO. Run `pip install "
                + "\(format.package)`, then `otioconvert -i \(files[0]) -o \(files[1])"
                + "\(format.options)`.\(format.advice)", file: url.displayPath)
    }
}

extension ForeignTimeline {
    /// Tells it by its name, or XML by its root element.
    init?(_ url: URL) {
        let byEnding: [String: ForeignTimeline] = [
            "edl": .edl, "fcpxml": .fcpxml, "fcpxmld": .fcpxml, "aaf": .aaf, "mlt": .mlt,
            "kdenlive": .mlt,
        ]
        let ending = url.pathExtension.lowercased()
        guard let format = ending == "xml" ? Self.format(ofXML: url) : byEnding[ending] else {
            return nil
        }
        self = format
    }

    private static func format(ofXML url: URL) -> ForeignTimeline? {
        guard let text = try? InputFile.text(at: url, limit: Limits.timelineBytes),
            let root = text.prefix(4_096).firstMatch(of: /<(\w+)/)
        else { return nil }
        return ["xmeml": .xmeml, "fcpxml": .fcpxml, "mlt": .mlt][root.1]
    }
}
