import HalationTestbed

struct ThreadGroupTests {
    @Test("A queue keeps its order, and never lets its producer run far ahead")
    func boundedQueue() throws {
        let group = ThreadGroup()
        let queue: BoundedQueue<Int> = group.makeQueue(capacity: 3)
        let pushed = Guarded(0)
        group.spawn("producer") {
            for number in 0..<500 {
                try queue.push(number)
                pushed.withLock { $0 += 1 }
            }
            queue.finish()
        }
        var popped = 0
        while let number = try queue.pop() {
            #expect(number == popped)
            popped += 1
            #expect(pushed.current <= popped + 3)
        }
        try group.join()
        #expect(popped == 500)
    }

    @Test("The first failure frees every blocked thread, and is the one that is thrown")
    func firstFailure() throws {
        let group = ThreadGroup()
        let (full, empty): (BoundedQueue<Int>, BoundedQueue<Int>) = (
            group.makeQueue(capacity: 1), group.makeQueue(capacity: 1)
        )
        group.spawn("producer") { try (0..<9).forEach(full.push) }
        group.spawn("consumer") { _ = try empty.pop() }
        group.spawn("faulty") { throw HalationError(.diskFull, "no room") }
        #expect(try failure { try group.join() }.code == .diskFull)
    }
}
