import HalationTestbed

struct SubtitleTests {
    private let sheet = Sheet { $0.align = .bottom }

    @Test(
        "What is no markup shows as it was typed",
        arguments: [
            #"C:\new\Name\here"#, "Press <Enter> or <S>", "a<b & c>d", "<ann@example.org>",
            "I <3 {you}", #"{\share}"#, "1 --> 2", "10:30 -> 11:00", "2024", "AT&T &bogus;",
        ])
    func typed(text: String) throws {
        let title = try sheet.title(text).ink
        #expect(try sheet.srt(text).ink == title)
        #expect(try sheet.vtt(text).ink == title)
    }

    @Test("Random signs show as they do in a title", arguments: 1...10)
    func randomSigns(seed: Int) throws {
        var random = SeededGenerator(seed: seed)
        let text = "x" + String((0..<20).map { _ in random.pick(Array(#"\<>}&;/Nnhx"#)) })
        #expect(try sheet.srt(text).ink == sheet.title(text).ink)
        #expect(try sheet.vtt(text).ink == sheet.title(text).ink)
    }

    @Test(
        "WebVTT's character references are HTML's",
        arguments: [
            ("&#39;&quot;caf&eacute;&#x22;", #"'"café""#), ("&lt;i&gt;&amp;amp;", "<i>&amp;"),
            ("&bsol;N&lbrace;&check;&Zcy;", #"\N{✓З"#), ("&copy 1 &#150; 2", "© 1 – 2"),
            ("e&#x301;&#0;&#x110000;", "e\u{301}\u{FFFD}\u{FFFD}"), ("a&NewLine;b", "a\nb"),
        ])
    func references(cue: String, text: String) throws {
        #expect(try sheet.vtt(cue).ink == sheet.title(text).ink)
    }

    @Test("Tags and style sheets set words off")
    func tags() throws {
        let bold = try Sheet { ($0.align, $0.bold) = (.bottom, true) }.title("Hi").ink
        let orange = try Sheet { ($0.align, $0.color) = (.bottom, Color("#ffa500") ?? .black) }
            .title("Hi").ink
        for cue in ["<b>Hi</b>", "<B>Hi", #"{\b1}Hi"#, "<strong>Hi</strong>"] {
            #expect(try sheet.srt(cue).ink == bold, "\(cue)")
        }
        #expect(try sheet.srt("<font color=orange>Hi</font>").ink == orange)
        let head = """
            STYLE
            /* Ann } */ ::cue(v[voice="Ann"]), ::cue(.warm) { color: rgb(255, 165, 0) }
            ::cue(#loud) { font-weight: bold; }
            """
        #expect(try sheet.vtt("<v Ann>H<00:00.900>i", head: head).ink == orange)
        #expect(try sheet.vtt("<c.warm>Hi</c>", head: head).ink == orange)
        #expect(try sheet.vtt("Hi", head: "STYLE\n::cue { color: orange }").ink == orange)
        let labelled = "WEBVTT\n\n\(head)\n\nloud\n00:00.000 --> 00:01.000\nHi\n\nNOTE no\ntext"
        #expect(try sheet.subtitles("in.vtt", labelled).ink == bold)
        #expect(try sheet.vtt("<ruby>a<rt>b</ruby>").ink == sheet.title("a(b)").ink)
    }

    /// The box has a padding of 4, and lies 10 from the edges. Its two lines take 41.4 by 40.
    @Test(
        "A WebVTT cue lies where its settings put it",
        arguments: [
            ("", 139.3, 126), ("line:0", 139.3, 14), ("line:2 align:start", 14, 54),
            ("line:-4 align:right", 264.6, 86), ("line:25% position:25%", 59.3, 45),
            ("line:50%,center position:75% align:end", 198.6, 70),
            ("line:50%,end position:25%,line-left size:50%", 139.3, 50),
            ("line:100% position:0% align:start", 14, 126), ("line:x position:10", 139.3, 126),
            ("region:side align:left", 160, 50),
        ] as [(String, Double, Double)])
    func positions(settings: String, left: Double, top: Double) throws {
        let region = "REGION\nid:side width:40%\nregionanchor:0%,100% viewportanchor:50%,50%"
        let cue = try Sheet { ($0.box, $0.margin) = (.black, 10) }
            .vtt("four\nmore", settings: settings, head: region)
        let gap = SIMD2<Double>(cue.inked.origin) + 4 - SIMD2(left, top)
        #expect(max(gap.max(), -gap.min()) <= 1)
    }

    @Test("A cue's `size` wraps it, and its `start` is on the right in Hebrew")
    func columns() throws {
        #expect(try sheet.vtt("seven and eleven", settings: "size:40%").inked.size.height > 30)
        #expect(try sheet.vtt("שלום", settings: "align:start").inked.origin.x > 240)
        #expect(try sheet.srt(#"{\an9}a"#).ink == Sheet { $0.align = .topRight }.title("a").ink)
    }

    @Test(
        "SRT is read as people type it",
        arguments: [
            "1\n00:00:00,000 --> 00:00:01,000\nA\n7\n\n2\n00:00:01,000 --> 00:00:02,500\nB",
            "-00:00:01.5 -> 00:00:01\nA\n\n7\n\n00:01,000-->00:02,5 X1:1 X2:9\nB\n\u{1A}",
            "1\r\r\n0:0:0,000 –> 0:0:1,000\r\r\nA\r\r\n7\r\r\n\r\r\n"
                + "2\r\r\n0:0:1:000 --> 0:0:2:500\r\r\nB",
            "2\n00:00:01,000 --> 00:00:02,500\n B \n"
                + "\u{FEFF}1\n00:00:00,000 --> 00:00:01,000\nA\n7\n\n",
        ])
    func typedForms(text: String) throws {
        let track = try sheet.track("in.srt", bytes: Array(text.utf8))
        #expect(try track.frame(at: 0.999)?.ink == sheet.title("A\n7").ink)
        #expect(try track.frame(at: 2.499)?.ink == sheet.title("B").ink)
        #expect(try track.frame(at: 2.5) == nil)
    }

    @Test(
        "A file is read in its code page",
        arguments: [
            ("windows-1252", [0xE9, 0x80], "é€"), ("Windows-1251", [0xC4, 0xE0], "Да"),
            ("cp1255", [0xEB, 0xEF], "כן"), ("shift_jis", [0x84, 0x44, 0x84, 0x70], "Да"),
        ] as [(String, [UInt8], String)])
    func codePages(encoding: String, bytes: [UInt8], text: String) throws {
        var legacy = sheet
        legacy.style.encoding = encoding
        let head = Array("1\n00:00:00.000 --> 00:00:01.000\n".utf8)
        for name in ["in.srt", "in.vtt"] {
            #expect(
                try legacy.track(name, bytes: head + bytes).frame(at: 0)?.ink
                    == sheet.title(text).ink)
        }
        // A byte-order mark is the file's own word on it.
        let marked = Array("\u{FEFF}".utf8) + head + text.utf8
        #expect(
            try legacy.track("in.srt", bytes: marked).frame(at: 0)?.ink == sheet.title(text).ink)
        let error = try failure { try sheet.track("in.srt", bytes: head + bytes) }
        #expect(error.message.contains("line 3") && error.message.contains(#""encoding""#))
    }

    @Test("An encoding that does not exist is named", arguments: ["western", "", "utf-8//IGNORE"])
    func unknownEncoding(name: String) throws {
        let error = try failure { try Sheet { $0.encoding = name }.srt("a") }
        #expect(error.message.hasPrefix("\"\(name)\" is no \"encoding\""))
    }
}
