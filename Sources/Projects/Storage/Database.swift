import CHalationSQLite
import FoundationEssentials
import Glibc

/// A connection to an SQLite file, for one thread at a time.
final class Database {
    let file: URL
    private var handle: OpaquePointer?

    /// How long to wait for another process's transaction, in milliseconds.
    private static let busyTimeout: Int32 = 60_000

    /// The bytes that the journal keeps between transactions.
    static let journalRoom = 2 << 20

    init(_ file: URL) throws {
        self.file = file
        try check(
            sqlite3_open_v2(file.path, &handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nil))
        sqlite3_busy_timeout(handle, Self.busyTimeout)
    }

    deinit {
        sqlite3_close(handle)
    }

    /// Runs several statements that take no values.
    func execute(script: String) throws {
        try check(sqlite3_exec(handle, script, nil, nil, nil))
    }

    /// Runs one statement, and gives its rows.
    @discardableResult
    func run(_ sql: SQL) throws -> [Row] {
        var statement: OpaquePointer?
        try check(sqlite3_prepare_v2(handle, sql.text, -1, &statement, nil))
        defer { sqlite3_finalize(statement) }
        let transient = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
        for (index, value) in zip(Int32(1)..., sql.values) {
            switch value {
            case .integer(let number):
                try check(sqlite3_bind_int64(statement, index, Int64(number)))
            case .text(let text):
                try check(sqlite3_bind_text(statement, index, text, -1, transient))
            case nil: break
            }
        }
        var rows: [Row] = []
        while try check(sqlite3_step(statement)) == SQLITE_ROW {
            var row = Row()
            for index in 0..<sqlite3_column_count(statement) {
                row.columns[String(cString: sqlite3_column_name(statement, index))] =
                    sqlite3_column_text(statement, index).map { String(cString: $0) }
            }
            rows.append(row)
        }
        return rows
    }

    /// Runs `body` on one state of the database, and keeps all of its changes or none. A writer
    /// takes its lock first, since SQLite does not let a reader wait to become one.
    func transaction<Value>(writes: Bool, _ body: () throws -> Value) throws -> Value {
        try run(writes ? "BEGIN IMMEDIATE" : "BEGIN")
        do {
            let value = try body()
            try run("COMMIT")
            return value
        } catch {
            // After some faults, such as a full disk, SQLite has rolled back already.
            _ = try? run("ROLLBACK")
            throw error
        }
    }

    /// Sets the journal's room aside if it can, since the deletion that frees a full disk needs
    /// it. Call this in a transaction that writes, so that no other process is using that file.
    func reserveJournal() {
        let descriptor = open(file.path + "-journal", O_RDWR | O_CREAT | O_CLOEXEC, 0o644)
        posix_fallocate(descriptor, 0, Self.journalRoom)
        close(descriptor)
    }

    @discardableResult
    private func check(_ status: Int32) throws -> Int32 {
        let (cause, name) = (String(cString: sqlite3_errstr(status)), file.displayPath)
        switch status {
        case SQLITE_OK, SQLITE_ROW, SQLITE_DONE:
            return status
        case SQLITE_FULL:
            throw HalationError(.writeFailed, doing: "write it", file: name, errno: ENOSPC)
        case SQLITE_IOERR, SQLITE_CANTOPEN:
            let number = sqlite3_system_errno(handle)
            throw HalationError(
                .writeFailed, doing: "use it", file: name, errno: number == 0 ? EIO : number)
        case SQLITE_BUSY, SQLITE_READONLY, SQLITE_NOMEM:
            throw HalationError(.writeFailed, "cannot use it: \(cause)", file: name)
        default:
            throw HalationError(
                .unusableLibrary,
                "the library is damaged: \(String(cString: sqlite3_errmsg(handle))). "
                    + "Bring back its folder from a backup, or move that aside to start anew.",
                file: name)
        }
    }
}
