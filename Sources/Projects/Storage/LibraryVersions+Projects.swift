import CHalationSQLite

extension LibraryVersions {
    package static var projects: List { [("SQLite", String(cString: sqlite3_libversion()))] }
}
