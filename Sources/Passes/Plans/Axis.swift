import Glibc
import HalationCore

/// How a run of output pixels falls on an image's columns or rows, and how it is filtered.
///
/// Positions are in the image's pixels, with the first one's centre at ½. Output pixel `i` is
/// centred on `start + step × (i + ½)`.
package struct Axis: Hashable, Sendable {
    package enum Kernel: Hashable, Sendable {
        /// Between the two nearest pixels, whatever the step.
        case linear
        /// A triangle that widens with the step.
        case tent
        /// Catmull-Rom, widened with the step so that shrinking does not alias.
        case cubic
        case gaussian(sigma: Double)
    }

    package var count: Int
    package var start = 0.0
    package var step = 1.0
    package var kernel = Kernel.linear

    var isIdentity: Bool { self == Axis(count: count) }

    /// The same positions on a chroma plane.
    func subsampled(shift: Int, isCosited: Bool) -> Axis {
        let factor = Double(1 << shift)
        let offset = isCosited ? (factor - 1) / 2 : 0
        return Axis(
            count: count, start: (start + offset) / factor, step: step / factor, kernel: kernel)
    }

    /// The image positions of `outer`, whose own positions are on this axis's output.
    func followed(by outer: Axis) -> Axis {
        Axis(
            count: outer.count, start: start + step * outer.start, step: step * outer.step,
            kernel: outer.kernel)
    }

    /// How far the kernel reaches on each side, in the image's pixels.
    var reach: Double {
        switch kernel {
        case .linear: 1
        case .tent: max(abs(step), 1)
        case .cubic: 2 * max(abs(step), 1)
        // Beyond 3.5 sigma lies an eighth of one 8-bit code value.
        case .gaussian(let sigma): (3.5 * sigma).rounded(.down) + 1
        }
    }

    /// The kernel at a distance in the image's pixels, before it is normalised.
    func weight(at distance: Double) -> Double {
        let fraction = abs(distance) / reach
        guard fraction < 1 else { return 0 }
        switch kernel {
        case .linear, .tent:
            return 1 - fraction
        case .cubic:
            let x = 2 * fraction
            return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((2.5 - 0.5 * x) * x - 4) * x + 2
        case .gaussian(let sigma):
            return exp(-distance * distance / (2 * sigma * sigma))
        }
    }
}
