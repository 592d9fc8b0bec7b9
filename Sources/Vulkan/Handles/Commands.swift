import CHalationVulkan
import HalationCore

/// One stage's command buffer for one frame in flight: recorded afresh for each frame, timed on
/// the device, and followed by a semaphore that the next stage waits for.
final class Commands {
    let handle: VkCommandBuffer
    let device: Device
    let queue: Device.Queue
    /// The pipelines that were recorded since the last submission, and how much of one each takes.
    var unsubmitted: [(capacity: Guarded<Int?>, load: Double)] = []
    /// Whether the device may still be at work on a band that it failed to finish.
    private(set) var isStuck = false
    private let pool: Owned
    private let timestamps: Owned
    private let finished: Owned
    private let timeLimit: Duration
    /// The stage before, until it has been submitted.
    private var previous: Commands?
    private var bandFence: Fence?
    /// The time of the submissions that this recording has made already.
    private var flushedSeconds = 0.0

    init(on device: Device, queue: Device.Queue, timeLimit: Duration = Limits.shaderTime) throws {
        self.timeLimit = timeLimit
        self.device = device
        self.queue = queue
        let poolInfo = VkCommandPoolCreateInfo(
            sType: VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, pNext: nil,
            flags: VK_COMMAND_POOL_CREATE_TRANSIENT_BIT.rawValue, queueFamilyIndex: queue.family)
        pool = try Owned(
            "a command pool", on: device, poolInfo, vkCreateCommandPool, vkDestroyCommandPool)
        var info = VkCommandBufferAllocateInfo(
            sType: VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, pNext: nil,
            commandPool: pool.handle, level: VK_COMMAND_BUFFER_LEVEL_PRIMARY, commandBufferCount: 1)
        handle = try create("a command buffer") {
            vkAllocateCommandBuffers(device.handle, &info, $0)
        }
        let queryInfo = VkQueryPoolCreateInfo(
            sType: VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, pNext: nil, flags: 0,
            queryType: VK_QUERY_TYPE_TIMESTAMP, queryCount: 2, pipelineStatistics: 0)
        timestamps = try Owned(
            "timestamps", on: device, queryInfo, vkCreateQueryPool, vkDestroyQueryPool)
        let semaphoreInfo = VkSemaphoreCreateInfo(
            sType: VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, pNext: nil, flags: 0)
        finished = try Owned(
            "a semaphore", on: device, semaphoreInfo, vkCreateSemaphore, vkDestroySemaphore)
    }

    /// Submitting the commands submits the stage before them, and they wait for it.
    func record(after previous: Commands? = nil, _ body: () throws -> Void) throws {
        (self.previous, flushedSeconds, unsubmitted) = (previous, 0, [])
        try begin()
        try body()
        try end()
    }

    /// Records some commands, runs them, and blocks until they are done. `objects` are what they
    /// refer to.
    func run(signalling fence: Fence, using objects: [AnyObject], _ body: (Commands) -> Void) throws
    {
        try record { body(self) }
        try device.abandoning(objects + [self, fence]) {
            try submit(signalling: fence)
            try fence.wait(atMost: timeLimit)
        }
    }

    /// Runs what has been recorded so far, and returns the seconds that it took. Recording goes on.
    @discardableResult
    func flush() throws -> Double {
        let fence = try bandFence ?? Fence(on: device)
        bandFence = fence
        try end()
        isStuck = true
        let waited = try ContinuousClock().measure {
            try submit(signalling: fence)
            try fence.wait(atMost: timeLimit)
        }
        isStuck = false
        let seconds = measuredSeconds ?? waited.seconds
        forgetCapacities(ifTooSlow: seconds)
        flushedSeconds += seconds
        guard flushedSeconds < timeLimit.seconds else {
            throw HalationError.shaderTimeout(after: timeLimit)
        }
        try begin()
        return seconds
    }

    /// How long the finished commands took on the device, as far as its queue can tell.
    func finish() -> Double {
        let seconds = measuredSeconds ?? 0
        forgetCapacities(ifTooSlow: seconds)
        return flushedSeconds + seconds
    }

    private func begin() throws {
        try vkResetCommandPool(device.handle, pool.handle, 0).check("reset commands")
        vkResetQueryPool(device.handle, timestamps.handle, 0, 2)
        var info = VkCommandBufferBeginInfo(
            sType: VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, pNext: nil,
            flags: VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT.rawValue, pInheritanceInfo: nil)
        try vkBeginCommandBuffer(handle, &info).check("record commands")
        stamp(0)
    }

