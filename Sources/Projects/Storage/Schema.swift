/// The library's tables, as the steps that lead to them from an empty file.
struct Schema {
    /// The script at index `n` takes version `n` to the next. One that is released never changes.
    let migrations: [String]

    static let current = Schema(migrations: [
        """
        CREATE TABLE projects (
            id TEXT PRIMARY KEY,
            title TEXT NOT NULL,
            created INTEGER NOT NULL, -- Dates are milliseconds since 1970.
            modified INTEGER NOT NULL,
            deleted INTEGER,
            revision INTEGER NOT NULL,
            step INTEGER NOT NULL, -- The current one. Those after it can be redone.
            job TEXT -- The import that is still making the project, which hides it.
        );
        CREATE TABLE steps (
            project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
            number INTEGER NOT NULL,
            clips INTEGER NOT NULL,
            bytes INTEGER NOT NULL,
            files TEXT NOT NULL, -- A JSON list of the paths that the timeline names.
            timeline TEXT NOT NULL,
            PRIMARY KEY (project, number)
        );
        CREATE TABLE files (
            path TEXT PRIMARY KEY, -- From the library's folder for a copy, and whole for a link.
            digest TEXT UNIQUE, -- The name of a copy's folder. A link has none.
            fingerprint TEXT NOT NULL,
            bytes INTEGER NOT NULL,
            kind TEXT NOT NULL,
            duration TEXT,
            size TEXT,
            sound INTEGER NOT NULL
        );
        CREATE TABLE media (
            id TEXT PRIMARY KEY,
            project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
            name TEXT NOT NULL,
            origin TEXT, -- Where it was imported from. An upload has none.
            file TEXT REFERENCES files,
            job TEXT, -- The import that is still loading it.
            code TEXT, -- Why it failed.
            reason TEXT,
            removed INTEGER NOT NULL DEFAULT 0 -- It stays while an undo step names its file.
        );
        CREATE INDEX media_by_project ON media (project);
        CREATE INDEX media_by_file ON media (file);
        """,
        // The tables stay. Sources may last longer, so `Catalog.migrateFromVersion1` trims their
        // clips.
        "",
    ])

    /// Brings a database up to this version, in one transaction. `upgrade` is given the version
    /// that it had, and changes what no script can.
    func prepare(_ database: Database, upgrade: (Int) throws -> Void = { _ in }) throws {
        let isCurrent = try version(of: database) == migrations.count
        // A rollback journal, unlike a write-ahead log, works on network disks and can be read on
        // a full one.
        try database.execute(
            script: """
                PRAGMA journal_mode = PERSIST; PRAGMA journal_size_limit = \(Database.journalRoom);
                PRAGMA synchronous = FULL; PRAGMA secure_delete = FAST; PRAGMA foreign_keys = ON;
                """)
        guard !isCurrent else { return }
        try database.transaction(writes: true) {
            database.reserveJournal()
            // Another process may have got here first.
            let old = try version(of: database)
            let pending = migrations.dropFirst(old).joined()
            try database.execute(script: pending + "PRAGMA user_version = \(migrations.count)")
            try upgrade(old)
        }
    }

    /// The database's version, unless it is one that this release does not know.
    @discardableResult
    func version(of database: Database) throws -> Int {
        let version = try database.run("PRAGMA user_version").first?.integer("user_version") ?? 0
        guard (0...migrations.count).contains(version) else {
            throw HalationError(
                .unusableLibrary,
                "this release reads libraries up to version \(migrations.count), and this is "
                    + "version \(version). Update Halation to open it.",
                file: database.file.displayPath)
        }
        return version
    }
}
