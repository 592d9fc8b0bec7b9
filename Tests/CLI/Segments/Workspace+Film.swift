import HalationTestbed

extension Workspace {
    /// Makes `film.json`, whose six clips of half a second show the frames 0 to 89.
    func makeFilmOfSixSegments() throws {
        try makeClip("in.mp4", seconds: 3, sound: "0.5*sin(2000*PI*t)")
        let clips = (0..<6).map { #"{"source": "in.mp4", "in": "\#($0)/2", "duration": 0.5}"# }
        try write("film.json", #"{"clips": [\#(clips.joined(separator: ","))]}"#)
    }
}
