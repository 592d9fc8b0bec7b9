import FoundationEssentials
import HalationJSON

extension TimelineWriter {
    /// One that leaves the names of effects and fonts as they are, and looks for no file.
    static let literal = TimelineWriter(source: root, target: root)
    private static let root = URL(filePath: "/")
}

extension Clip: JSONWritable {
    package var json: JSON { TimelineWriter.literal.json(self) }
}

extension Output: JSONWritable {
    package var json: JSON { TimelineWriter.literal.json(self) }
}
