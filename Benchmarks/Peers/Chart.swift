import Glibc
import HalationCore

extension Scoreboard {
    /// The speed-ups as an SVG bar chart. The scale is logarithmic, and bars start at a draw.
    var chart: String {
        let (draw, doubling, pitch) = (450.0, 52.0, 24)
        let height = speedups.count * pitch + 44
        let bars = speedups.enumerated().map { index, speedup in
            let (top, end) = (
                36 + index * pitch, draw + doubling * log2(speedup.ratio.clamped(to: 0.5...128))
            )
            let (left, width) = (
                min(draw, end).formatted(upTo: 1), abs(end - draw).formatted(upTo: 1)
            )
            return """
                <text x="\(draw - doubling - 6)" y="\(top + 13)" text-anchor="end">\(speedup.work)</text>
                <rect x="\(left)" y="\(top)" width="\(width)" height="17" fill="\(speedup.ratio >= 1 ? "#e0622d" : "#888")"/>
                <text x="\((max(draw, end) + 6).formatted(upTo: 1))" y="\(top + 13)">\(speedup.ratio.formatted(places: speedup.ratio < 10 ? 2 : 0))x</text>
                """
        }
        return """
            <svg xmlns="http://www.w3.org/2000/svg" viewBox="-160 0 1040 \(height)" width="1040" font-family="sans-serif" font-size="13">
            <rect x="-160" width="1040" height="\(height)" fill="#fff"/>
            <text x="440" y="20" text-anchor="middle" font-weight="bold">How many times as fast Halation is (logarithmic)</text>
            \(bars.joined(separator: "\n"))
            <path d="M\(draw) 30V\(height - 8)" stroke="#000"/>
            </svg>

            """
    }
}