    private func end() throws {
        stamp(1)
        try vkEndCommandBuffer(handle).check("record commands")
    }

    private func stamp(_ index: UInt32) {
        guard queue.hasTimestamps else { return }
        vkCmdWriteTimestamp(handle, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps.handle, index)
    }

    /// The last stage signals a fence, and any other its semaphore.
    func submit(signalling fence: Fence? = nil) throws {
        let previous = previous.take()
        try previous?.submit()
        device.submissions.add(1, ordering: .relaxed)
        try CallMemory.with { callMemory in
            var info = VkSubmitInfo(
                sType: VK_STRUCTURE_TYPE_SUBMIT_INFO, pNext: nil,
                waitSemaphoreCount: previous == nil ? 0 : 1,
                pWaitSemaphores: callMemory.one(previous?.finished.handle),
                pWaitDstStageMask: callMemory.one(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT.rawValue),
                commandBufferCount: 1, pCommandBuffers: callMemory.one(handle),
                signalSemaphoreCount: fence == nil ? 1 : 0,
                pSignalSemaphores: callMemory.one(finished.handle))
            try queue.handle.withLock { vkQueueSubmit($0, 1, &info, fence?.handle) }.check(
                "submit a frame")
        }
    }

    private var measuredSeconds: Double? {
        var ticks: [UInt64] = [0, 0]
        guard queue.hasTimestamps,
            vkGetQueryPoolResults(
                device.handle, timestamps.handle, 0, 2, 16, &ticks, 8,
                VK_QUERY_RESULT_64_BIT.rawValue) == VK_SUCCESS,
            ticks[1] > ticks[0]
        else { return nil }
        return Double(ticks[1] - ticks[0]) * Double(device.physical.limits.timestampPeriod) / 1e9
    }

    /// A point in the pipeline, and how memory is touched there.
    struct Access {
        let stage: VkPipelineStageFlagBits
        let mask: VkAccessFlags

        static let none = Access(stage: VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, mask: 0)
        static let copying = Access(
            stage: VK_PIPELINE_STAGE_TRANSFER_BIT, mask: VK_ACCESS_TRANSFER_WRITE_BIT.rawValue)
        static let shading = Access(
            stage: VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
            mask: VK_ACCESS_SHADER_READ_BIT.rawValue | VK_ACCESS_SHADER_WRITE_BIT.rawValue)
        static let hostReading = Access(
            stage: VK_PIPELINE_STAGE_HOST_BIT, mask: VK_ACCESS_HOST_READ_BIT.rawValue)
    }

    func barrier(from before: Access, to after: Access) {
        var barrier = VkMemoryBarrier(
            sType: VK_STRUCTURE_TYPE_MEMORY_BARRIER, pNext: nil, srcAccessMask: before.mask,
            dstAccessMask: after.mask)
        vkCmdPipelineBarrier(
            handle, before.stage.rawValue, after.stage.rawValue, 0, 1, &barrier, 0, nil, 0, nil)
    }

    func transition(
        _ image: Image, from before: (VkImageLayout, Access), to after: (VkImageLayout, Access)
    ) {
        var barrier = VkImageMemoryBarrier(
            sType: VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, pNext: nil, srcAccessMask: before.1.mask,
            dstAccessMask: after.1.mask, oldLayout: before.0, newLayout: after.0,
            srcQueueFamilyIndex: VK_QUEUE_FAMILY_IGNORED,
            dstQueueFamilyIndex: VK_QUEUE_FAMILY_IGNORED,
            image: image.handle, subresourceRange: Image.whole)
        vkCmdPipelineBarrier(
            handle, before.1.stage.rawValue, after.1.stage.rawValue, 0, 0, nil, 0, nil, 1, &barrier)
    }

    func copy(_ source: Buffer, to target: Buffer, byteCount: Int) {
        var region = VkBufferCopy(srcOffset: 0, dstOffset: 0, size: VkDeviceSize(byteCount))
        vkCmdCopyBuffer(handle, source.handle, target.handle, 1, &region)
    }

    /// Fills a whole image, and leaves it ready for shaders.
    func copy(_ source: Buffer, offset: Int, to image: Image) {
        let filling = (VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, Access.copying)
        transition(image, from: (VK_IMAGE_LAYOUT_UNDEFINED, .none), to: filling)
        var region = VkBufferImageCopy(whole: image.size, at: offset)
        vkCmdCopyBufferToImage(handle, source.handle, image.handle, filling.0, 1, &region)
        transition(image, from: filling, to: (VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, .none))
    }
}
