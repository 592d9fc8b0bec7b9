import Glibc
import HalationCore

/// One 8-bit 4:2:0 frame, and the luma that effects should give it by their formulas.
struct Reference {
    let size: Size
    let bytes: [UInt8]

    /// The first frame of a file.
    init(_ name: String, size: Size, in footage: Footage) throws {
        self.size = size
        bytes = try footage.run(Footage.ffmpeg("-i \(name) -frames:v 1 -f rawvideo -")).bytes
    }

    func psnr(against luma: [Float]) -> Double {
        let squares = zip(bytes, luma).reduce(0.0) { $0 + pow(Double($1.0) - Double($1.1), 2) }
        return 10 * log10(255 * 255 * Double(luma.count) / squares)
    }

    /// A true Gaussian out to five sigma, with the edges extended.
    func blurred(sigma: Double) -> [Float] {
        let reach = Int(5 * sigma)
        let curve = (-reach...reach).map { exp(-Double($0 * $0) / (2 * sigma * sigma)) }
        let weights = curve.map { [total = curve.reduce(0, +)] in Float($0 / total) }
        /// Blurs down the columns, and transposes.
        func pass(_ pixels: [Float], width: Int, height: Int) -> [Float] {
            var result = pixels
            for y in 0..<height {
                var row = [Float](repeating: 0, count: width)
                for (tap, weight) in weights.enumerated() {
                    let start = (y + tap - reach).clamped(to: 0...height - 1) * width
                    for x in 0..<width {
                        row[x] += weight * pixels[start + x]
                    }
                }
                for x in 0..<width {
                    result[x * height + y] = row[x]
                }
            }
            return result
        }
        let luma = bytes.prefix(size.area).map(Float.init)
        return pass(
            pass(luma, width: size.width, height: size.height), width: size.height,
            height: size.width)
    }

    /// The five-effect grade, on BT.709 with the nearest chroma.
    var graded: [Float] {
        let sepia: [SIMD3<Double>] = [
            [0.393, 0.769, 0.189], [0.349, 0.686, 0.168], [0.272, 0.534, 0.131],
        ]
        return (0..<size.area).map { index in
            let (x, y) = (index % size.width, index / size.width)
            let chroma = size.area + y / 2 * size.width / 2 + x / 2
            let (blue, red) = (
                (Double(bytes[chroma]) - 128) / 224,
                (Double(bytes[chroma + size.area / 4]) - 128) / 224
            )
            var color =
                SIMD3(1.5748 * red, -0.1873 * blue - 0.4681 * red, 1.8556 * blue)
                + (Double(bytes[index]) - 16) / 219
            color = (color * pow(2, 0.3 / 2.4) - 0.5) * 1.1 + 0.5
            color = color * 1.2 - 0.2 * (color * [0.213, 0.715, 0.072]).sum()
            let offset = (SIMD2(Double(x), Double(y)) + 0.5) / size.vector - 0.5
            color =
                SIMD3((sepia[0] * color).sum(), (sepia[1] * color).sum(), (sepia[2] * color).sum())
                * (1 - (offset * offset).sum())
            return Float(
                16 + 219
                    * (color.clamped(lowerBound: .zero, upperBound: .one) * [
                        0.2126, 0.7152, 0.0722,
                    ]).sum())
        }
    }
}
