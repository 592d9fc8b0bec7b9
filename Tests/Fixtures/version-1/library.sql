-- A project library of version 1, which every release must open. Never change it.
-- Its deleted project is dated far ahead, so that it does not expire.
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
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
INSERT INTO projects VALUES('3b2dfa5b30ef','Outtakes',1790000000000,1790000061000,32503680000000,2,1,NULL);
INSERT INTO projects VALUES('75650663a3de','Café, "day" one',1790000000000,1790000062000,NULL,5,2,NULL);
CREATE TABLE steps (
    project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    number INTEGER NOT NULL,
    clips INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    files TEXT NOT NULL, -- A JSON list of the paths that the timeline names.
    timeline TEXT NOT NULL,
    PRIMARY KEY (project, number)
);
INSERT INTO steps VALUES('3b2dfa5b30ef',0,0,37,'[]',replace('{\n  "halation": 1,\n  "clips": [\n  ]\n}','\n',char(10)));
INSERT INTO steps VALUES('3b2dfa5b30ef',1,1,114,'["media/42bfef5d94302a402a1cf14a99abe7f0/red.ppm"]',replace('{\n  "halation": 1,\n  "clips": [\n    {\n      "source": "media/42bfef5d94302a402a1cf14a99abe7f0/red.ppm"\n    }\n  ]\n}','\n',char(10)));
INSERT INTO steps VALUES('75650663a3de',0,0,37,'[]',replace('{\n  "halation": 1,\n  "clips": [\n  ]\n}','\n',char(10)));
INSERT INTO steps VALUES('75650663a3de',1,1,114,'["media/42bfef5d94302a402a1cf14a99abe7f0/red.ppm"]',replace('{\n  "halation": 1,\n  "clips": [\n    {\n      "source": "media/42bfef5d94302a402a1cf14a99abe7f0/red.ppm"\n    }\n  ]\n}','\n',char(10)));
INSERT INTO steps VALUES('75650663a3de',2,2,164,'["/footage/dunes.mp4","media/42bfef5d94302a402a1cf14a99abe7f0/red.ppm"]',replace('{\n  "halation": 1,\n  "clips": [\n    {\n      "source": "media/42bfef5d94302a402a1cf14a99abe7f0/red.ppm"\n    },\n    {\n      "source": "/footage/dunes.mp4"\n    }\n  ]\n}','\n',char(10)));
INSERT INTO steps VALUES('75650663a3de',3,2,208,'["/footage/dunes.mp4","media/42bfef5d94302a402a1cf14a99abe7f0/red.ppm"]',replace('{\n  "halation": 1,\n  "clips": [\n    {\n      "source": "media/42bfef5d94302a402a1cf14a99abe7f0/red.ppm"\n    },\n    {\n      "source": "/footage/dunes.mp4",\n      "effects": [\n        "sepia"\n      ]\n    }\n  ]\n}','\n',char(10)));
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
INSERT INTO files VALUES('media/42bfef5d94302a402a1cf14a99abe7f0/red.ppm','42bfef5d94302a402a1cf14a99abe7f0','3145740-eab20513da6410e944fd22cecfca1e81',3145740,'still',NULL,'1x1',0);
INSERT INTO files VALUES('/footage/dunes.mp4',NULL,'24421-d029cf5701ce83f4978c88bb0519547e',24421,'video','1.5','160x90',0);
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
INSERT INTO media VALUES('7b7a11149157','3b2dfa5b30ef','red.ppm','/footage/red.ppm','media/42bfef5d94302a402a1cf14a99abe7f0/red.ppm',NULL,NULL,NULL,0);
INSERT INTO media VALUES('13e7481755c1','75650663a3de','red.ppm','/footage/red.ppm','media/42bfef5d94302a402a1cf14a99abe7f0/red.ppm',NULL,NULL,NULL,0);
INSERT INTO media VALUES('524a70586743','75650663a3de','dunes.mp4','/footage/dunes.mp4','/footage/dunes.mp4',NULL,NULL,NULL,0);
INSERT INTO media VALUES('e0eeaf91d776','75650663a3de','broken.mov','/footage/broken.mov',NULL,NULL,'unsupported-media','it is not a video, a picture or a sound',0);
CREATE INDEX media_by_project ON media (project);
CREATE INDEX media_by_file ON media (file);
COMMIT;
