import HalationTestbed

struct RepeatedKeyTests {
    @Test("A key that an object has twice is refused, with its line")
    func repeated() throws {
        let error = try failure {
            try Timeline(json: #"{"clips": [{"source": "a.mp4", "in": 1,\#n"in": 2}]}"#)
        }
        #expect(error.code == .syntax && error.place == "2")
        #expect(error.message == #""in" is given twice"#)
    }

    @Test("The same key in another object, in a comment or in a string is no repetition")
    func apart() throws {
        let timeline = try Timeline(
            json: #"""
                {"title": "\", \"title\": {", // "title": it's gone
                 "clips": [{"source": "a//b", /* "source": 1, */ "metadata": {"in": 0}, "in": 1},
                           {"source": "c", "in": 2}]}
                """#)
        #expect(timeline.clips.map(\.in) == [1, 2])
    }
}
