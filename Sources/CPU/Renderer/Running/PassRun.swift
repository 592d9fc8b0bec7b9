import HalationCore
import HalationEffects
import HalationKernels
import HalationPasses

/// One pass with all that it reads and writes in place, and its scratch memory laid out.
struct PassRun {
    private let size: Size
    private let routine: Routine
    private let constants: [Float]
    private var channels: [HalationChannel] = []
    /// Keeps what the channels point to.
    private var filters: [Filter] = []
    /// The end of the scratch memory so far, in floats.
    private var end: Int

    init(_ pass: Pass, routine: Routine) {
        size = pass.size
        constants = routine.constants(for: pass.values)
        self.routine = routine
        end = routine.end
    }

    /// Adds the next channel, which has no filters if it is a constant.
    mutating func add(
        _ channel: HalationChannel, filters pair: (across: Filter, down: Filter, rowStep: Double)?
    ) {
        var channel = channel
        channel.cache = -1
        if let pair {
            (channel.across, channel.down) = (pair.across.view, pair.down.view)
            filters += [pair.across, pair.down]
            channel.advance = Int32(min(pair.rowStep, Double(pair.down.taps)).rounded(.up))
            if pair.rowStep < 1, pair.across.taps > 2, pair.down.taps.nonzeroBitCount == 1 {
                let rows = pair.down.taps * size.width.dividedRoundingUp(by: HalationStripLength)
                channel.cache = reserve(rows * (HalationStripLength + 1))
            }
        }
        channels.append(channel)
    }

    private mutating func reserve(_ count: Int) -> Int32 {
        defer { end += count.roundedUp(toMultipleOf: HalationBlockLength) }
        return Int32(end)
    }

    /// Draws every row, and returns false if that was not done by the deadline.
    consuming func draw(
        to targets: [HalationTarget], textures: [HalationPlane], tables: [LookupTable],
        on renderer: CPURenderer, deadline: Double
    ) throws -> Bool {
        let rows = tables.map(renderer.pinnedRows)
        let views = zip(tables, rows).map {
            HalationTable(rows: $1.start, count: Int32($0.rows.count), side: Int32($0.cubeSide))
        }
        let pinned = (Pinned(channels), Pinned(textures), Pinned(views), Pinned(targets))
        defer { withExtendedLifetime((pinned, rows, filters, routine)) {} }
        var pass = HalationPass(
            width: Int32(size.width), height: Int32(size.height), steps: routine.steps.start,
            stepCount: Int32(routine.stepCount), setupCount: Int32(routine.setupCount),
            code: routine.code,
            channels: pinned.0.start, channelCount: Int32(channels.count), textures: pinned.1.start,
            tables: pinned.2.start, targets: pinned.3.start, flags: Int32(routine.flags), chroma: 0,
            line: 0, spill: 0,
            deadline: deadline)
        pass.chroma = reserve(HalationStripLength + HalationBlockLength)
        pass.spill = reserve(routine.spillCount)
        pass.line = reserve(filters.map(\.span).max() ?? 0)
        let (byteCount, constants, prepared) = (
            end * MemoryLayout<Float>.stride, constants, pass
        )
        let outcome = Guarded(Result<Bool, any Error>.success(true))
        renderer.scheduler.distribute(rows: size.height) { bands in
            do {
                let scratch = try renderer.scratchPool.memory(byteCount: byteCount)
                defer { withExtendedLifetime(scratch) {} }
                let floats = scratch.item.base.assumingMemoryBound(to: Float.self)
                floats.update(from: constants, count: constants.count)
                var pass = prepared
                while let band = bands.next() {
                    guard renderer.kernels.draw(&pass, floats, band.first, band.end) else {
                        return outcome.withLock { $0 = .success(false) }
                    }
                }
            } catch {
                outcome.withLock { $0 = .failure(error) }
            }
        }
        return try outcome.current.get()
    }
}
