import FoundationEssentials
import HalationCore
import HalationTimeline

extension Timeline {
    /// Refuses a source or a font outside `urls`, before any is opened. Effects and what they
    /// load are checked as they are found.
    package func checkSourcesAndFonts(within urls: [URL]) throws {
        let confinement = Confinement(to: urls)
        var seen: Set<URL> = []
        for (key, list) in [("clips", clips), ("layers", layers)] {
            for (index, clip) in list.enumerated() {
                if let url = clip.source, seen.insert(url).inserted {
                    try locating(file: fileName, place: "\(key)[\(index)].source") {
                        try confinement.check(url)
                        // A pattern that is listed by name stands for all its images.
                        if !urls.contains(url) { try confinement.checkImages(numbered: url) }
                    }
                }
                // A font's name could be a file's only if it has an extension.
                if let url = clip.style.font.map({ URL(path: $0, in: baseFolder) }),
                    !url.pathExtension.isEmpty, seen.insert(url).inserted
                {
                    try locating(file: fileName, place: "\(key)[\(index)].style.font") {
                        try confinement.check(url)
                    }
                }
            }
        }
    }
}

extension Confinement {
    /// Any image of a sequence could be a link to somewhere else.
    fileprivate func checkImages(numbered url: URL) throws {
        guard !url.exists, let images = try? SequenceName(url).map(ImageSequence.init) else {
            return
        }
        for index in 0..<images.count {
            try check(images[index])
        }
    }
}
