import HalationTestbed

/// Frames with unpadded rows are written past libav's muxer, and must come out as its own do.
struct Y4MTests {
    @Test(
        "A Y4M file or pipe holds the frames that went in",
        arguments: ["1024x576", "130x34"], ["yuv420p", "yuv444p", "yuv422p10le"])
    func framesAreKept(size: String, format: String) throws {
        let workspace = try Workspace()
        try workspace.ffmpeg(
            "-f lavfi -i testsrc2=s=\(size):d=0.12 -pix_fmt \(format) -c:v ffv1",
            "-colorspace bt709 -color_range tv -chroma_sample_location left in.mkv")
        let line = "render in.mkv --pixel-format \(format) --format y4m -o"
        try workspace.halation("\(line) file.y4m")
        #expect(try workspace.halation("\(line) -").bytes == workspace.bytes("file.y4m"))
        let isKept =
            try workspace.pixels("file.y4m", as: format) == workspace.pixels("in.mkv", as: format)
        #expect(isKept)
    }
}
