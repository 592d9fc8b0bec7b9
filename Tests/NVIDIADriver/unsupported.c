// libav does not load a library that lacks any of these, though it calls none of them here.

/// CUDA_ERROR_NOT_SUPPORTED. One function serves every signature, since it reads no argument.
static int unsupported(void) {
    return 801;
}

#define UNSUPPORTED(name) int name(void) __attribute__((alias("unsupported")))

UNSUPPORTED(cuDeviceComputeCapability);
UNSUPPORTED(cuCtxSetLimit);
UNSUPPORTED(cuMemAllocPitch_v2);
UNSUPPORTED(cuMemAllocManaged);
UNSUPPORTED(cuMemsetD8Async);
UNSUPPORTED(cuMemcpy);
UNSUPPORTED(cuMemcpyAsync);
UNSUPPORTED(cuMemcpy2D_v2);
UNSUPPORTED(cuMemcpyHtoD_v2);
UNSUPPORTED(cuMemcpyHtoDAsync_v2);
UNSUPPORTED(cuMemcpyDtoH_v2);
UNSUPPORTED(cuMemcpyDtoHAsync_v2);
UNSUPPORTED(cuMemcpyDtoD_v2);
UNSUPPORTED(cuMemcpyDtoDAsync_v2);
UNSUPPORTED(cuCtxGetDevice);
UNSUPPORTED(cuDevicePrimaryCtxRetain);
UNSUPPORTED(cuDevicePrimaryCtxRelease);
UNSUPPORTED(cuDevicePrimaryCtxSetFlags);
UNSUPPORTED(cuDevicePrimaryCtxGetState);
UNSUPPORTED(cuDevicePrimaryCtxReset);
UNSUPPORTED(cuStreamCreate);
UNSUPPORTED(cuStreamQuery);
UNSUPPORTED(cuStreamDestroy_v2);
UNSUPPORTED(cuStreamAddCallback);
UNSUPPORTED(cuEventCreate);
UNSUPPORTED(cuEventDestroy_v2);
UNSUPPORTED(cuEventSynchronize);
UNSUPPORTED(cuEventQuery);
UNSUPPORTED(cuEventRecord);
UNSUPPORTED(cuLaunchKernel);
UNSUPPORTED(cuLinkCreate);
UNSUPPORTED(cuLinkAddData);
UNSUPPORTED(cuLinkComplete);
UNSUPPORTED(cuLinkDestroy);
UNSUPPORTED(cuModuleLoadData);
UNSUPPORTED(cuModuleUnload);
UNSUPPORTED(cuModuleGetFunction);
UNSUPPORTED(cuModuleGetGlobal);
UNSUPPORTED(cuTexObjectCreate);
UNSUPPORTED(cuTexObjectDestroy);
UNSUPPORTED(cuGLGetDevices_v2);
UNSUPPORTED(cuGraphicsGLRegisterImage);
UNSUPPORTED(cuGraphicsUnregisterResource);
UNSUPPORTED(cuGraphicsMapResources);
UNSUPPORTED(cuGraphicsUnmapResources);
UNSUPPORTED(cuGraphicsSubResourceGetMappedArray);
UNSUPPORTED(cuGraphicsResourceGetMappedPointer_v2);
UNSUPPORTED(cuArray3DCreate_v2);
UNSUPPORTED(cuArrayDestroy);
UNSUPPORTED(cuvidGetDecodeStatus);
UNSUPPORTED(cuvidReconfigureDecoder);
UNSUPPORTED(cuvidCtxLockCreate);
UNSUPPORTED(cuvidCtxLockDestroy);
UNSUPPORTED(cuvidCtxLock);
UNSUPPORTED(cuvidCtxUnlock);
UNSUPPORTED(cuvidCreateVideoSource);
UNSUPPORTED(cuvidCreateVideoSourceW);
UNSUPPORTED(cuvidDestroyVideoSource);
UNSUPPORTED(cuvidSetVideoSourceState);
UNSUPPORTED(cuvidGetVideoSourceState);
UNSUPPORTED(cuvidGetSourceVideoFormat);
UNSUPPORTED(cuvidGetSourceAudioFormat);
UNSUPPORTED(cuvidCreateVideoParser);
UNSUPPORTED(cuvidParseVideoData);
UNSUPPORTED(cuvidDestroyVideoParser);
