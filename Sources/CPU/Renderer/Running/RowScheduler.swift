import Dispatch
import Synchronization

/// Shares a picture's rows among the cores, a band at a time.
struct RowScheduler: Sendable {
    let threads: Int

    /// The next bands of rows that nobody has taken yet.
    final class Bands: Sendable {
        private let taken = Atomic(0)
        fileprivate let height: Int
        fileprivate let rows: Int

        fileprivate init(height: Int, rows: Int) {
            self.height = height
            self.rows = rows
        }

        func next() -> (first: Int32, end: Int32)? {
            let first = taken.add(height, ordering: .relaxed).oldValue
            return first < rows ? (Int32(first), Int32(min(first + height, rows))) : nil
        }
    }

    /// Calls `work` on several threads, this one among them, and returns when all have returned.
    /// `work` must touch nothing but the rows that it takes.
    func distribute(rows: Int, _ work: (Bands) -> Void) {
        // Tall bands reuse more of their cached rows, and short ones end more evenly.
        let bands = Bands(height: min(max(rows / (4 * threads) / 16, 1), 4) * 16, rows: rows)
        withoutActuallyEscaping(work) { work in
            nonisolated(unsafe) let work = work
            DispatchQueue.concurrentPerform(iterations: min(threads, rows / bands.height + 1)) {
                _ in work(bands)
            }
        }
    }
}
