import CHalationLibav
import HalationCore

/// Finds the frequencies in a fixed number of samples.
package final class FourierTransform {
    private var context: OpaquePointer?
    private var transform: av_tx_fn?
    private let length: Int

    package init(length: Int) throws {
        self.length = length
        var scale: Float = 1
        try av_tx_init(
            &context, &transform, AV_TX_FLOAT_FFT, 0, Int32(length), &scale,
            UInt64(AV_TX_UNALIGNED.rawValue)
        ).check(.outOfMemory, "analyse the sound")
    }

    deinit {
        av_tx_uninit(&context)
    }

    /// The squared magnitude of each step of frequency below half the sample rate.
    package func powers(of samples: [Float]) -> [Float] {
        precondition(samples.count == length)
        var (input, output) = (samples.map { SIMD2($0, 0) }, samples.map { _ in SIMD2<Float>.zero })
        transform?(context, &output, &input, MemoryLayout<SIMD2<Float>>.stride)
        return output.prefix(length / 2).map { $0.x * $0.x + $0.y * $0.y }
    }
}
