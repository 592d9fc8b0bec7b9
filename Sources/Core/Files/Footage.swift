/// Picks out the footage in a folder that a camera, a phone or a NAS has written.
package enum Footage {
    /// Notes, indexes, thumbnails and small copies that lie beside footage.
    private static let sidecars = Set(
        ("aae bdm bim bin bup cpi ctg db ifo ini json lrf lrv md moi mpl otio pdf pgi ppn scr smi "
            + "tdt thm tid txt xml xmp").split(separator: " ").map(String.init))
    /// Folders of thumbnails, proxies and rubbish.
    private static let skippedFolders: Set = [
        "#recycle", "$recycle.bin", "@__thumb", "@eadir", "__macosx", "avchdtn", "proxies", "proxy",
        "system volume information", "thmbnl",
    ]
    /// The same, but only beside the folder of a card's own clips.
    private static let skippedOnCards = ["sub": "clip", "icon": "clip", "misc": "dcim"]

    /// The names that are footage, with `2.mov` before `10.mov` and chapters in their order.
    /// `isBrief` says whether a video is short enough to be a Live Photo's.
    package static func select(_ names: [String], isBrief: (String) -> Bool) -> [String] {
        let all = Dictionary(names.map { ($0.lowercased(), $0) }) { $1 }
        return names.filter { !isSkipped($0.lowercased(), among: all, isBrief: isBrief) }
            .map { (sortKey(of: $0.lowercased()), $0) }.sorted(by: <).map(\.1)
    }

    private static func isSkipped(
        _ name: String, among all: [String: String], isBrief: (String) -> Bool
    ) -> Bool {
        if skippedFolders.contains(name) || skippedOnCards[name].map(all.keys.contains) == true {
            return true
        }
        guard let dot = name.lastIndex(of: ".") else { return false }
        let (stem, ending) = (name[..<dot], String(name[dot...].dropFirst()))
        func hasSibling(_ stem: Substring, _ endings: String...) -> Bool {
            endings.contains { all["\(stem).\($0)"] != nil }
        }
        // A camera's name is a few letters and a number. An iPhone's edited copy has an E more.
        guard stem.count > 4, stem.suffix(4).allSatisfy(\.isNumber), !sidecars.contains(ending)
        else {
            return sidecars.contains(ending)
        }
        let videos = ["mov", "mp4"].compactMap { all["\(stem).\($0)"] }
        let edited: Substring = "img_e" + stem.dropFirst(4)
        if stem.hasPrefix("img_"),
            hasSibling(edited, ending)
                || (hasSibling(edited, "jpg")
                    && (["heic", "dng"].contains(ending) || videos.contains(where: isBrief)))
        {
            return true
        }
        return switch ending {
        // A Live Photo's video holds its still, and more.
        case "heic", "jpg", "jpeg": videos.contains(where: isBrief)
        case "arw", "cr2", "cr3", "dng", "nef", "orf", "raf", "rw2": hasSibling(stem, "jpg", "heic")
        // A drone's subtitles are its telemetry, with its location.
        case "srt": stem.hasPrefix("dji_")
        default: false
        }
    }

    /// A name with its numbers made equally long.
    private static func sortKey(of name: String) -> String {
        var (key, digits) = ("", "")
        for letter in (chaptered(name) ?? name) + " " {
            guard !letter.isNumber else {
                digits.append(letter)
                continue
            }
            key += (digits.isEmpty ? "" : digits.padded(toLength: 20, onLeftWith: "0")) + [letter]
            digits = ""
        }
        return key
    }

    /// GoPro puts a chapter's number before its recording's, as in GX020041. This puts it after.
    private static func chaptered(_ name: String) -> String? {
        let stem = name.prefix { $0 != "." }
        guard stem.count == 8, stem.suffix(4).allSatisfy(\.isNumber) else { return nil }
        if stem.hasPrefix("gopr") { return "gopr\(stem.suffix(4))-0" }
        let chapter = stem.dropFirst(2).prefix(2)
        guard ["gh", "gp", "gs", "gx"].contains(stem.prefix(2)), chapter.allSatisfy(\.isNumber)
        else { return nil }
        return "gopr\(stem.suffix(4))-\(chapter)"
    }
}
