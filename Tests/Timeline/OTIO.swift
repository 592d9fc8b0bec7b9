import HalationTestbed

/// Writes the objects of OpenTimelineIO files for tests. Times are in frames.
struct OTIO {
    var rate: Double = 24

    /// Where `make test` installs the format's own library, with a Python for it.
    static let programs = Workspace.project.appending(path: ".build/otio/bin")
    private static let python = programs.appending(path: "python")

    static let judged = ConditionTrait.enabled(
        if: python.exists, "opentimelineio is not in .build/otio. `make test` installs it.")

    /// The lines that a script prints, in which `o` is the library and `t` the file's timeline.
    static func judge(_ name: String, in workspace: Workspace, _ script: String) throws -> [String]
    {
        let head = "import opentimelineio as o; t = o.adapters.read_from_file('\(name)')\n"
        return try workspace.run([python.path, "-c", head + script]).output
            .split(separator: "\n").map(String.init)
    }

    private func object(_ schema: String, _ members: [String]) -> String {
        "{" + ([#""OTIO_SCHEMA": "\#(schema)""#] + members).joined(separator: ", ") + "}"
    }

    private func time(_ frames: Double) -> String {
        object("RationalTime.1", [#""rate": \#(rate), "value": \#(frames)"#])
    }

    private func range(_ frames: Range<Double>?) -> String {
        guard let frames else { return "null" }
        let (start, length) = (time(frames.lowerBound), time(frames.upperBound - frames.lowerBound))
        return object("TimeRange.1", [#""start_time": \#(start), "duration": \#(length)"#])
    }

    private func item(_ schema: String, _ frames: Range<Double>?, _ members: [String]) -> String {
        object(schema, [#""source_range": \#(range(frames))"#] + members)
    }

    func clip(
        _ address: String, _ frames: Range<Double>?, media: Range<Double>? = nil, _ more: String...
    ) -> String {
        let reference = object(
            "ExternalReference.1",
            [#""target_url": "\#(address)", "available_range": \#(range(media))"#])
        return item(
            "Clip.1", frames, [#""name": "\#(address)", "media_reference": \#(reference)"#] + more)
    }

    func clip(_ frames: Range<Double>, reference schema: String, _ members: String) -> String {
        item(
            "Clip.1", frames, [#""name": "shot", "media_reference": \#(object(schema, [members]))"#]
        )
    }

    func gap(_ frames: Double) -> String { item("Gap.1", 0..<frames, []) }

    func transition(_ before: Double, _ after: Double, type: String = "SMPTE_Dissolve") -> String {
        let offsets = #""in_offset": \#(time(before)), "out_offset": \#(time(after))"#
        return object(
            "Transition.1", [#""name": "\#(type)", "transition_type": "\#(type)""#, offsets])
    }

    /// The member that gives an item a speed.
    func speed(_ scalar: Double) -> String {
        let schema = scalar == 0 ? "FreezeFrame.1" : "LinearTimeWarp.1"
        return
            #""effects": [\#(object(schema, [#""effect_name": "", "time_scalar": \#(scalar)"#]))]"#
    }

    func track(
        _ children: [String], kind: String = "Video", _ frames: Range<Double>? = nil,
        _ more: String...
    ) -> String {
        item("Track.1", frames, [#""kind": "\#(kind)""#, list(children)] + more)
    }

    func stack(_ children: [String], _ frames: Range<Double>? = nil) -> String {
        item("Stack.1", frames, [list(children)])
    }

    func timeline(_ tracks: [String]) -> String {
        object("Timeline.1", [#""name": "Edit", "tracks": \#(stack(tracks))"#])
    }

    private func list(_ children: [String]) -> String {
        #""children": [\#(children.joined(separator: ", "))]"#
    }
}
