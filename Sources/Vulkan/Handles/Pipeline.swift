import CHalationVulkan
import HalationCache
import HalationCore

/// A compiled pass. It never changes, and Vulkan lets any thread record with it.
final class Pipeline: @unchecked Sendable {
    /// What is bound to one of a shader's bindings, which are numbered in order.
    enum Binding {
        case uniforms(Buffer, Range<Int>)
        case storage(Buffer)
        case target(Image)
        case sampler(Owned)
        case sampled(Image, layout: VkImageLayout)

        fileprivate var type: VkDescriptorType {
            switch self {
            case .uniforms: VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
            case .storage: VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
            case .target: VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
            case .sampler: VK_DESCRIPTOR_TYPE_SAMPLER
            case .sampled: VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE
            }
        }
    }

    private let device: Device
    private let setLayout: Owned
    private let layout: Owned
    private let pipeline: Owned
    /// How many workgroups it may draw in one submission, once that is known. See `Bands`.
    private let capacity = Guarded<Int?>(nil)

    /// Compiles `spirv` for bindings of these kinds, with the driver's help from `cache`.
    init(spirv: [UInt32], bindings: [Binding], on device: Device, cache: DiskCache) throws {
        self.device = device
        let callMemory = CallMemory()
        defer { withExtendedLifetime(callMemory) {} }
        let entries = bindings.enumerated().map { index, binding in
            VkDescriptorSetLayoutBinding(
                binding: UInt32(index), descriptorType: binding.type, descriptorCount: 1,
                stageFlags: VK_SHADER_STAGE_COMPUTE_BIT.rawValue, pImmutableSamplers: nil)
        }
        let setInfo = VkDescriptorSetLayoutCreateInfo(
            sType: VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, pNext: nil, flags: 0,
            bindingCount: UInt32(entries.count), pBindings: callMemory.array(entries))
        setLayout = try Owned(
            "a set layout", on: device, setInfo, vkCreateDescriptorSetLayout,
            vkDestroyDescriptorSetLayout)
        let layoutInfo = VkPipelineLayoutCreateInfo(
            sType: VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, pNext: nil, flags: 0,
            setLayoutCount: 1, pSetLayouts: callMemory.one(setLayout.handle),
            pushConstantRangeCount: 0,
            pPushConstantRanges: nil)
        layout = try Owned(
            "a pipeline layout", on: device, layoutInfo, vkCreatePipelineLayout,
            vkDestroyPipelineLayout)
        pipeline = try Self.compile(spirv, layout: layout, on: device, cache: cache)
    }

    private static func compile(
        _ spirv: [UInt32], layout: Owned, on device: Device, cache: DiskCache
    ) throws -> Owned {
        try CallMemory.with { callMemory in
            let moduleInfo = VkShaderModuleCreateInfo(
                sType: VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, pNext: nil, flags: 0,
                codeSize: spirv.count * 4, pCode: callMemory.array(spirv))
            let module = try Owned(
                "a shader", on: device, moduleInfo, vkCreateShaderModule, vkDestroyShaderModule)
            let key = Digest(
                "\(spirv.withUnsafeBytes(Digest.init))", device.physical.driverIdentity)
            let saved = cache.load(key)
            let cacheInfo = VkPipelineCacheCreateInfo(
                sType: VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, pNext: nil, flags: 0,
                initialDataSize: saved?.count ?? 0, pInitialData: callMemory.array(saved ?? []))
            let driverCache = try Owned(
                "a pipeline cache", on: device, cacheInfo, vkCreatePipelineCache,
                vkDestroyPipelineCache)
            var info = VkComputePipelineCreateInfo()
            info.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO
            info.flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT.rawValue
            info.layout = layout.handle
            info.stage = VkPipelineShaderStageCreateInfo(
                sType: VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, pNext: nil, flags: 0,
                stage: VK_SHADER_STAGE_COMPUTE_BIT, module: module.handle,
                pName: callMemory.string("main"), pSpecializationInfo: nil)
            defer { withExtendedLifetime((module, driverCache)) {} }
            let pipeline = try Owned(
                "a pipeline", on: device, info,
                { vkCreateComputePipelines($0, driverCache.handle, 1, $1, $2, $3) },
                vkDestroyPipeline)
            var count = 0
            if saved == nil,
                vkGetPipelineCacheData(device.handle, driverCache.handle, &count, nil) == VK_SUCCESS
            {
                var data = [UInt8](repeating: 0, count: count)
                if vkGetPipelineCacheData(device.handle, driverCache.handle, &count, &data)
                    == VK_SUCCESS
                {
                    cache.store(Array(data.prefix(count)), for: key)
                }
            }
            return pipeline
        }
    }

    /// Records a dispatch of `groups` workgroups.
    func dispatch(
        _ groups: Size, bindings: [Binding], sets: DescriptorPool, in commands: Commands
    ) throws {
        var set: VkDescriptorSet? = try sets.allocate(setLayout)
        CallMemory.with { callMemory in
            let writes = bindings.enumerated().map { index, binding in
                var write = VkWriteDescriptorSet()
                write.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET
                write.dstSet = set
                write.dstBinding = UInt32(index)
                write.descriptorCount = 1
                write.descriptorType = binding.type
                switch binding {
                case .uniforms(let buffer, let range):
                    write.pBufferInfo = callMemory.one(
                        .init(
                            buffer: buffer.handle, offset: VkDeviceSize(range.lowerBound),
                            range: VkDeviceSize(range.count)))
                case .storage(let buffer):
                    write.pBufferInfo = callMemory.one(
                        .init(buffer: buffer.handle, offset: 0, range: VK_WHOLE_SIZE))
                case .target(let image):
                    write.pImageInfo = callMemory.one(
                        .init(
                            sampler: nil, imageView: image.view.handle,
                            imageLayout: VK_IMAGE_LAYOUT_GENERAL))
                case .sampler(let sampler):
                    write.pImageInfo = callMemory.one(
                        .init(
                            sampler: sampler.handle, imageView: nil,
                            imageLayout: VK_IMAGE_LAYOUT_UNDEFINED))
                case .sampled(let image, let layout):
                    write.pImageInfo = callMemory.one(
                        .init(sampler: nil, imageView: image.view.handle, imageLayout: layout))
                }
                return write
            }
            vkUpdateDescriptorSets(device.handle, UInt32(writes.count), writes, 0, nil)
        }
        try commands.dispatch(groups, capacity: capacity) {
            vkCmdBindPipeline(commands.handle, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle)
            vkCmdBindDescriptorSets(
                commands.handle, VK_PIPELINE_BIND_POINT_COMPUTE, layout.handle, 0, 1, &set, 0, nil)
        }
    }
}
