import HalationTestbed

struct RationalTests {
    @Test(
        "Times are read exactly",
        arguments: [
            ("2.5", Rational(5, 2)), (" 1:02.5 ", Rational(125, 2)), ("1:00:00", Rational(3_600)),
            ("1001/30000", Rational(1_001, 30_000)),
            ("-0:01.25", Rational(-5, 4)), ("1e-3", Rational(1, 1_000)),
            ("0.1234567", Rational(123_457, 1_000_000)),
        ])
    func reading(text: String, value: Rational) {
        #expect(Time(text) == value)
    }

    @Test(
        "What is no time is refused",
        arguments: [
            "", "soon", "1/0", "1:61", "1.5:00", "1:2:3:4", "nan", "inf", "1e308", "0x10", "1,5",
        ])
    func refusing(text: String) {
        #expect(Time(text) == nil)
    }

    @Test("Arithmetic is exact, and text holds every value")
    func exactness() {
        var random = SeededGenerator(seed: 1)
        for _ in 0..<500 {
            let (a, b, c, d) = (
                random.int(-9_999...9_999), random.int(1...9_999), random.int(1...9_999),
                random.int(1...9_999)
            )
            let (first, second) = (Rational(a, b), Rational(c, d))
            #expect(first + second == Rational(a * d + c * b, b * d))
            #expect(first / second == Rational(a * d, b * c))
            #expect((first < second) == (a * d < c * b))
            #expect(first.rounded == Int((Double(a) / Double(b) + 0.5).rounded(.down)))
            #expect(Rational(first.description) == first)
        }
    }

    @Test("A result too large to keep saturates, and does not trap")
    func saturation() {
        #expect(Rational(.max) * Rational(.max) == 9_000_000_000)
        #expect(Rational(-.max) - Rational(.max) == -9_000_000_000)
        #expect(Rational(1, .max) * Rational(1, .max) == 0)
    }
}
