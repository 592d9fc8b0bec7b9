-- A project library of version 2, which every later release must open. Never change it.
PRAGMA user_version = 2;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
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
INSERT INTO "files" VALUES('/footage/dunes.mp4',NULL,'23628-833e859d2546d6ab6bbffdb203aa426c+0dce5b323c30484699ad0fac953e6a72',23628,'video','1.52','160x90',0);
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
INSERT INTO "media" VALUES('f8a9ab47ac34','a436e3c23c9f','dunes.mp4','/footage/dunes.mp4','/footage/dunes.mp4',NULL,NULL,NULL,0);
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
INSERT INTO "projects" VALUES('a436e3c23c9f','Dunes',1798724734987,1798724735113,NULL,2,1,NULL);
CREATE TABLE steps (
    project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    number INTEGER NOT NULL,
    clips INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    files TEXT NOT NULL, -- A JSON list of the paths that the timeline names.
    timeline TEXT NOT NULL,
    PRIMARY KEY (project, number)
);
INSERT INTO "steps" VALUES('a436e3c23c9f',0,1,313,'[]','{
  "halation": 1,
  "clips": [
    {
      "timeline": {
        "clips": [
          {
            "color": "#ffffff",
            "duration": 1
          }
        ]
      },
      "mask": {
        "shape": "ellipse"
      }
    }
  ],
  "chapters": [
    {
      "at": 0,
      "title": "Opening"
    }
  ]
}');
INSERT INTO "steps" VALUES('a436e3c23c9f',1,2,374,'["/footage/dunes.mp4"]','{
  "halation": 1,
  "clips": [
    {
      "timeline": {
        "clips": [
          {
            "color": "#ffffff",
            "duration": 1
          }
        ]
      },
      "mask": {
        "shape": "ellipse"
      }
    },
    {
      "source": "/footage/dunes.mp4"
    }
  ],
  "chapters": [
    {
      "at": 0,
      "title": "Opening"
    }
  ]
}');
CREATE INDEX media_by_project ON media (project);
CREATE INDEX media_by_file ON media (file);
COMMIT;
