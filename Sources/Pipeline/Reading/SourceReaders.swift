import HalationCache
import HalationCore
import HalationMedia
import HalationPlanning

/// Deals each frame's requests out to readers, so that every decoder runs straight on for as long
/// as it can, and opens and closes those within the memory that is allowed.
final class SourceReaders {
    /// One frame's requests, on their way.
    struct Order {
        /// Orders are numbered as they are made.
        fileprivate let number: Int
        fileprivate let tickets: [SourceReader.Ticket]

        var usesProxies: Bool { tickets.contains { $0.reader.key.proxy != nil } }

        func withdraw() {
            for ticket in tickets {
                ticket.withdraw()
            }
        }
    }

    private struct Slot {
        let reader: SourceReader
        /// The orders that it has served without a break.
        var orders: ClosedRange<Int>
        var latest: SourceRequest
        /// Up to this order its clip goes on, though it may be hidden for a while.
        var wantedUntil: Int
    }

    private let environment: SourceReader.Environment
    private let store: FileStore?
    private let memory: Int
    private let isForViewing: Bool
    /// How many readers may start before their frames are due.
    private let lead: Int
    private var slots: [Slot] = []
    private var brokenProxies: Set<Proxy> = []
    /// The number of the order that is due, and of the next to be made.
    private var due = 0
    private var count = 0

    /// Up to this gap, decoding on to the next cut is cheaper than seeking to it.
    private static let longestGap: Time = 2

    init(for purpose: FramePipeline.Purpose, resources: EngineResources, metrics: JobMetrics) {
        let settings = resources.settings
        memory = settings.memory
        lead = (settings.threads / 2).clamped(to: 2...8)
        (isForViewing, store) =
            switch purpose {
            case .export: (false, nil)
            case .viewing(let usesProxies): (true, usesProxies ? resources.store : nil)
            }
        environment = SourceReader.Environment(
            decoding: resources.decoding, sharing: resources.sharing, store: resources.store,
            cache: resources.cache, background: isForViewing ? resources.background : nil,
            metrics: metrics)
    }

    /// Starts reading a frame's sources. For one that `isEarly`, it is nil if they must wait.
    func order(
        _ requests: [SourceRequest], isEarly: Bool,
        interruption: @escaping @Sendable () throws -> Void
    ) -> Order? {
        let keys = requests.map { SourceReader.Key(subject: $0.subject, proxy: proxy(of: $0)) }
        let chosen = chooseSlots(for: requests, keys: keys)
        let waking = zip(keys, chosen).filter { $1.map { isIdle(slots[$0]) } ?? true }.map(\.0)
        guard !isEarly || waking.isEmpty || hasRoom(for: waking) else { return nil }
        let others = slots.indices.filter { !isIdle(slots[$0]) && !chosen.contains($0) }
        let reversedCount = max(
            (requests + others.map { slots[$0].latest }).count { $0.outlook.step < 0 }, 1)
        let tickets = requests.indices.map { index in
            assign(requests[index], with: keys[index], to: chosen[index])
                .order(
                    requests[index], byteLimit: memory / 4 / reversedCount,
                    interruption: interruption)
        }
        defer { count += 1 }
        return Order(number: count, tickets: tickets)
    }

    /// Says which order is due, and closes the readers that are no longer worth their memory.
    func advance(to order: Order) {
        due = order.number
        let idle = slots.filter(isIdle).sorted { $0.orders.upperBound > $1.orders.upperBound }
        guard !idle.isEmpty else { return }
        var free = memory - slots.filter { !isIdle($0) }.reduce(0) { $0 + $1.reader.byteCount }
        // A viewer comes back to what it has seen, and an export only to a file that is cut again.
        var spare = isForViewing ? (count: 12, bytes: 256 << 20) : (count: 1, bytes: 80 << 20)
        for slot in idle {
            let (bytes, isWanted) = (slot.reader.byteCount, slot.wantedUntil >= due)
            // One that played backwards may hold far more than its decoder does.
            guard slot.latest.outlook.step >= 0, bytes <= free,
                isWanted || (spare.count > 0 && bytes <= spare.bytes)
            else {
                slots.removeAll { $0.reader === slot.reader }
                continue
            }
            free -= bytes
            if !isWanted { spare = (spare.count - 1, spare.bytes - bytes) }
        }
    }

    /// Blocks until an order's frames are there. It is nil if a proxy has turned out to be broken.
    func collect(_ order: Order) throws -> [SourceFrame?]? {
        var frames: [SourceFrame?] = []
        for ticket in order.tickets {
            let key = ticket.reader.key
            do {
                frames.append(try ticket.redeem())
            } catch let error as HalationError {
                if let proxy = key.proxy {
                    // It is damaged, or has just been evicted. The next preview makes it again.
                    store?.remove(proxy.key)
                    brokenProxies.insert(proxy)
                    return nil
                }
                guard isForViewing, key.subject.canvas != nil else { throw error }
                // Its subtitles or its font passed the build, so they are being edited.
                try environment.metrics.warnings.add(error)
                frames.append(nil)
            }
        }
        return frames
    }

    /// Says that all orders so far are done with, and that the next may be for any frame.
    func startOver() {
        due = count
        for index in slots.indices {
            slots[index].wantedUntil = -1
        }
    }

    /// Blocks until all that was withdrawn has stopped.
    func close() {
        slots = []
        environment.threadCount.wait(until: { $0 == 0 }, then: { _ in })
    }

    private func isIdle(_ slot: Slot) -> Bool { slot.orders.upperBound < due }

    private func proxy(of request: SourceRequest) -> Proxy? {
        guard let store, let proxy = Proxy(of: request.subject.source),
            !brokenProxies.contains(proxy)
        else { return nil }
        return slots.contains { $0.reader.key.proxy == proxy } || store.lease(proxy.key) != nil
            ? proxy : nil
    }

    /// For each request: its clip's own reader, or else one that stands just before it, or else
    /// one that has nothing to do.
    private func chooseSlots(for requests: [SourceRequest], keys: [SourceReader.Key]) -> [Int?] {
        let rules: [(Slot, SourceRequest) -> Bool] = [
            { $0.latest.outlook.use == $1.outlook.use },
            { (0..<Self.longestGap).contains($1.time - $0.latest.time) },
            { [self] slot, _ in isIdle(slot) && slot.wantedUntil < due },
        ]
        var chosen = [Int?](repeating: nil, count: requests.count)
        for suits in rules {
            for index in requests.indices where chosen[index] == nil {
                chosen[index] = slots.indices.first {
                    slots[$0].reader.key == keys[index] && suits(slots[$0], requests[index])
                        && !chosen.contains($0)
                }
            }
        }
        return chosen
    }

    private func hasRoom(for keys: [SourceReader.Key]) -> Bool {
        let busy = slots.filter { !isIdle($0) }
        let bytes = (busy.map(\.reader.key) + keys).map {
            $0.byteCount(threads: environment.decoding.threads)
        }
        return busy.count { $0.orders.lowerBound > due } < lead && bytes.reduce(0, +) <= memory
    }

    private func assign(
        _ request: SourceRequest, with key: SourceReader.Key, to index: Int?
    ) -> SourceReader {
        let known = index.map { slots[$0] }
        let first = known.flatMap { isIdle($0) ? nil : $0.orders.lowerBound } ?? count
        let slot = Slot(
            reader: known?.reader ?? SourceReader(key, in: environment), orders: first...count,
            latest: request, wantedUntil: count + request.outlook.framesLeft)
        if let index { slots[index] = slot } else { slots.append(slot) }
        return slot.reader
    }
}
