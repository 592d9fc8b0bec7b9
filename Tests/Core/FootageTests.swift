import HalationTestbed

struct FootageTests {
    @Test(
        "A folder's footage is what was recorded, once and in order",
        arguments: [
            (
                "GX010042.MP4 GX020041.MP4 GX010041.MP4 GL010041.LRV GX010041.THM",
                "GX010041.MP4 GX020041.MP4 GX010042.MP4"
            ),
            ("GP010007.MP4 GOPR0008.JPG GOPR0007.MP4", "GOPR0007.MP4 GP010007.MP4 GOPR0008.JPG"),
            (
                "IMG_0001.HEIC IMG_0001.MOV IMG_0002.HEIC IMG_0003.HEIC IMG_E0003.JPG",
                "IMG_0001.MOV IMG_0002.HEIC IMG_E0003.JPG"
            ),
            ("THMBNL SUB CLIP MEDIAPRO.XML", "CLIP"), ("Sub Main @eaDir Proxy", "Main Sub"),
            ("DJI_0001.MP4 DJI_0001.SRT DJI_0002.DNG DJI_0002.JPG", "DJI_0001.MP4 DJI_0002.JPG"),
            (
                "IMG_0004.MOV IMG_E0004.JPG DSC_0001.MOV DSC_0001.JPG",
                "DSC_0001.JPG DSC_0001.MOV IMG_0004.MOV IMG_E0004.JPG"
            ),
            ("intro.mp4 intro.jpg intro.srt", "intro.jpg intro.mp4 intro.srt"),
        ])
    func selection(names: String, expected: String) {
        #expect(Footage.select(names.words) { $0 == "IMG_0001.MOV" } == expected.words)
    }
}
