import HalationTestbed

/// Joining a folder of footage, as it comes off a phone or a camera's card.
struct FolderInputTests {
    @Test("A folder plays in order of name, without its sidecars, and says what it leaves out")
    func folderIsJoined() throws {
        let workspace = try Workspace()
        try workspace.write("card/notes.txt", "Day one")
        try workspace.write("card/.hidden.mp4", "")
        try workspace.write("card/broken.mp4", "Not a film")
        try workspace.write("card/more/IMG_1.AAE", "<plist/>")
        try workspace.makeClip("card/clip10.mp4", seconds: 0.1, first: 10)
        try workspace.makeClip("card/clip2.mp4", seconds: 0.1, first: 2)
        try workspace.makeClip("card/clip2.LRV", seconds: 0.1, options: "-f mp4")
        try workspace.makeClip("card/more/a.mp4", rate: 10, seconds: 0.1, first: 50)
        try workspace.ffmpeg(Workspace.sound("0", seconds: 0.1), "card/song.wav")

        let outcome = try workspace.halation("render card -o out.y4m")
        #expect(try workspace.frameNumbers("out.y4m") == [2, 3, 4, 10, 11, 12, 50, 50, 50])
        let warned = outcome.errors.matches(of: #/warning: (\S+): it is left out/#).map(\.1)
        #expect(warned == ["card/broken.mp4", "card/song.wav"])
        #expect(outcome.errors.contains("The clips differ, and the film is 64x64 at 30 fps."))
        #expect(try workspace.halation("render card --strict -o strict.y4m").status == 2)
        #expect(try workspace.halation("probe card").output.contains("9 frames"))
        try workspace.write("empty/notes.txt", "")
        #expect(
            try workspace.halation("render empty -o none.y4m").errors
                == "error: empty: there is no video or still in it\n")
    }

    @Test(
        "A preset takes a picture that is rounded from 16:9 to 16:9, and keeps any other shape",
        arguments: [
            ("854x480", "3840x2160"), ("480x854", "2160x3840"), ("1366x768", "3840x2160"),
            ("848x480", "3816x2160"), ("640x480", "2880x2160"),
        ])
    func presetsSnap(source: String, expected: String) throws {
        let shape = try #require(Size(source))
        #expect(Resolution("4k")?.size(shapedLike: shape) == Size(expected))
    }
}
