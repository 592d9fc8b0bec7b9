import HalationTestbed

struct ControlGroupTests {
    private func limits(_ groups: String, _ files: [String: String]) throws -> [Int?] {
        let workspace = try Workspace()
        try workspace.write("proc/self/cgroup", groups)
        for (name, text) in files {
            try workspace.write("sys/fs/cgroup/\(name)", text + "\n")
        }
        let found = ControlGroups(root: workspace.folder.path)
        return [found.memoryLimit, found.processorLimit]
    }

    @Test("In version 2, the tightest limit on the way up counts")
    func version2() throws {
        let files = [
            "pod/memory.max": "536870912", "pod/task/memory.max": "max", "other/memory.max": "4096",
            "pod/cpu.max": "400000 100000", "pod/task/cpu.max": "150000 100000",
        ]
        #expect(try limits("0::/pod/task\n", files) == [512 << 20, 2])
        #expect(
            try limits("0::/\n", ["memory.max": "max", "cpu.max": "max 100000"]) == [nil, nil])
    }

    @Test("In version 1 too, also where a container sees only its own group")
    func version1() throws {
        let groups = "5:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n0::/\n"
        var files = [
            "memory/memory.limit_in_bytes": "268435456", "cpu/cpu.cfs_quota_us": "300000",
            "cpu/cpu.cfs_period_us": "100000",
        ]
        #expect(try limits(groups, files) == [256 << 20, 3])
        files["cpu/cpu.cfs_quota_us"] = "-1"
        #expect(try limits(groups, files) == [256 << 20, nil])
    }
}
