import HalationTestbed

/// A Slurm cluster of two nodes, on loopback and in a folder of its own. It ends with this object.
final class Cluster {
    let environment: [String: String]
    private let workspace: Workspace
    private var daemons: [Subprocess] = []

    init() throws {
        workspace = try Workspace()
        environment = [
            "SLURM_CONF": workspace["slurm.conf"].path,
            "PATH": "\(ProcessInfo.processInfo.environment["PATH"] ?? "/usr/bin"):/usr/sbin",
        ]
        try workspace.write("slurm.conf", configuration())
        try run("mkdir state spool-one spool-two")
        try run("mungekey -c -k key")
        let folder = workspace.folder.path
        try start(
            "munged -F -f --key-file key -S \(folder)/munge --pid-file munge.pid --seed-file seed")
        try wait { workspace["munge"].exists }
        try start("slurmctld -D")
        for node in ["one", "two"] { try start("slurmd -D -N \(node)") }
        try wait { (try? run("sinfo -h -o %t"))?.trimmed == "idle" }
    }

    deinit {
        // Tasks are no children of the daemons, and would outlive them.
        _ = try? run("scancel --partition=main")
        try? wait { (try? run("squeue -h"))?.isEmpty ?? true }
        for daemon in daemons.reversed() {
            daemon.send(SIGTERM)
            _ = try? daemon.wait()
        }
    }

    private func configuration() throws -> String {
        let (folder, user) = (workspace.folder.path, try run("id -un").trimmed)
        let ports = try Self.freePorts()
        return """
            ClusterName=test
            SlurmUser=\(user)
            SlurmdUser=\(user)
            SlurmctldHost=localhost(127.0.0.1)
            SlurmctldPort=\(ports[0])
            MaxArraySize=4
            CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
            AuthType=auth/munge
            AuthInfo=socket=\(folder)/munge
            StateSaveLocation=\(folder)/state
            SlurmdSpoolDir=\(folder)/spool-%n
            SlurmctldPidFile=\(folder)/slurmctld.pid
            SlurmdPidFile=\(folder)/slurmd-%n.pid
            ProctrackType=proctrack/linuxproc
            TaskPlugin=task/none
            MpiDefault=none
            SelectType=select/cons_tres
            SelectTypeParameters=CR_CPU
            SchedulerParameters=batch_sched_delay=0,sched_interval=1
            SlurmdParameters=config_overrides
            ReturnToService=2
            NodeName=one NodeHostname=localhost NodeAddr=127.0.0.1 Port=\(ports[1]) CPUs=1
            NodeName=two NodeHostname=localhost NodeAddr=127.0.0.1 Port=\(ports[2]) CPUs=1
            PartitionName=main Nodes=one,two Default=YES State=UP

            """
    }

    private static func freePorts() throws -> [UInt16] {
        let sockets = (0..<3).map { _ in
            socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
        }
        defer { for socket in sockets { close(socket) } }
        return try sockets.map { socket in
            var (address, size) = (sockaddr_in(), socklen_t(MemoryLayout<sockaddr_in>.size))
            (address.sin_family, address.sin_addr.s_addr) = (
                sa_family_t(AF_INET), INADDR_LOOPBACK.bigEndian
            )
            let isBound = withUnsafeMutablePointer(to: &address) {
                $0.withMemoryRebound(to: sockaddr.self, capacity: 1) {
                    bind(socket, $0, size) == 0 && getsockname(socket, $0, &size) == 0
                }
            }
            try #require(isBound)
            return UInt16(bigEndian: address.sin_port)
        }
    }

    private func start(_ line: String) throws {
        daemons.append(try Subprocess(line.words, in: workspace.folder, environment: environment))
    }

    @discardableResult
    func run(_ line: String) throws -> String {
        try workspace.run(line.words, environment: environment).output
    }

    func wait(until isReady: () throws -> Bool) throws {
        // One look takes many seconds while the controller is down.
        let deadline = ContinuousClock.now + .seconds(120)
        while .now < deadline {
            if try isReady() { return }
            usleep(50_000)
        }
        throw Subprocess.Failure("the cluster is stuck: \(daemons.map { $0.errors.suffix(600) })")
    }
}
